//! The findings of two builds, with their cycles also on a side where their rule does not fire.

use std::collections::BTreeSet;

use serde::Serialize;
use wavelens_machine::text::mnemonic;

use super::{Change, Sides};
use crate::explain::{Activity, Finding, KernelExplanation, Site};

/// A cause is gone once less than this share of its cycles is left.
const GONE_BELOW_SHARE: f64 = 0.1;
/// Two launches leave the GPU as empty if the shares differ by less.
const SAME_EMPTY_SHARE: f64 = 0.05;

/// What became of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// Its rule fires on both sides.
    Stays,
    /// It fires only on A, and its cycles are gone.
    Went,
    /// It fires only on B, and A did not have those cycles.
    Came,
    /// It fires only on A, but B still spends such cycles.
    Lingers,
    /// It fires only on B, but A already spent such cycles.
    Emerges,
}

impl Fate {
    /// One word for people.
    pub fn label(self) -> &'static str {
        ["stays", "went", "came", "lingers", "emerges"][self as usize]
    }
}

/// A rule that fires on either side.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FindingChange {
    /// The finding before.
    pub a: Option<Finding>,
    /// The finding after.
    pub b: Option<Finding>,
    /// What became of it.
    pub fate: Fate,
    /// The cycles that it is about. Where its rule does not fire, they are those of the other side,
    /// changed by as much as the instructions of its kind did.
    #[serde(flatten)]
    pub change: Change,
}

/// `scale` is how many waves of B do the work of one of A.
pub(super) fn of(sides: Sides<'_>, scale: f64) -> Vec<FindingChange> {
    let mut seen = BTreeSet::new();
    let rules = sides.iter().flat_map(|kernel| &kernel.findings).map(|finding| finding.rule);
    let change = |rule| {
        let both = sides.map(|kernel| kernel.findings.iter().find(|each| each.rule == rule));
        let mut change = Change::of(sides, both.map(|each| Some(each?.cycles)));
        let fate = match both {
            [Some(finding), None] => {
                change.b_cycles = left_of(finding, sides, scale);
                let is_gone = change.b_cycles * scale < GONE_BELOW_SHARE * change.a_cycles;
                if is_gone { Fate::Went } else { Fate::Lingers }
            }
            [None, Some(finding)] => {
                change.a_cycles = left_of(finding, [sides[1], sides[0]], 1.0 / scale);
                let is_new = change.a_cycles < GONE_BELOW_SHARE * change.b_cycles * scale;
                if is_new { Fate::Came } else { Fate::Emerges }
            }
            _ => Fate::Stays,
        };
        let [a, b] = both.map(Option::<&Finding>::cloned);
        FindingChange { a, b, fate, change }
    };
    rules.filter(|rule| seen.insert(*rule)).map(change).collect()
}

/// What is left of a finding on the first side for each wave of the second, of which `scale` do the
/// work of one of the first.
fn left_of(finding: &Finding, sides: Sides<'_>, scale: f64) -> f64 {
    let own = finding.cycles as f64 / sides[0].waves.max(1) as f64;
    if finding.sites.is_empty() {
        return own * left_of_launch(finding, sides);
    }
    let kinds: BTreeSet<_> = finding.sites.iter().map(|at| Kind::of(sides[0], &at.site)).collect();
    let cycles = sides.map(|kernel| Some(kinds.iter().map(|kind| kind.cycles(kernel)).sum()));
    let Change { a_cycles, b_cycles } = Change::of(sides, cycles);
    if b_cycles == 0.0 { 0.0 } else { (b_cycles - (a_cycles - own) / scale).max(0.0) }
}

/// A finding without instructions is about how the waves fill the GPU. While that stays, the share
/// that is left of it follows the time that it would cure.
fn left_of_launch(finding: &Finding, sides: Sides<'_>) -> f64 {
    let [Some(own), Some(other)] = sides.map(|kernel| kernel.occupancy.achieved) else {
        return 0.0;
    };
    let is_about_waits = finding.rule == "occupancy_limit";
    let is_cured = other.peak_waves_per_simd > own.peak_waves_per_simd
        || (!is_about_waits && other.empty_share < own.empty_share - SAME_EMPTY_SHARE);
    let cycles = |kernel: &KernelExplanation| {
        let counts = |activity| !is_about_waits || matches!(activity, Activity::Wait(_));
        kernel.parts.iter().filter(|part| counts(part.activity)).map(|part| part.cycles).sum()
    };
    let Change { a_cycles, b_cycles } = Change::of(sides, sides.map(|it| Some(cycles(it))));
    if is_cured { 0.0 } else { b_cycles / a_cycles.max(1.0) }
}

/// What can be found again in another build, whatever moved.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kind<'a> {
    Activity(Activity),
    Mnemonic(&'a str),
}

impl<'a> Kind<'a> {
    fn of(kernel: &KernelExplanation, site: &'a Site) -> Kind<'a> {
        let wait = kernel.waits.iter().find(|wait| wait.site.row == site.row);
        match wait.and_then(|wait| wait.counter_that_mattered) {
            Some(counter) => Kind::Activity(Activity::Wait(counter)),
            None => Kind::Mnemonic(mnemonic(&site.instruction)),
        }
    }

    fn cycles(&self, kernel: &KernelExplanation) -> u64 {
        match self {
            Kind::Activity(activity) => {
                kernel.parts.iter().filter(|it| it.activity == *activity).map(|it| it.cycles).sum()
            }
            Kind::Mnemonic(name) => {
                let rows = kernel.rows.iter();
                rows.filter(|it| mnemonic(&it.site.instruction) == *name).map(|it| it.cycles).sum()
            }
        }
    }
}
