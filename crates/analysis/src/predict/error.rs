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

/// The same, before the file is added.
#[derive(Debug)]
pub(super) struct Failure {
    pub line: Option<usize>,
    pub cause: String,
}

impl Failure {
    pub(super) fn in_file(self, path: &Path) -> Error {
        // Errors of the code-object library name the file themselves.
        let message = self.cause.strip_prefix(&format!("{}: ", path.display()));
        Error { path: path.into(), line: self.line, message: message.unwrap_or(&self.cause).into() }
    }
}

impl From<&str> for Failure {
    fn from(cause: &str) -> Failure {
        Failure { line: None, cause: cause.into() }
    }
}

impl From<String> for Failure {
    fn from(cause: String) -> Failure {
        Failure { line: None, cause }
    }
}

impl From<(usize, String)> for Failure {
    fn from((line, cause): (usize, String)) -> Failure {
        Failure { line: Some(line), cause }
    }
}

impl From<std::io::Error> for Failure {
    fn from(cause: std::io::Error) -> Failure {
        cause.to_string().into()
    }
}

impl From<wavelens_codeobj::Error> for Failure {
    fn from(cause: wavelens_codeobj::Error) -> Failure {
        cause.to_string().into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.path.display(), self.message)
    }
}

impl std::error::Error for Error {}
