//! The agent against a double of rocprofiler-sdk, and over recorded captures.

mod lab;
mod replay;
mod sdk;

use std::path::Path;

use wavelens_analysis::{Capture, OpenOptions};

/// The text, hit count and latency of each instruction that ran, as `wavelens stats` has them.
fn stats_of(capture: &Path, dispatch: usize) -> Vec<(String, u64, u64)> {
    let capture = Capture::open(&[capture], &OpenOptions::default()).unwrap();
    let profile = capture.dispatches()[dispatch].profile();
    let rows = profile.listing.rows().iter().zip(profile.row_costs(&profile.kernels));
    let ran = rows.filter(|(_, cost)| cost.hits > 0);
    ran.map(|(row, cost)| (row.text.to_string(), cost.hits, cost.latency)).collect()
}
