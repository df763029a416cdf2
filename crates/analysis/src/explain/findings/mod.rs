//! The tuning rules. Each file has one: when it fires, and what it says.

mod avoidable_delay;
mod barrier_imbalance;
mod drained_pipeline;
mod exposed_latency;
mod facts;
mod flat_access;
mod gain;
mod hazard_padding;
mod instruction_cache;
mod lds_latency;
mod lds_pressure;
mod memory_pipe_full;
mod narrow_accesses;
mod occupancy_limit;
mod one_load_at_a_time;
mod partial_lines;
mod room;
mod scalar_load_among_lds;
mod scalar_load_latency;
mod shallow_prefetch;
mod slow_exit;
mod slow_memory;
mod small_grid;
mod spills;
mod starved_matrix;
mod suspicion;
mod uneven_work;
mod waves_in_step;

use std::collections::BTreeMap;

use serde::Serialize;

use super::rows::Time;
use super::{Blame, CaveatKind, Gain, ProposedEdit};
pub(super) use facts::Facts;
pub use suspicion::{CounterCheck, Suspicion};

/// Of two findings that gain as much, the one that is earlier here is nearer to the cause.
const RULES: [fn(&Facts<'_>) -> Option<Finding>; 24] = [
    one_load_at_a_time::find,
    drained_pipeline::find,
    flat_access::find,
    spills::find,
    partial_lines::find,
    exposed_latency::find,
    shallow_prefetch::find,
    slow_memory::find,
    scalar_load_among_lds::find,
    scalar_load_latency::find,
    memory_pipe_full::find,
    narrow_accesses::find,
    lds_pressure::find,
    lds_latency::find,
    waves_in_step::find,
    barrier_imbalance::find,
    avoidable_delay::find,
    hazard_padding::find,
    instruction_cache::find,
    occupancy_limit::find,
    slow_exit::find,
    uneven_work::find,
    small_grid::find,
    starved_matrix::find,
];

/// Nothing is reported that exposes less of the waves' time.
const LEAST_EXPOSED_SHARE: f64 = 0.02;
const SITES: usize = 8;

/// A reason why a kernel is slow. Findings can be about the same cycles, so they do not add up.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for programs, such as `exposed_memory_latency`.
    pub rule: &'static str,
    /// A few words for people.
    pub title: &'static str,
    /// What the trace shows, in whole sentences.
    pub evidence: String,
    /// The same as numbers, by names that carry their unit.
    pub figures: BTreeMap<&'static str, f64>,
    /// What to try.
    pub advice: String,
    /// The edit that the advice names, if the model has tried one.
    pub edit: Option<ProposedEdit>,
    /// What that gains of the elapsed time. Without an edit, it runs from 0 to the most that a
    /// cure can gain.
    pub predicted_gain_share: Gain,
    /// A cause that a trace cannot prove.
    pub suspicion: Option<Suspicion>,
    /// What the capture's counters say of that, or how to collect them.
    pub counter_check: Option<CounterCheck>,
    /// The instructions that show it, costliest first.
    pub sites: Vec<Blame>,
    /// The cycles that it is about.
    pub cycles: u64,
    /// Those in which the SIMD did no other work.
    pub exposed_cycles: Option<u64>,
    /// The most of the waves' time that a cure could save, if all else stays as it is.
    pub max_gain_share: f64,
}

impl Finding {
    fn with(mut self, figures: impl IntoIterator<Item = (&'static str, f64)>) -> Finding {
        self.figures.extend(figures);
        self
    }
}

pub(super) fn of(facts: &Facts<'_>) -> Vec<Finding> {
    let exposed = |finding: &Finding| finding.exposed_cycles.unwrap_or(finding.cycles);
    let found = RULES.iter().filter_map(|find| find(facts));
    let matters = |each: &Finding| {
        each.edit.is_some() || facts.kernel.share(exposed(each)) >= LEAST_EXPOSED_SHARE
    };
    let mut findings: Vec<_> = found.filter(matters).map(|each| gain::add(facts, each)).collect();
    gain::keep_causes(facts, &mut findings);
    if facts.kernel.has(CaveatKind::MissedTheWork) {
        findings.retain(|finding| ["small_grid", "uneven_work"].contains(&finding.rule));
    }
    let middle = |finding: &Finding| finding.predicted_gain_share.middle();
    findings.sort_by(|one, other| middle(other).total_cmp(&middle(one)));
    findings
}

/// The cycles that a rule finds fault with, by row.
#[derive(Clone, Debug, Default)]
struct Costs(BTreeMap<usize, Time>);

impl Costs {
    fn total(&self) -> Time {
        self.0.values().copied().sum()
    }
}

impl FromIterator<(usize, Time)> for Costs {
    fn from_iter<I: IntoIterator<Item = (usize, Time)>>(rows: I) -> Costs {
        let mut costs = Costs::default();
        for (row, time) in rows {
            let sum = costs.0.entry(row).or_default();
            *sum = *sum + time;
        }
        costs
    }
}

/// A finding's name and words.
struct Words {
    rule: &'static str,
    title: &'static str,
    evidence: String,
    advice: String,
}

impl Facts<'_> {
    /// A finding about `time`, which shows at the rows of `costs`.
    fn finding_about(&self, time: Time, costs: &Costs, words: Words) -> Finding {
        let Words { rule, title, evidence, advice } = words;
        let rows = costs.0.iter().map(|(row, time)| (*row, time.cycles));
        Finding {
            rule,
            title,
            evidence,
            advice,
            figures: BTreeMap::from([("wave_time_share", self.share(time))]),
            edit: None,
            predicted_gain_share: Gain::default(),
            suspicion: None,
            counter_check: None,
            sites: self.table.blame(rows, SITES),
            cycles: time.cycles,
            exposed_cycles: self.table.known(time.exposed),
            max_gain_share: self.share(time).min(self.headroom()),
        }
    }

    fn finding(&self, costs: &Costs, words: Words) -> Finding {
        self.finding_about(costs.total(), costs, words)
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
