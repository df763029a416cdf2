//! The least gaps between neighbours, for GPUs whose traces have no stretches.

use std::collections::BTreeMap;
use std::path::Path;

use wavelens_analysis::machine::{Action, Descriptor};
use wavelens_analysis::predict::Options;

use super::{Wave, Waves, open};

/// The least time from the issue of one instruction to that of the next.
#[derive(Clone, Debug)]
pub struct Gap {
    /// The two.
    pub pair: [String; 2],
    /// In the trace.
    pub real_cycles: i64,
    /// In the same waves on the model.
    pub predicted_cycles: i64,
}

/// The gaps of a capture, but for those that depend on memory or on waves that were not traced.
pub fn gaps(capture: &Path) -> Vec<Gap> {
    let mut all = Vec::new();
    for dispatch in open(capture).dispatches() {
        let listing = dispatch.listing();
        let code = listing.code(dispatch.target().target);
        let real = dispatch.fold(|_| Waves::new(listing), |waves| waves.all).value;
        let mut predicted = Waves::new(listing);
        dispatch.read_predicted(&Options::default(), &mut predicted);
        let predicted = least(predicted.all.iter());
        let blocks = |one: &Descriptor| {
            matches!(one.action, Action::Barrier | Action::Sleep(_) | Action::End)
        };
        for (rows, real_cycles) in least(real.iter().flatten()) {
            let [first, second] = rows.map(|row| &code[row]);
            if !blocks(first) && !blocks(second) && second.limits().is_none() {
                let pair = rows.map(|row| listing.rows()[row].text.to_string());
                let gap = |predicted_cycles: &i64| Gap {
                    pair,
                    real_cycles,
                    predicted_cycles: *predicted_cycles,
                };
                all.extend(predicted.get(&rows).map(gap));
            }
        }
    }
    all
}

fn least<'a>(waves: impl Iterator<Item = &'a Wave>) -> BTreeMap<[usize; 2], i64> {
    let mut gaps = BTreeMap::new();
    for pair in waves.flat_map(|wave| wave.issues.windows(2)) {
        if let [(Some(first), start), (Some(second), end)] = *pair {
            let least = gaps.entry([first, second]).or_insert(i64::MAX);
            *least = (end - start).min(*least);
        }
    }
    gaps
}

impl Gap {
    /// By what share the model's is too long.
    pub fn error(&self) -> f64 {
        (self.predicted_cycles - self.real_cycles) as f64 / self.real_cycles.max(1) as f64
    }
}
