//! A progress bar that shows only on a terminal, and only once work has taken a while.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use wavelens_analysis::{Capture, Dispatch, Progress};

const QUIET: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work`, which makes `passes` passes over the waves of `capture`.
pub(crate) fn show<T>(
    capture: &Capture,
    progress: &Progress,
    passes: u64,
    work: impl FnOnce() -> T,
) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (before, bytes) = (
        progress.bytes_read(),
        capture.dispatches().iter().map(Dispatch::input_bytes).sum::<u64>(),
    );
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let goes_on = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !goes_on(QUIET) {
                return;
            }
            let style = ProgressStyle::with_template(
                "reading {wide_bar} {bytes}/{total_bytes}, {eta} left",
            );
            let bar =
                ProgressBar::new(bytes * passes).with_style(style.expect("the template is valid"));
            while goes_on(TICK) {
                bar.set_position(progress.bytes_read().saturating_sub(before));
            }
            bar.finish_and_clear();
        });
        work()
    })
}
