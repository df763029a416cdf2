//! Timelines in Perfetto's native protobuf format.

mod hip;
mod lanes;
mod markers;
mod proto;
mod thread_trace;
mod writer;

pub use hip::write_hip_trace;
pub use thread_trace::write;
