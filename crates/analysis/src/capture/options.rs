//! What a user can say about how to open a capture.

use std::path::PathBuf;

use wavelens_decode::Timing;
use wavelens_machine::Target;

use crate::Progress;
use crate::parallel::Threads;

/// How to open a capture.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// The timing conventions for raw traces. JSON and CSV files keep those of their writer, but
    /// count a gfx9 barrier once unless the later conventions are asked for.
    pub timing: Timing,
    /// Code objects besides the capture's own, which they take precedence over.
    pub code_objects: Vec<ExtraCode>,
    /// Files of hardware counters, in place of those in the capture.
    pub counters: Vec<PathBuf>,
    /// The ids of the dispatches to open, each of which must be there; all if there is none.
    pub dispatches: Vec<u64>,
    /// The GPU of the dispatches that name none that is known, and whose traces are of its family.
    pub gpu: Option<&'static Target>,
    /// Counts the bytes read.
    pub progress: Progress,
    pub(crate) threads: Threads,
}

impl OpenOptions {
    /// The defaults, but opening and profiling stay on the calling thread.
    #[doc(hidden)]
    pub fn without_threads() -> OpenOptions {
        OpenOptions {
            timing: Timing::default(),
            code_objects: Vec::new(),
            counters: Vec::new(),
            dispatches: Vec::new(),
            gpu: None,
            progress: Progress::default(),
            threads: Threads::CALLER,
        }
    }
}

/// A code object that the user supplies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtraCode {
    /// Its file.
    pub path: PathBuf,
    /// Where it was loaded, for traces that do not announce it.
    pub load_address: Option<u64>,
}

impl ExtraCode {
    /// The code object in the file `path`.
    pub fn new(path: impl Into<PathBuf>, load_address: Option<u64>) -> ExtraCode {
        ExtraCode { path: path.into(), load_address }
    }
}
