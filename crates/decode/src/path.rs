//! Lets tests and fuzzers choose which code decodes, to hold the results equal.

use std::cell::Cell;

/// Which code decodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// The one that users get.
    Fastest,
    /// With no instructions beyond the processor's baseline.
    Portable,
    /// One token and one line at a time.
    FullRules,
}

thread_local! {
    /// The choice of this thread.
    pub static PATH: Cell<Path> = const { Cell::new(Path::Fastest) };
}
