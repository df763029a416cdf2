//! What stops a capture from being opened. Anything less is [`Health`](crate::Health).

use std::path::PathBuf;
use std::{fmt, io};

/// Why a capture cannot be opened at all.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A path that was asked for cannot be read.
    Io {
        /// The path.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// A path that was asked for holds no part of a capture.
    NoCapture {
        /// The path.
        path: PathBuf,
    },
    /// A folder was exported by a later Wavelens, in a format that this one could misread.
    NewerFormat {
        /// The file that states the format.
        path: PathBuf,
        /// The version of the format.
        version: u64,
    },
    /// A code object that was asked for cannot be used.
    CodeObject(wavelens_codeobj::Error),
    /// The paths hold something else of a profiler's, such as PC samples, and no thread trace.
    #[non_exhaustive]
    NotATrace {
        /// The file or folder.
        path: PathBuf,
        /// What it is.
        what: &'static str,
        /// What to keep instead.
        advice: &'static str,
    },
    /// A dispatch that was asked for is not there.
    #[non_exhaustive]
    NoDispatch {
        /// Its id.
        number: u64,
        /// The ids that there are, in order.
        present: Vec<u64>,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Io { path, cause } => write!(f, "{}: {cause}", path.display()),
            Error::CodeObject(cause) => cause.fmt(f),
            Error::NotATrace { path, what, advice } => {
                write!(f, "{}: {what}. {advice}", path.display())
            }
            Error::NoDispatch { number, present } => {
                let shown: Vec<_> = present.iter().take(12).map(u64::to_string).collect();
                write!(f, "there is no dispatch {number}; the capture has {}", shown.join(", "))?;
                match present.len() - shown.len() {
                    _ if present.is_empty() => write!(f, "none"),
                    0 => Ok(()),
                    more => write!(f, " and {more} more"),
                }
            }
            Error::NewerFormat { path, version } => {
                write!(f, "{}: export format {version} needs a newer Wavelens", path.display())
            }
            Error::NoCapture { path } => write!(
                f,
                "{}: found no .att file, ui_output folder or stats CSV. If rocprofv3 --att left \
                 none, no kernel matched --kernel-include-regex, the launch in \
                 --kernel-iteration-range never came, or --att-gpu-index left the GPU out; \
                 --kernel-trace lists the kernels that ran",
                path.display()
            ),
        }
    }
}

impl std::error::Error for Error {}
