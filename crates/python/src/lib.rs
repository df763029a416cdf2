//! `wavelens._native`, which the Python package in `python/` wraps. `_native.pyi` has its types.
#![cfg(feature = "extension")]

mod capture;
mod columns;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command, and returns its exit code.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| wavelens::run(arguments))
}

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("FORMAT_VERSION", wavelens_export::FORMAT_VERSION)?;
    module.add_class::<capture::Capture>()?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
