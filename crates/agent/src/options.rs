//! What a user can set.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use crate::Error;

/// How an [`Agent`](crate::Agent) works.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Whether to profile at all. `WAVELENS_AGENT=0` clears it.
    pub enabled: bool,
    /// A capture whose dispatches stand in for the GPU's, in turn. `WAVELENS_AGENT_REPLAY`.
    pub replay: Option<PathBuf>,
    /// A folder in which to keep each good trace from the GPU, with its code. `WAVELENS_AGENT_SAVE`.
    pub save: Option<PathBuf>,
    /// How often to dispatch at most. `WAVELENS_AGENT_ATTEMPTS`.
    pub attempts: u32,
    /// How long to wait for a kernel's trace. `WAVELENS_AGENT_TIMEOUT_MS`.
    pub timeout: Duration,
    /// The compute unit to watch, or from gfx10 on the workgroup processor. `WAVELENS_AGENT_CU`.
    pub compute_unit: u32,
    /// The one SIMD to watch; by default all on gfx9, and else SIMD 0. `WAVELENS_AGENT_SIMD`.
    pub simd: Option<u32>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            enabled: true,
            replay: None,
            save: None,
            attempts: 200,
            timeout: Duration::from_secs(10),
            compute_unit: 1,
            simd: None,
        }
    }
}

impl Options {
    /// The defaults, changed by the environment variables that are set.
    pub fn from_env() -> Result<Options, Error> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty());
        let number = |name| {
            let read = |value: std::ffi::OsString| {
                let number = value.to_string_lossy().trim().parse::<u32>();
                number.map_err(|_| {
                    Error::Setup(format!("{name} must be a whole number, not {}", value.display()))
                })
            };
            set(name).map(read).transpose()
        };
        let default = Options::default();
        let timeout =
            number("WAVELENS_AGENT_TIMEOUT_MS")?.map(|ms| Duration::from_millis(ms.into()));
        Ok(Options {
            enabled: number("WAVELENS_AGENT")? != Some(0),
            replay: set("WAVELENS_AGENT_REPLAY").map(PathBuf::from),
            save: set("WAVELENS_AGENT_SAVE").map(PathBuf::from),
            attempts: number("WAVELENS_AGENT_ATTEMPTS")?.unwrap_or(default.attempts),
            timeout: timeout.unwrap_or(default.timeout),
            compute_unit: number("WAVELENS_AGENT_CU")?.unwrap_or(default.compute_unit),
            simd: number("WAVELENS_AGENT_SIMD")?,
        })
    }

    /// The compute unit and the SIMD to watch.
    pub(crate) fn watched(&self) -> Result<(u32, Option<u32>), Error> {
        match (self.compute_unit, self.simd) {
            watched @ (..16, None | Some(..4)) => Ok(watched),
            _ => Err(Error::Setup(
                "WAVELENS_AGENT_CU must be at most 15, and WAVELENS_AGENT_SIMD at most 3".into(),
            )),
        }
    }
}
