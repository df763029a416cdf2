//! The model's answer for a kernel.

use wavelens_analysis::explain::{Bound, KernelExplanation};

use super::data::page_data;
use crate::explain::verdict as words;

page_data! {
    pub(super) struct Verdict {
        /// The elapsed time, and what bounds the kernel.
        headline: String,
        reason: String,
        /// What the cycles are of, such as `an iteration of loop 1`.
        piece: String,
        measured_cycles: Option<f64>,
        /// Each a name and its cycles, highest first.
        floors: Vec<(&'static str, f64)>,
        work: Option<String>,
        what_if: Vec<WhatIf>,
        is_calibrated: bool,
    }

    struct WhatIf {
        change: String,
        gain: String,
    }
}

pub(super) fn describe(kernel: &KernelExplanation) -> Option<Verdict> {
    let bound = kernel.bound.as_ref()?;
    let what_if = kernel.what_if.iter().filter_map(|each| {
        let gain = words::gain(each.predicted_gain_share.as_ref()?);
        Some(WhatIf { change: each.change.clone(), gain })
    });
    Some(Verdict {
        headline: words::headline(kernel, bound),
        reason: bound.reason.clone(),
        piece: words::piece(bound.loop_number),
        measured_cycles: bound.measured_cycles,
        floors: floors(bound),
        work: kernel.work.as_ref().and_then(words::work),
        what_if: what_if.collect(),
        is_calibrated: kernel.model.as_ref().is_none_or(|model| model.is_calibrated),
    })
}

fn floors(bound: &Bound) -> Vec<(&'static str, f64)> {
    let of_unit = bound.floors.iter().flat_map(|all| all.each());
    let of_unit = of_unit.map(|(floor, cycles)| (floor.label(), cycles));
    let all = of_unit.chain(bound.dram_floor_cycles.map(|cycles| ("DRAM", cycles)));
    let mut all: Vec<_> = all.filter(|(_, cycles)| *cycles > 0.0).collect();
    all.sort_by(|one, other| other.1.total_cmp(&one.1));
    all
}
