//! What the benchmark and the comparison with the vendor share.

pub mod accuracy;
mod client;

pub use client::{INFO, Library, RawRecord, WAVE};
