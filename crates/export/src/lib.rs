//! Hands captures to other tools. Every writer streams, one wave at a time.
//!
//! - [`perfetto`] writes a timeline, of a thread trace or of the HIP tracer's JSON.
//! - [`parquet`] writes tables of waves, instructions and code.
//! - [`rcv`] writes the folders that rocprofv3 makes for ROCprof Compute Viewer.
#![forbid(unsafe_code)]

mod kernels;
pub mod parquet;
mod pass;
pub mod perfetto;
pub mod rcv;
// For the Python module, which has the same columns.
#[doc(hidden)]
pub mod tables;

/// The version that every export carries. It changes only when something is removed or changes
/// its meaning.
pub const FORMAT_VERSION: u32 = 1;
