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

/// An open capture, and the index of one of its dispatches or `None` for all.
type Open = (Py<Capture>, Option<usize>);

fn part((capture, index): &Open) -> ask::Part<'_> {
    capture.get().part(*index)
}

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
    open: Vec<Open>,
    options: Vec<String>,
    threads: usize,
) -> PyResult<Vec<u8>> {
    let parts: Vec<_> = open.iter().map(part).collect();
    detached(py, threads, || ask::compare(&paths, &parts, &options))?.map_err(ask_error)
}

/// Whether `path` is a file of code, and no capture.
#[pyfunction]
fn holds_code(path: PathBuf) -> bool {
    wavelens_analysis::predict::holds_code(&path)
}

/// A file of code, or an open capture.
#[derive(FromPyObject)]
enum Input {
    Code(PathBuf),
    Capture(Open),
}

#[pyfunction]
fn predict_json(
    py: Python<'_>,
    input: Input,
    like: Option<Open>,
    options: Vec<String>,
) -> PyResult<Vec<u8>> {
    let input = match &input {
        Input::Code(path) => ask::Input::Code(path),
        Input::Capture(open) => ask::Input::Capture(part(open)),
    };
    let like = like.as_ref().map(part);
    detached(py, 0, || ask::predict(input, like, &options))?.map_err(ask_error)
}

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("FORMAT_VERSION", wavelens_export::FORMAT_VERSION)?;
    module.add_class::<Capture>()?;
    module.add_function(wrap_pyfunction!(holds_code, module)?)?;
    module.add_function(wrap_pyfunction!(predict_json, module)?)?;
    module.add_function(wrap_pyfunction!(compare_json, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
