//! Why there is no profile.

use std::fmt;

use crate::backend::Shortfall;

/// Why there is no profile. Its text says what was missing, and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An option is wrong, or the capture to replay cannot be read.
    Setup(String),
    /// `hipDeviceSynchronize` returned this error.
    Hip(i32),
    /// The SDK saw no kernel while `dispatch` ran.
    NoDispatch,
    /// Every attempt fell short; the text counts the ways.
    NoGoodTrace(String),
    /// The agent was reset, or used by another thread, during an attempt.
    Interrupted,
    /// The SDK's data callback has a form that the agent does not know.
    UnknownSdk,
    /// Code that ran could not be disassembled.
    Code(String),
    /// The trace could not be saved.
    Save(String),
}

impl Error {
    pub(crate) fn no_good_trace(shortfalls: &[Shortfall]) -> Error {
        let mut sorted = shortfalls.to_vec();
        sorted.sort();
        let counted =
            |same: &[Shortfall]| format!("in {} of {}, {}", same.len(), shortfalls.len(), same[0]);
        let ways: Vec<_> = sorted.chunk_by(|a, b| a == b).map(counted).collect();
        Error::NoGoodTrace(ways.join("; "))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Setup(cause) | Error::Code(cause) => f.write_str(cause),
            Error::Hip(code) => write!(f, "hipDeviceSynchronize failed with error {code}"),
            Error::NoDispatch => f.write_str(
                "no kernel was seen. Either the dispatch function launches none, or the agent was \
                 started after the program's first HIP call, or this HIP was built without \
                 rocprofiler-register",
            ),
            Error::NoGoodTrace(ways) => write!(f, "no attempt gave a good trace: {ways}"),
            Error::Interrupted => {
                f.write_str("the agent was reset, or used by another thread, during an attempt")
            }
            Error::UnknownSdk => {
                f.write_str("this rocprofiler-sdk delivers trace data in an unknown form")
            }
            Error::Save(cause) => write!(f, "the trace could not be saved: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
