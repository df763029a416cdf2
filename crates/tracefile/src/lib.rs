//! The files of the HIP and ROCTx tracer.
//!
//! A traced process appends events to a *buffer file*. [`Recording`] reads one, whether its process
//! is running, has ended or has crashed, and pairs the events into [`Record`]s. [`save_json`] turns
//! buffer files into JSON in rocprofv3's layout, and [`read_json`] streams that JSON back.
//!
//! ```no_run
//! # fn main() -> Result<(), wavelens_tracefile::Error> {
//! wavelens_tracefile::save_json(&["trace.json.wlbuf"], "trace.json".as_ref())?;
//! wavelens_tracefile::read_json("trace.json".as_ref(), |process, record| {
//!     println!("{} {} {} ns", process.pid, record.label(), record.end_ns - record.start_ns);
//!     Ok(())
//! })?;
//! # Ok(()) }
//! ```
#![forbid(unsafe_code)]

mod error;
#[doc(hidden)]
pub mod format;
mod json;
#[doc(hidden)]
pub mod launch;
mod merge;
mod model;
#[doc(hidden)]
pub mod operation;
mod pairing;
mod recording;

pub use error::Error;
pub use json::{Saved, read_json, save_json, write_json};
pub use model::{Argument, Kind, Process, Record};
pub use recording::Recording;
