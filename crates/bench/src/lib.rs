//! What the benchmark and the comparison with the vendor share.

mod client;

pub use client::{INFO, Library, RawRecord, WAVE};
