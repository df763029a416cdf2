//! The crossing from Python: work without the GIL, and errors as exceptions.

use std::io;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use wavelens_analysis::Error;

/// Runs `work` on a pool of its own: a lasting pool would have no threads after a `fork`.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let result = py.detach(|| pool().map(|pool| pool.install(work)));
    result.map_err(|error| PyOSError::new_err(error.to_string()))
}

pub(crate) fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub(crate) fn open_error(error: Error) -> PyErr {
    match &error {
        Error::Io { cause, .. } => io::Error::new(cause.kind(), error.to_string()).into(),
        _ => value_error(error),
    }
}

pub(crate) fn ask_error(error: anyhow::Error) -> PyErr {
    let words = |error| value_error(format!("{error:#}").trim_start_matches("error: ").trim_end());
    error.downcast().map_or_else(words, open_error)
}
