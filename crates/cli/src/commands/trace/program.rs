//! Runs a program with the tracer preloaded, and outlives it.

use std::ffi::{OsStr, OsString};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;
use std::{env, thread};

use anyhow::Context;
use rustix::process::{Pid, Signal, kill_process};
use rustix::time::{ClockId, clock_gettime};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use signal_hook::low_level::signal_name;
use wavelens_tracefile::launch::{FOLDER_VARIABLE, FROM_VARIABLE, UNTIL_VARIABLE};

use crate::exit::say;
use crate::library::Library;

const TRACER: Library = Library {
    title: "the tracer",
    file: "libwavelens_tracer.so",
    variable: "WAVELENS_TRACER_LIBRARY",
    package: "wavelens-tracer",
};

pub(super) struct Program {
    child: Child,
    until_ns: u64,
    /// Kept until the trace is written, so that Ctrl-C cannot cut that short.
    signals: SignalsInfo<WithRawSiginfo>,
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
        let child = command.spawn().with_context(|| format!("cannot run {}", name.display()))?;
        // Only now, so that the program inherits an ignored signal, as under `nohup`.
        let signals = SignalsInfo::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        Ok(Self { child, until_ns, signals })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Returns the exit code as a shell would give it.
    pub(super) fn wait(&mut self, when_recording_ends: impl FnOnce()) -> anyhow::Result<u8> {
        let mut when_recording_ends = Some(when_recording_ends);
        let status = loop {
            if let Some(status) = self.child.try_wait()? {
                break status;
            }
            self.forward_signals();
            if let Some(action) = when_recording_ends.take_if(|_| boot_ns() >= self.until_ns) {
                action();
            }
            thread::sleep(Duration::from_millis(20));
        };
        let Some(signal) = status.signal() else { return Ok(status.code().unwrap_or(1) as u8) };
        say(&format!("the program was ended by {}", signal_name(signal).unwrap_or("a signal")));
        Ok(128 + signal as u8)
    }

    fn forward_signals(&mut self) {
        // What the terminal sends, with a positive code, reaches the program by itself.
        for info in self.signals.pending().filter(|info| info.si_code <= 0) {
            if let Some(signal) = Signal::from_named_raw(info.si_signo) {
                _ = kill_process(Pid::from_child(&self.child), signal);
            }
        }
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
