//! Each barrier, with the wave that came last and what held it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::code::Role;
use super::pass::BarrierSums;
use super::rows::{Slot, Table};
use super::{Blame, LateArrival, Site, ratio};

const CULPRITS: usize = 8;

/// A barrier instruction over all its executions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Barrier {
    /// The instruction.
    #[serde(flatten)]
    pub site: Site,
    /// How often a wave came to it.
    pub arrivals: u64,
    /// The cycles that waves spent in it.
    pub cycles: u64,
    /// Those in which the SIMD did no other work.
    pub exposed_cycles: Option<u64>,
    /// Those before the last traced wave of the workgroup came.
    pub imbalance_cycles: Option<u64>,
    /// How often the wave that came last was traced, and the one that came first waited here.
    pub meetings: u64,
    /// How many of those times the last wave was on each SIMD.
    pub last_by_simd: [u64; 4],
    /// The wave that was latest of all.
    pub latest: Option<LateArrival>,
    /// Where the last wave lost time against the first since the previous barrier, in cycles for
    /// each meeting, costliest first.
    pub held_by: Vec<Blame>,
    /// How much later than the first wave it started, or left the previous barrier.
    pub mean_late_start_cycles: Option<f64>,
    /// All that it lost against the first wave, in those ways together.
    pub mean_late_cycles: Option<f64>,
}

pub(super) fn of(table: &Table<'_>, sums: &BTreeMap<usize, BarrierSums>) -> Vec<Barrier> {
    let (none, rows) = (BarrierSums::default(), table.rows());
    let mut barriers: Vec<_> = rows
        .filter(|(_, role, _)| *role == Role::Barrier)
        .map(|(row, _, slot)| barrier(table, row, slot, sums.get(&row).unwrap_or(&none)))
        .collect();
    barriers.sort_by_key(|barrier| Reverse(barrier.cycles));
    barriers
}

fn barrier(table: &Table<'_>, row: usize, slot: &Slot, sums: &BarrierSums) -> Barrier {
    let mean = |cycles: i64| (sums.compared > 0).then(|| cycles as f64 / sums.compared as f64);
    let excess = sums.excess_cycles.iter().map(|(slot, cycles)| {
        (*slot, ratio((*cycles).max(0) as u64, sums.compared).round() as u64)
    });
    let lost =
        sums.excess_cycles.values().copied().fold(sums.late_start_cycles, i64::saturating_add);
    Barrier {
        site: table.site(row),
        arrivals: if table.has_waves { sums.arrivals } else { slot.hits },
        cycles: slot.own().cycles,
        exposed_cycles: table.known(slot.own().exposed),
        imbalance_cycles: table.known(sums.imbalance_cycles),
        meetings: sums.meetings,
        last_by_simd: sums.last_by_simd,
        latest: sums.latest,
        held_by: table.blame(excess, CULPRITS),
        mean_late_start_cycles: mean(sums.late_start_cycles),
        mean_late_cycles: mean(lost),
    }
}
