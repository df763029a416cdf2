//! Exit codes, and the last words that go with them.

use std::io::{self, Write};

use wavelens_analysis::{Capture, Dispatch, IssueKind};
use wavelens_output::text::printable;

pub(crate) const HELP: &str = "Exit codes: 0 a result; 1 an error; 2 bad usage; 3 a readable capture with no \
instructions; 4 a result without some file that is missing or could not be read; 5 diff --fail-above found a \
kernel that got slower.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Result,
    Error,
    Usage,
    NoInstructions,
    FileLost,
    Slower,
    /// The code of a program that the command ran.
    Program(u8),
}

impl Exit {
    pub(crate) fn code(self) -> u8 {
        match self {
            Exit::Result => 0,
            Exit::Error => 1,
            Exit::Usage => 2,
            Exit::NoInstructions => 3,
            Exit::FileLost => 4,
            Exit::Slower => 5,
            Exit::Program(code) => code,
        }
    }

    /// Judges the profiles of `dispatches`, and says on standard error why the code is not 0.
    pub(crate) fn of<'a>(
        capture: &Capture,
        dispatches: impl IntoIterator<Item = &'a Dispatch>,
    ) -> Exit {
        match judge(capture, dispatches) {
            Ok(exit) => exit,
            Err((exit, reason)) => {
                say(&format!("{}{reason}", if exit == Exit::Error { "error: " } else { "" }));
                exit
            }
        }
    }
}

/// Fails if nothing of a capture could be read, so that no output is made of it.
pub fn ensure_readable(capture: &Capture) -> anyhow::Result<()> {
    match judge(capture, capture.dispatches()) {
        Err((Exit::Error, reason)) => anyhow::bail!(reason),
        _ => Ok(()),
    }
}

fn judge<'a>(
    capture: &Capture,
    dispatches: impl IntoIterator<Item = &'a Dispatch>,
) -> Result<Exit, (Exit, String)> {
    use IssueKind::{Damaged, Empty, UnreadableTrace};
    let (mut health, mut has_result) = (capture.health().clone(), false);
    for dispatch in dispatches {
        let profile = dispatch.profile();
        health.merge(profile.health.clone());
        health.merge(dispatch.changed_trace().cloned().into_iter().collect());
        has_result |= !profile.kernels.is_empty();
    }
    let lost = health.issues().iter().find(|issue| issue.kind.lacks_a_file());
    if has_result {
        let reason =
            |issue| Err((Exit::FileLost, format!("not everything could be read: {issue}")));
        lost.map_or(Ok(Exit::Result), reason)
    } else if health.has(Empty) && !health.has(UnreadableTrace) && !health.has(Damaged) {
        Err((Exit::NoInstructions, "the capture holds no instructions".to_owned()))
    } else {
        Err((Exit::Error, lost.map(ToString::to_string).unwrap_or_default()))
    }
}

/// A mistake on the command line that only shows after parsing.
pub(crate) fn usage(message: &str) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).into()
}

pub(crate) fn report(error: anyhow::Error) -> Exit {
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        _ = usage.print();
        return if usage.use_stderr() { Exit::Usage } else { Exit::Result };
    }
    // The reader has seen enough, as with `| head`.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return Exit::Result;
    }
    say(&format!("error: {error:#}"));
    Exit::Error
}

/// One line on standard error, which may be closed.
pub(crate) fn say(message: &str) {
    _ = writeln!(io::stderr(), "wavelens: {}", printable(message));
}
