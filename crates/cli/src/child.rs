//! Runs a program and outlives it, so that what it leaves can be used also after Ctrl-C.

use std::io::{self, IsTerminal};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

/// While it lasts, a signal to stop goes to the program and does not end this process.
pub(crate) struct Supervised {
    child: Child,
    has_own_group: bool,
    signals: SignalsInfo<WithRawSiginfo>,
    pub(crate) was_told_to_stop: bool,
}

impl Supervised {
    pub(crate) fn start(command: &mut Command) -> io::Result<Supervised> {
        Supervised::with_early_signals(command, &[], false)
    }

    /// For a program that a second signal could stop in the middle of its last work. A signal to
    /// our group cannot be told from one to us, so it gets a group unless it needs the terminal.
    pub(crate) fn start_apart(command: &mut Command) -> io::Result<Supervised> {
        let has_own_group = !io::stdin().is_terminal();
        let command = if has_own_group { command.process_group(0) } else { command };
        Supervised::with_early_signals(command, &[SIGINT, SIGTERM], has_own_group)
    }

    fn with_early_signals(
        command: &mut Command,
        early: &[i32],
        has_own_group: bool,
    ) -> io::Result<Supervised> {
        let signals = SignalsInfo::new(early)?;
        let child = command.spawn()?;
        // Only now, so that the program inherits an ignored signal, as under `nohup`.
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM]
            .into_iter()
            .try_for_each(|signal| signals.add_signal(signal))?;
        Ok(Supervised { child, has_own_group, signals, was_told_to_stop: false })
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Calls `meanwhile` now and then, with whether it has been told to stop.
    pub(crate) fn wait(&mut self, mut meanwhile: impl FnMut(bool)) -> io::Result<ExitStatus> {
        loop {
            let status = self.child.try_wait()?;
            for info in self.signals.pending() {
                self.was_told_to_stop = true;
                let signal = Signal::from_named_raw(info.si_signo).filter(|_| status.is_none());
                match (signal, Pid::from_child(&self.child)) {
                    (Some(signal), id) if self.has_own_group => _ = kill_process_group(id, signal),
                    // What the terminal sends, with a positive code, reaches the program by itself.
                    (Some(signal), id) if info.si_code <= 0 => _ = kill_process(id, signal),
                    _ => {}
                }
            }
            if let Some(status) = status {
                return Ok(status);
            }
            meanwhile(self.was_told_to_stop);
            thread::sleep(Duration::from_millis(20));
        }
    }
}
