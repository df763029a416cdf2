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
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Io { path, cause } => write!(f, "{}: {cause}", path.display()),
            Error::CodeObject(cause) => cause.fmt(f),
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
