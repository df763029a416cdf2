//! The crate's one error type.

use std::fmt::{self, Display};
use std::io;

/// The result of reading a code object.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be read. Its text names the file and the cause.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`], for callers that choose what to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes could not be fetched.
    Io,
    /// The input is damaged, or is not what was asked for.
    Malformed,
    /// The input is past a size limit.
    TooLarge,
    /// No library on this machine can disassemble for the GPU.
    NoDisassembler,
    /// There is no code at the address.
    NoCode,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, message: cause.to_string() }
    }

    pub(crate) fn malformed(cause: impl Display) -> Self {
        Self::new(ErrorKind::Malformed, cause)
    }

    pub(crate) fn no_code(address: u64) -> Self {
        Self::new(ErrorKind::NoCode, format_args!("no code at address {address:#x}"))
    }

    /// Puts the name of the file, or of the part of it, before the cause.
    pub(crate) fn about(self, subject: impl Display) -> Self {
        Self::new(self.kind, format_args!("{subject}: {}", self.message))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub(crate) fn from_io(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, error)
}
