//! The files of this process. A forked child gets a session of its own.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::{Mutex, OnceLock, PoisonError};

use wavelens_tracefile::launch::BUFFER_EXTENSION;
use wavelens_tracefile::save_json;

use crate::buffer_file::BufferFile;
use crate::settings::{Destination, Settings};
use crate::{Error, clock, origin, warn};

/// Leaked, and replaced whole after a fork, where its locks may be held by threads that are gone.
static CURRENT: AtomicPtr<Session> = AtomicPtr::new(ptr::null_mut());

pub(crate) struct Session {
    pid: u32,
    buffer: OnceLock<BufferFile>,
    /// Held while files are created or written.
    files: Mutex<()>,
}

impl Session {
    pub(crate) fn current() -> &'static Self {
        loop {
            if let Some(session) = Self::existing() {
                return session;
            }
            let (buffer, files) = Default::default();
            let new = Box::leak(Box::new(Self { pid: std::process::id(), buffer, files }));
            let _ = CURRENT.compare_exchange(ptr::null_mut(), new, AcqRel, Acquire);
        }
    }

    fn existing() -> Option<&'static Self> {
        // SAFETY: the pointer is null or a leaked box.
        unsafe { CURRENT.load(Acquire).as_ref() }
    }

    /// The session, if this very process has a buffer file.
    pub(crate) fn with_buffer() -> Option<&'static Self> {
        Self::existing().filter(|it| it.pid == std::process::id() && it.buffer.get().is_some())
    }

    /// Lets go of the parent's files in a forked child.
    pub(crate) fn forget() {
        if let Some(buffer) = Self::existing().and_then(|session| session.buffer.get()) {
            buffer.release_inherited_lock();
        }
        CURRENT.swap(ptr::null_mut(), AcqRel);
    }

    /// The buffer file, which is created on first use.
    pub(crate) fn create_buffer(&self) -> Result<&BufferFile, Error> {
        if let Some(buffer) = self.buffer.get() {
            return Ok(buffer);
        }
        let _creating = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(buffer) = self.buffer.get() {
            return Ok(buffer);
        }
        clock::calibrate();
        let buffer = self.claim_path()?;
        Ok(self.buffer.get_or_init(|| buffer))
    }

    /// Takes the trace's name by creating its buffer file, or else a name with the process id.
    fn claim_path(&self) -> Result<BufferFile, Error> {
        let (settings, pid) = (Settings::get(), self.pid);
        let (wanted, is_ours) = match &settings.destination {
            Destination::File(path) => (path.clone(), pid == settings.first_pid),
            Destination::DefaultIn(folder) | Destination::Launcher(folder) => {
                (folder.join(format!("wavelens-trace-{pid}.json")), true)
            }
        };
        let failed = |cause| Error::Write { path: wanted.clone(), cause };
        if wanted.exists() && !wanted.is_file() {
            return Err(failed(io::Error::other("not a regular file")));
        }
        if !matches!(settings.destination, Destination::Launcher(_)) {
            wanted.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
            if is_ours {
                set_aside_abandoned_buffer(&wanted);
            }
        }
        let header = origin::of_this_process(settings.start_ns).file_header();
        let others = free_names(&wanted, pid.to_string());
        let mut outputs = is_ours.then(|| wanted.clone()).into_iter().chain(others);
        loop {
            let output = outputs.next().expect("the names never end");
            match BufferFile::create(buffer_of(&output), &header) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                created => return created.map_err(failed),
            }
        }
    }

    pub(crate) fn save(&self) -> Result<Option<PathBuf>, Error> {
        let Some(buffer) = self.buffer.get() else { return Ok(None) };
        if matches!(Settings::get().destination, Destination::Launcher(_)) {
            return Ok(None);
        }
        let _writing = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let output = buffer.path.with_extension("");
        save_json(&[&buffer.path], &output)?;
        Ok(Some(output))
    }

    /// Saves, and removes the buffer file once the trace has taken its place.
    pub(crate) fn finish(&self) -> Result<(), Error> {
        let Some(buffer) = self.buffer.get() else { return Ok(()) };
        let path = buffer.path.display();
        let keep = |_: &Error| warn(format_args!("`wavelens trace --recover` can read {path}"));
        if self.save().inspect_err(keep)?.is_some() {
            buffer.remove();
        }
        Ok(())
    }
}

fn buffer_of(output: &Path) -> PathBuf {
    output.with_added_extension(BUFFER_EXTENSION)
}

/// `trace.LABEL.json`, `trace.LABEL-2.json` and so on, without those that are taken.
fn free_names(output: &Path, label: String) -> impl Iterator<Item = PathBuf> {
    let extension = output.extension().unwrap_or_default();
    (1..)
        .map(move |count| if count == 1 { label.clone() } else { format!("{label}-{count}") })
        .map(move |label| output.with_extension(label).with_added_extension(extension))
        .filter(|name| !name.exists() && !buffer_of(name).exists())
}

/// Keeps what a crashed run left, without letting it take this run's name.
fn set_aside_abandoned_buffer(output: &Path) {
    let old = buffer_of(output);
    let Ok(file) = File::open(&old) else { return };
    // An empty file has just been created, and is about to be locked.
    let is_new = file.metadata().is_ok_and(|metadata| metadata.len() == 0);
    if is_new || matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)) {
        return;
    }
    if let Some(new) = free_names(output, "earlier".into()).next().as_deref().map(buffer_of)
        && fs::rename(&old, &new).is_ok()
    {
        let new = new.display();
        warn(format_args!("an earlier run left events: `wavelens trace --recover` can read {new}"));
    }
}
