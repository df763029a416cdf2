//! Records HIP calls and ROCTx ranges from any point in a running program, with no preloading.
//!
//! ```no_run
//! # fn main() -> Result<(), wavelens_tracer::Error> {
//! wavelens_tracer::start()?;
//! // HIP calls and ROCTx ranges of every thread are recorded here.
//! if let Some(path) = wavelens_tracer::stop()? {
//!     println!("wrote {}", path.display());
//! }
//! # Ok(()) }
//! ```
//!
//! The trace is JSON in rocprofv3's layout, at `$WAVELENS_TRACE_OUTPUT` or else
//! `wavelens-trace-<pid>.json`. It is also written when the program exits. Until then the events
//! are in a buffer file beside it, from which `wavelens-tracefile` can recover them after a crash.
//!
//! The crate is empty on anything but x86-64 Linux with glibc.
#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]

mod attach;
mod buffer_file;
mod chunk;
mod clock;
mod control;
mod exports;
mod hip;
mod loader;
mod origin;
mod roctx;
mod session;
mod settings;
mod state;
mod thread_log;

pub use control::{flush, start, stop};
pub use wavelens_tracefile::Error;

/// Tells the user, since the C API's start has no result and the libraries' callbacks no caller.
fn warn(message: impl std::fmt::Display) {
    use std::io::Write;
    let _ = std::io::stderr().write_all(format!("wavelens tracer: {message}\n").as_bytes());
}
