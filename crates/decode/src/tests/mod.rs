//! Property tests that need the crate's insides.

mod paths;
mod round_trip;

use std::cell::Cell;

/// Which code decodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Path {
    Fastest,
    /// With no instructions beyond the processor's baseline.
    Portable,
    /// One token and one line at a time.
    FullRules,
}

thread_local! {
    pub(crate) static PATH: Cell<Path> = const { Cell::new(Path::Fastest) };
}
