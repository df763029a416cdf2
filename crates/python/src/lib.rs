//! `wavelens._native`, which the Python package in `python/` wraps. `_native.pyi` has its types.
#![cfg(feature = "extension")]

mod capture;
mod columns;
mod edge;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use wavelens::ask;

use capture::Capture;
use edge::{ask_error, detached};

/// Runs the command, and returns its exit code.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| wavelens::run(arguments))
}

/// Ranks the variants at `paths` together with those of open captures, or of one dispatch of each.
#[pyfunction]
fn compare_json(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    open: Vec<(Py<Capture>, Option<usize>)>,
    options: Vec<String>,
    threads: usize,
) -> PyResult<Vec<u8>> {
    let parts: Vec<_> = open.iter().map(|(capture, index)| capture.get().part(*index)).collect();
    detached(py, threads, || ask::compare(&paths, &parts, &options))?.map_err(ask_error)
}

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("FORMAT_VERSION", wavelens_export::FORMAT_VERSION)?;
    module.add_class::<Capture>()?;
    module.add_function(wrap_pyfunction!(compare_json, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
