//! The environment, read once at the first start.

use std::env;
use std::ops::Range;
use std::path::{self, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;

use wavelens_tracefile::launch::{FOLDER_VARIABLE, FROM_VARIABLE, UNTIL_VARIABLE};

use crate::{clock, warn};

/// Where the events go. Paths are absolute, as the program may change its directory.
pub(crate) enum Destination {
    /// A trace at this path.
    File(PathBuf),
    /// A trace in this folder, named after the process.
    DefaultIn(PathBuf),
    /// A buffer file in this folder, of which `wavelens trace` makes the trace.
    Launcher(PathBuf),
}

pub(crate) struct Settings {
    pub(crate) destination: Destination,
    pub(crate) window_ns: Range<u64>,
    /// `sizeof(hip_api_data_t)`, for a HIP that is newer than the tracer.
    pub(crate) hip_data_bytes: Option<usize>,
    /// The process that started tracing, as opposed to its forked children.
    pub(crate) first_pid: u32,
    pub(crate) start_ns: u64,
}

impl Settings {
    pub(crate) fn get() -> &'static Self {
        static SETTINGS: OnceLock<Settings> = OnceLock::new();
        SETTINGS.get_or_init(Self::from_environment)
    }

    fn from_environment() -> Self {
        let destination = launch_folder()
            .map(Destination::Launcher)
            .or_else(|| path_in("WAVELENS_TRACE_OUTPUT").map(Destination::File))
            .unwrap_or_else(|| Destination::DefaultIn(env::current_dir().unwrap_or_default()));
        let from_ns = number_in(FROM_VARIABLE).unwrap_or(0);
        Self {
            destination,
            window_ns: from_ns..number_in(UNTIL_VARIABLE).unwrap_or(u64::MAX),
            hip_data_bytes: number_in("WAVELENS_HIP_DATA_SIZE"),
            first_pid: std::process::id(),
            start_ns: clock::boot_ns().max(from_ns),
        }
    }
}

pub(crate) fn launch_folder() -> Option<PathBuf> {
    path_in(FOLDER_VARIABLE)
}

/// An empty value counts as none.
fn path_in(variable: &str) -> Option<PathBuf> {
    path::absolute(env::var_os(variable)?).ok()
}

fn number_in<T: FromStr>(variable: &str) -> Option<T> {
    let text = env::var(variable).ok().filter(|text| !text.is_empty())?;
    let number = text.trim().parse().ok();
    if number.is_none() {
        warn(format_args!("ignoring {variable}={text:?}, which is not a whole number"));
    }
    number
}
