//! Notices an autotuner's trials among the traced dispatches.

use std::collections::{BTreeMap, BTreeSet};

use wavelens_analysis::Capture;
use wavelens_output::text::short_name;

/// A warning for each name that several different kernels have.
pub(super) fn warnings(capture: &Capture) -> Vec<String> {
    let mut by_name = BTreeMap::<&str, (BTreeSet<Vec<&str>>, Vec<u64>)>::new();
    for dispatch in capture.dispatches() {
        let profile = dispatch.profile();
        for symbol in profile.kernels.iter().filter_map(|kernel| kernel.symbol.as_ref()) {
            let (codes, numbers) = by_name.entry(symbol.name()).or_default();
            codes.insert(
                profile.listing.rows()[symbol.rows.clone()].iter().map(|row| &*row.text).collect(),
            );
            numbers.extend(dispatch.number());
        }
    }
    let warning = |(name, (codes, numbers)): (&str, (BTreeSet<_>, Vec<u64>))| {
        let last = numbers.iter().max().filter(|_| codes.len() > 1)?;
        Some(format!(
            "warning: {} traced dispatches share the name {} but have {} variants of its code, as an \
             autotuner's trials do. rocprofv3 counts launches for each variant, so --skip does not \
             pass over them: fix the configuration or fill the autotuner's cache first, or pick one \
             with explain --dispatch (the last is {last})",
            numbers.len(),
            short_name(name, 60),
            codes.len()
        ))
    };
    by_name.into_iter().filter_map(warning).collect()
}
