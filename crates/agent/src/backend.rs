//! What the agent needs of a source of traces.

use std::fmt;

use crate::{Error, InstructionProfile, Options};

/// HIP's own fill and copy kernels have names that start like this.
pub(crate) const RUNTIME_KERNEL_PREFIX: &str = "__amd_rocclr_";

/// Why one attempt gave nothing, where another may do better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shortfall {
    NoData,
    NoWaves,
    NotATrace,
    Incomplete,
    Unannounced,
    Unmatched,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Shortfall::NoData => {
                "no trace data came in time (for a long kernel, raise WAVELENS_AGENT_TIMEOUT_MS)"
            }
            Shortfall::NoWaves => "no wave ran on the watched compute unit (launch a larger grid)",
            Shortfall::NotATrace => "the data was not a trace of a known GPU",
            Shortfall::Incomplete => {
                "trace data was lost or the buffer filled up (shorten the kernel)"
            }
            Shortfall::Unannounced => "the trace names no code object for the kernel",
            Shortfall::Unmatched => {
                "the kernel's code object was never announced, or does not match the trace"
            }
        })
    }
}

pub(crate) type Attempt = Result<Vec<InstructionProfile>, Shortfall>;

pub(crate) trait Backend {
    fn disabled_reason(&self) -> Option<String>;

    /// After so many attempts, more would only repeat them.
    fn distinct_attempts(&self) -> u32;

    /// Waits for the kernels launched so far.
    fn synchronize(&self) -> Result<(), Error>;

    /// Calls `dispatch` once, and profiles the first kernel that it launches.
    fn attempt(
        &mut self,
        dispatch: &mut dyn FnMut() -> Result<(), Error>,
        options: &Options,
    ) -> Result<Attempt, Error>;

    fn reset(&mut self);
}
