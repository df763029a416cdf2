//! Why code cannot be predicted.

use std::fmt;
use std::path::{Path, PathBuf};

/// What is wrong with an input, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line of assembly, from 1.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
}

impl Error {
    pub(super) fn new(path: &Path, line: Option<usize>, message: impl fmt::Display) -> Error {
        // Errors of the code-object library name the file themselves.
        let (message, prefix) = (message.to_string(), format!("{}: ", path.display()));
        let message = message.strip_prefix(&prefix).unwrap_or(&message).to_owned();
        Error { path: path.to_owned(), line, message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.path.display(), self.message)
    }
}

impl std::error::Error for Error {}
