//! A progress bar that shows only on a terminal, and only once work has taken a while.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use wavelens_analysis::{Capture, Dispatch, Progress};

const QUIET: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);
const BYTES: &str = "reading {wide_bar} {bytes}/{total_bytes}, {eta} left";
const CAPTURES: &str = "comparing {wide_bar} {pos}/{len} captures, {eta} left";

/// Runs `work`, which makes `passes` passes over the waves of `capture`.
pub(crate) fn show<T>(
    capture: &Capture,
    progress: &Progress,
    passes: u64,
    work: impl FnOnce() -> T,
) -> T {
    let before = progress.bytes_read();
    let length = || passes * input_bytes(capture);
    watch(BYTES, length, || progress.bytes_read().saturating_sub(before), work)
}

/// Runs `work`, which makes one pass over each of `captures`.
pub(crate) fn show_all<T>(captures: &[(Capture, Progress)], work: impl FnOnce() -> T) -> T {
    let read = || captures.iter().map(|(_, progress)| progress.bytes_read()).sum::<u64>();
    let (before, length) = (read(), || captures.iter().map(|(it, _)| input_bytes(it)).sum());
    watch(BYTES, length, || read().saturating_sub(before), work)
}

/// Runs `work`, which counts in `done` the captures that it has finished.
pub(crate) fn show_count<T>(captures: usize, done: &AtomicU64, work: impl FnOnce() -> T) -> T {
    watch(CAPTURES, || captures as u64, || done.load(Relaxed), work)
}

fn input_bytes(capture: &Capture) -> u64 {
    capture.dispatches().iter().map(Dispatch::input_bytes).sum()
}

fn watch<T>(
    template: &str,
    length: impl FnOnce() -> u64,
    position: impl Fn() -> u64 + Send,
    work: impl FnOnce() -> T,
) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let length = length();
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let goes_on = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !goes_on(QUIET) {
                return;
            }
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let bar = ProgressBar::new(length).with_style(style);
            while goes_on(TICK) {
                bar.set_position(position());
            }
            bar.finish_and_clear();
        });
        work()
    })
}
