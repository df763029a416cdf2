//! Runs a program with the tracer preloaded, and outlives it.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Context;
use rustix::time::{ClockId, clock_gettime};
use signal_hook::low_level::signal_name;
use wavelens_tracefile::launch::{FOLDER_VARIABLE, FROM_VARIABLE, UNTIL_VARIABLE};

use crate::child::Supervised;
use crate::exit::say;
use crate::library::Library;

const TRACER: Library = Library {
    title: "the tracer",
    file: "libwavelens_tracer.so",
    variable: "WAVELENS_TRACER_LIBRARY",
    package: "wavelens-tracer",
};

pub(super) struct Program {
    /// Kept until the trace is written, so that Ctrl-C cannot cut that short.
    child: Supervised,
    until_ns: u64,
}

impl Program {
    pub(super) fn start(
        words: &[OsString],
        buffer_folder: &Path,
        delay: Duration,
        duration: Option<Duration>,
    ) -> anyhow::Result<Self> {
        let (name, arguments) = words.split_first().context("no program to run")?;
        let mut command = Command::new(name);
        preload(&mut command, &TRACER.find()?);
        let after = |start_ns: u64, wait: Duration| {
            start_ns.saturating_add(wait.as_nanos().try_into().unwrap_or(u64::MAX))
        };
        let from_ns = after(boot_ns(), delay);
        let until_ns = after(from_ns, duration.unwrap_or(Duration::MAX));
        command.args(arguments).env(FOLDER_VARIABLE, buffer_folder);
        command.env(FROM_VARIABLE, from_ns.to_string()).env(UNTIL_VARIABLE, until_ns.to_string());
        let child = Supervised::start(&mut command)
            .with_context(|| format!("cannot run {}", name.display()))?;
        Ok(Self { child, until_ns })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Returns the exit code as a shell would give it.
    pub(super) fn wait(&mut self, when_recording_ends: impl FnOnce()) -> anyhow::Result<u8> {
        let mut when_recording_ends = Some(when_recording_ends);
        let status = self.child.wait(|_| {
            if let Some(action) = when_recording_ends.take_if(|_| boot_ns() >= self.until_ns) {
                action();
            }
        })?;
        let Some(signal) = status.signal() else { return Ok(status.code().unwrap_or(1) as u8) };
        say(&format!("the program was ended by {}", signal_name(signal).unwrap_or("a signal")));
        Ok(128 + signal as u8)
    }
}

fn boot_ns() -> u64 {
    let time = clock_gettime(ClockId::Boottime);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

fn preload(command: &mut Command, library: &Path) {
    // Last, since a sanitizer's runtime insists on being first.
    let mut append = |variable: &str, item: &OsStr| {
        let mut list = env::var_os(variable).unwrap_or_default();
        list.push(if list.is_empty() { "" } else { ":" });
        list.push(item);
        command.env(variable, list);
    };
    match (library.parent(), library.file_name()) {
        // The loader splits `LD_PRELOAD` at spaces, but not its search path.
        (Some(folder), Some(name)) if folder.as_os_str().as_encoded_bytes().contains(&b' ') => {
            append("LD_LIBRARY_PATH", folder.as_os_str());
            append("LD_PRELOAD", name);
        }
        _ => append("LD_PRELOAD", library.as_os_str()),
    }
}
