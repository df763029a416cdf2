//! An open capture. Every pass over its waves runs without the GIL.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use wavelens::ask::{self, Part};
use wavelens_analysis::{self as analysis, Dispatch, ExtraCode, OpenOptions};
use wavelens_export::tables::Table;
use wavelens_output::{json, report};

use crate::columns;
use crate::edge::{ask_error, detached, open_error, value_error};

/// Methods take the index of a dispatch, or `None` for all, and options as the command spells them.
#[pyclass(frozen, module = "wavelens._native")]
pub(crate) struct Capture {
    capture: analysis::Capture,
    threads: usize,
}

#[pymethods]
impl Capture {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are the keywords of `open`")]
    fn new(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        numbers: Vec<u64>,
        code_objects: Vec<(PathBuf, Option<u64>)>,
        counters: Vec<PathBuf>,
        gpu: Option<&str>,
        timing: Option<&str>,
        threads: usize,
    ) -> PyResult<Capture> {
        let mut options = OpenOptions::default();
        let timing = timing.map(str::parse).transpose().map_err(value_error)?;
        options.timing = timing.unwrap_or_default();
        let named = |name| {
            analysis::machine::Target::named(name).ok_or(format!("{name} is not a known GPU"))
        };
        options.gpu = gpu.map(named).transpose().map_err(value_error)?;
        let extra = |(path, load_address)| ExtraCode::new(path, load_address);
        options.code_objects = code_objects.into_iter().map(extra).collect();
        (options.dispatches, options.counters) = (numbers, counters);
        let opened = detached(py, threads, || analysis::Capture::open(&paths, &options))?;
        let capture = opened.map_err(open_error)?;
        detached(py, threads, || drop(capture.profiles()))?;
        wavelens::ensure_readable(&capture).map_err(value_error)?;
        Ok(Capture { capture, threads })
    }

    fn outline_json(&self) -> String {
        let outline = |dispatch: &Dispatch| {
            let mut value = json::dispatch(dispatch);
            value["kernels"] = dispatch.profile().kernels.iter().map(|it| &*it.name).collect();
            value
        };
        let dispatches: Vec<_> = self.capture.dispatches().iter().map(outline).collect();
        let health = json::health(self.capture.health());
        serde_json::json!({"dispatches": dispatches, "health": health}).to_string()
    }

    fn stats_json(
        &self,
        py: Python<'_>,
        index: Option<usize>,
        options: Vec<String>,
    ) -> PyResult<Vec<u8>> {
        detached(py, self.threads, || ask::stats(self.part(index), &options))?.map_err(ask_error)
    }

    fn explain_json(
        &self,
        py: Python<'_>,
        index: Option<usize>,
        options: Vec<String>,
    ) -> PyResult<Vec<u8>> {
        detached(py, self.threads, || ask::explain(self.part(index), &options))?.map_err(ask_error)
    }

    fn diff_json(
        &self,
        py: Python<'_>,
        index: Option<usize>,
        after: &Capture,
        after_index: Option<usize>,
        options: Vec<String>,
    ) -> PyResult<Vec<u8>> {
        let sides = [self.part(index), after.part(after_index)];
        detached(py, self.threads, || ask::diff(sides, &options))?.map_err(ask_error)
    }

    fn report_html(
        &self,
        py: Python<'_>,
        baseline: Option<&Capture>,
        source_root: Option<PathBuf>,
        max_instructions: u64,
    ) -> PyResult<Vec<u8>> {
        let mut options = report::Options::default();
        options.baseline = baseline.map(|baseline| &baseline.capture);
        (options.source_root, options.max_instructions) = (source_root, max_instructions);
        let mut page = Vec::new();
        detached(py, self.threads, || report::write(&mut page, &self.capture, &options))??;
        Ok(page)
    }

    fn columns<'py>(
        &self,
        py: Python<'py>,
        index: usize,
        table: &str,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let tables: Vec<_> = Table::ALL.iter().map(|table| (table.name(), *table)).collect();
        let (dispatch, table) =
            (&self.capture.dispatches()[index], choose("table", table, &tables)?);
        let columns = detached(py, self.threads, || columns::gather(dispatch, table))??;
        columns.into_iter().map(|column| column.into_tuple(py)).collect()
    }
}

impl Capture {
    pub(crate) fn part(&self, index: Option<usize>) -> Part<'_> {
        let whole = Part::from(&self.capture);
        index.map_or(whole, |index| Part { dispatches: &whole.dispatches[index..=index], ..whole })
    }
}

fn choose<T: Copy>(parameter: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(known, _)| *known == name).map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        value_error(format!("{parameter} is {name:?}, but must be one of {}", names.join(", ")))
    })
}
