//! An open capture. Every pass over its waves runs without the GIL.

use std::cmp::Reverse;
use std::io;
use std::path::PathBuf;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use wavelens_analysis::{self as analysis, Dispatch, Error, ExtraCode, OpenOptions};
use wavelens_analysis::{Grouping, SortKey};
use wavelens_export::tables::Table;
use wavelens_output::explain::{self, Explained, ExplainedDispatch, Focus};
use wavelens_output::stats::{self, DispatchStats, GROUPINGS, SORT_KEYS, Stats};
use wavelens_output::{json, report};

use crate::columns;

/// Methods take the index of a dispatch, or `None` for all.
#[pyclass(frozen, module = "wavelens._native")]
pub(crate) struct Capture {
    capture: analysis::Capture,
    threads: usize,
}

#[pymethods]
impl Capture {
    #[new]
    fn new(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        numbers: Vec<u64>,
        code_objects: Vec<(PathBuf, Option<u64>)>,
        counters: Vec<PathBuf>,
        timing: Option<&str>,
        threads: usize,
    ) -> PyResult<Capture> {
        let mut options = OpenOptions::default();
        let timing = timing.map(str::parse).transpose().map_err(value_error)?;
        options.timing = timing.unwrap_or_default();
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
        by: &str,
        sort: &str,
        top: Option<usize>,
    ) -> PyResult<Vec<u8>> {
        let (grouping, key) = (choose("by", by, GROUPINGS)?, choose("sort", sort, SORT_KEYS)?);
        let can_expose = stats::has_exposed(grouping);
        if sort == "exposed" && !can_expose {
            return Err(PyValueError::new_err(
                "exposed cycles need by=instruction, line or function",
            ));
        }
        let rows = top.filter(|rows| *rows > 0).unwrap_or(usize::MAX);
        self.written(py, |out| {
            let exposed = can_expose
                && (sort == "exposed" || stats::exposed_is_cheap(self.capture.dispatches()));
            let dispatches = self.some(index).iter();
            let dispatches =
                dispatches.map(|it| ranked(it, grouping, key, rows, exposed)).collect();
            stats::write_json(out, &Stats { grouping, dispatches, health: self.capture.health() })
        })
    }

    fn explain_json(&self, py: Python<'_>, index: Option<usize>) -> PyResult<Vec<u8>> {
        self.written(py, |out| {
            let dispatches = self.some(index).iter().map(explained).collect();
            let (health, focus) = (self.capture.health(), Focus::Kernel);
            explain::write_json(out, &Explained { dispatches, health, focus, rows: usize::MAX })
        })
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
        self.written(py, |out| report::write(out, &self.capture, &options).map(drop))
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
    fn some(&self, index: Option<usize>) -> &[Dispatch] {
        let all = self.capture.dispatches();
        index.map_or(all, |index| &all[index..=index])
    }

    fn written(
        &self,
        py: Python<'_>,
        write: impl FnOnce(&mut Vec<u8>) -> io::Result<()> + Send,
    ) -> PyResult<Vec<u8>> {
        let mut out = Vec::new();
        detached(py, self.threads, || write(&mut out))??;
        Ok(out)
    }
}

fn ranked(
    dispatch: &Dispatch,
    grouping: Grouping,
    key: SortKey,
    rows: usize,
    exposed: bool,
) -> DispatchStats<'_> {
    let profile = dispatch.profile();
    let mut kernels: Vec<_> = profile.kernels.iter().collect();
    kernels.sort_by_key(|kernel| Reverse(key.rank(&kernel.total, &kernel.total)));
    DispatchStats::new(dispatch, kernels, exposed, |kernel, figures| {
        stats::breakdown(kernel, &profile.listing, figures, grouping).top(key, rows)
    })
}

fn explained(dispatch: &Dispatch) -> ExplainedDispatch<'_> {
    let kernels: Vec<_> = dispatch.profile().kernels.iter().collect();
    ExplainedDispatch::new(dispatch, &kernels, &Default::default())
}

/// Runs `work` on a pool of its own: a lasting pool would have no threads after a `fork`.
fn detached<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let result = py.detach(|| pool().map(|pool| pool.install(work)));
    result.map_err(|error| PyOSError::new_err(error.to_string()))
}

fn choose<T: Copy>(parameter: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(known, _)| *known == name).map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        value_error(format!("{parameter} is {name:?}, but must be one of {}", names.join(", ")))
    })
}

fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

fn open_error(error: Error) -> PyErr {
    match &error {
        Error::Io { cause, .. } => io::Error::new(cause.kind(), error.to_string()).into(),
        _ => value_error(error),
    }
}
