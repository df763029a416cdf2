//! Temporary folders that go away also when the process is told to stop.

use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A hidden folder that is deleted when this is dropped, or by [`Scratch::discard_all`].
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    /// A forked child must leave its parent's folder alone.
    owner: u32,
    janitor: Option<Child>,
}

impl Scratch {
    /// Makes one in `parent`, which only its owner can enter.
    pub fn new_in(parent: &Path) -> io::Result<Scratch> {
        use std::os::unix::fs::PermissionsExt;
        let mut live = live();
        let mut builder = tempfile::Builder::new();
        builder.prefix(".wavelens-").permissions(fs::Permissions::from_mode(0o700));
        let path = builder.tempdir_in(parent)?.keep();
        live.push(path.clone());
        Ok(Scratch { path, owner: process::id(), janitor: None })
    }

    /// Also has it deleted if the process dies with no chance to do so, as by SIGKILL, or as
    /// Python does by SIGTERM: a shell waits for the end of a pipe that only this process holds.
    pub(crate) fn with_janitor(mut self) -> Scratch {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"read -r _; command -p rm -rf -- "$0""#]).arg(&self.path);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, Ctrl-C does not reach it.
        self.janitor = shell.process_group(0).spawn().ok();
        self
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs `work`, during which [`Scratch::discard_all`] has to wait.
    pub fn undisturbed<T>(&self, work: impl FnOnce() -> T) -> T {
        let _live = live();
        work()
    }

    /// Deletes every one, then runs `exit`, during which none can be made or finished.
    pub fn discard_all(exit: impl FnOnce()) {
        let live = live();
        for folder in &*live {
            // Under another name, those who still write to it find it gone.
            let aside = folder.with_extension("gone");
            let folder = if fs::rename(folder, &aside).is_ok() { &aside } else { folder };
            (0..8).any(|_| fs::remove_dir_all(folder).is_ok());
        }
        exit();
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.owner != process::id() {
            return;
        }
        let mut live = live();
        _ = fs::remove_dir_all(&self.path);
        live.retain(|other| *other != self.path);
        if let Some(janitor) = &mut self.janitor {
            _ = janitor.kill().and_then(|()| janitor.wait());
        }
    }
}

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}
