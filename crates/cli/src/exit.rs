//! Exit codes, and the last words that go with them.

use std::io::{self, Write};

use wavelens_analysis::{Capture, Dispatch, IssueKind};
use wavelens_output::text::printable;

pub(crate) const HELP: &str = "Exit codes: 0 a result; 1 an error; 2 bad usage; 3 a readable capture with no \
instructions; 4 a result without some file that could not be read.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Result = 0,
    Error = 1,
    Usage = 2,
    NoInstructions = 3,
    FileLost = 4,
}

impl Exit {
    /// Judges the profiles of `dispatches`, and says on standard error why the code is not 0.
    pub(crate) fn of<'a>(
        capture: &Capture,
        dispatches: impl IntoIterator<Item = &'a Dispatch>,
    ) -> Exit {
        let (mut health, mut has_result) = (capture.health().clone(), false);
        for profile in dispatches.into_iter().map(Dispatch::profile) {
            health.merge(profile.health.clone());
            has_result |= !profile.kernels.is_empty();
        }
        let first = |kinds: &[IssueKind]| {
            let issue = health.issues().iter().find(|issue| kinds.contains(&issue.kind))?;
            let file = issue.files.first().map(|file| format!("{}: ", file.display()));
            Some(format!("{}{}", file.unwrap_or_default(), issue.message))
        };
        use IssueKind::{Damaged, Empty, MissingWaves, Unreadable, UnreadableTrace};
        let (exit, reason) = if has_result {
            let Some(cause) = first(&[UnreadableTrace, Damaged, Unreadable]) else {
                return Exit::Result;
            };
            (Exit::FileLost, format!("not everything could be read: {cause}"))
        } else if health.has(Empty) && !health.has(UnreadableTrace) {
            (Exit::NoInstructions, "the capture holds no instructions".to_owned())
        } else {
            let cause = first(&[UnreadableTrace, MissingWaves, Unreadable]).unwrap_or_default();
            (Exit::Error, format!("error: no result: {cause}"))
        };
        say(&reason);
        exit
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
