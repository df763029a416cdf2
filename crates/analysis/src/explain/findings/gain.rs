//! What each finding's cure may gain, and which findings are only symptoms.

use wavelens_machine::Unit;

use super::facts::{LEAST_GAIN, Tried};
use super::{Costs, Facts, Finding, Words};
use crate::explain::edits::{Proposal, earlier};
use crate::explain::fitted::{Gain, Ideal};
use crate::explain::{AccessKind, BoundKind, ProposedEdit};

/// An edit that gains this much has found the cause of the waits that it shortens.
const EXPLAINING_GAIN: f64 = 0.04;

impl Facts<'_> {
    /// What limits a compute unit that has work.
    pub(super) fn bound(&self) -> BoundKind {
        self.kernel.bound.as_ref().map_or(BoundKind::Unknown, |bound| bound.on_busy_unit)
    }

    /// Replays an edit, and keeps it if it gains enough.
    pub(super) fn try_edit(&self, proposal: Option<Proposal>) -> Option<Tried> {
        let (proposal, fitted) = (proposal?, self.fitted?);
        let gain = fitted.gain_of(&proposal.edits);
        Tried::if_worth(proposal, gain)
    }

    /// The vector loads, issued earlier. Two rules ask for it.
    pub(super) fn loads_moved_up(&self) -> Option<&Tried> {
        let best = || {
            let around = self.try_edit(earlier::into_previous_iteration(self.table));
            around.into_iter().chain(self.try_earlier(Unit::VectorMemory)).max_by(Tried::by_gain)
        };
        self.moved_up.get_or_init(best).as_ref()
    }

    /// Tries to issue the loads of `unit` earlier.
    fn try_earlier(&self, unit: Unit) -> Option<Tried> {
        let (kernel, target, fitted) = (self.kernel, self.target(), self.fitted?);
        let waves = kernel.occupancy.achieved.map_or(1, |achieved| achieved.peak_waves_per_simd);
        let most = target.vgprs_for(fitted.workload().lanes()).most_for(waves);
        let used = kernel.resources.vgprs.or(kernel.occupancy.least_vgprs).unwrap_or(most);
        self.try_edit(earlier::propose(self.table, unit, most.saturating_sub(used)))
    }

    /// A finding whose advice is an edit.
    pub(super) fn finding_with(
        &self,
        tried: Tried,
        costs: &Costs,
        [rule, title]: [&'static str; 2],
        evidence: String,
    ) -> Finding {
        self.finding(costs, Words { rule, title, evidence, advice: String::new() }).cured_by(tried)
    }

    /// The time of the waits that are charged to vector loads, by wait.
    pub(super) fn waits_for_loads(&self) -> Costs {
        let loads = self.charges().filter(|(_, operation, _)| operation.kind == AccessKind::Load);
        loads.map(|(wait, _, time)| (wait.site.row.index(), time)).collect()
    }
}

impl Finding {
    pub(super) fn cured_by(self, Tried { proposal, gain }: Tried) -> Finding {
        Finding {
            advice: proposal.advice,
            edit: Some(proposal.shown),
            predicted_gain_share: gain,
            max_gain_share: self.max_gain_share.max(gain.high),
            ..self
        }
    }
}

/// Gives a finding without an edit the most that its cure can gain.
pub(super) fn add(facts: &Facts<'_>, finding: Finding) -> Finding {
    if finding.edit.is_some() {
        return finding;
    }
    let exposed = facts.kernel.share(finding.exposed_cycles.unwrap_or(finding.cycles));
    let most = exposed.min(finding.max_gain_share);
    let Some(fitted) = facts.fitted else {
        return Finding { predicted_gain_share: Gain::at_most(most), ..finding };
    };
    let unit = match finding.rule {
        "exposed_lds_latency" => Some(Unit::Lds),
        "scalar_load_latency" | "scalar_load_among_lds" => Some(Unit::ScalarMemory),
        _ => None,
    };
    // A small edit is not the cure for a large cost.
    if let Some(tried) =
        unit.and_then(|unit| facts.try_earlier(unit)).filter(|tried| 3.0 * tried.gain.high > most)
    {
        return finding.cured_by(tried);
    }
    if let Some((_, gain)) =
        fitted.gain_of_more_waves().filter(|_| finding.rule == "occupancy_limit")
    {
        let proposal = Proposal {
            edits: Vec::new(),
            advice: finding.advice.clone(),
            shown: ProposedEdit::more_waves(),
        };
        return finding.cured_by(Tried { proposal, gain });
    }
    let ceiling = match finding.rule {
        "slow_memory" => Some(fitted.ceiling(Ideal::VectorMemory)),
        "exposed_memory_latency" | "one_load_at_a_time" | "slow_exit" => {
            Some(fitted.ceiling(Ideal::VectorLatency).min(most))
        }
        "scalar_load_latency" | "scalar_load_among_lds" => {
            Some(fitted.ceiling(Ideal::ScalarMemory).min(most))
        }
        "lds_pressure" => Some(fitted.ceiling(Ideal::LdsBanks).min(most)),
        // The model's waves are all alike, so it sees only the part that the code's phases cause.
        "barrier_imbalance" => Some(fitted.ceiling(Ideal::Barriers).min(most))
            .filter(|_| fitted.model.memory.lds_slowdown == 1.0),
        _ => None,
    };
    // The model can only lower an estimate where it accounts for most of the time.
    let ceiling = ceiling.filter(|_| fitted.model.time_ratio > 0.8);
    Finding { predicted_gain_share: Gain::at_most(ceiling.unwrap_or(most)), ..finding }
}

/// Drops what has next to no gain, and what another finding or the verdict explains.
pub(super) fn keep_causes(facts: &Facts<'_>, findings: &mut Vec<Finding>) {
    let explains = |rules: &[&str]| {
        let mut named =
            findings.iter().filter(|each| rules.contains(&each.rule) && each.edit.is_some());
        named.any(|each| each.predicted_gain_share.middle() >= EXPLAINING_GAIN)
    };
    let best = findings
        .iter()
        .map(|each| each.edit.as_ref().map_or(0.0, |_| each.predicted_gain_share.middle()))
        .fold(0.0, f64::max);
    let leads = |each: &Finding| {
        each.rule == "drained_pipeline" && each.predicted_gain_share.middle() >= 0.7 * best
    };
    let is_drained = explains(&["drained_pipeline"]) && findings.iter().any(leads);
    let has_load_edit =
        is_drained || explains(&["exposed_memory_latency", "waves_in_step", "partial_cache_lines"]);
    let rules: Vec<_> = findings.iter().map(|each| each.rule).collect();
    let has = |rule| rules.contains(&rule);
    let is_memory_bound = facts.bound().is_memory();
    findings.retain(|each| {
        let is_symptom = match each.rule {
            "exposed_memory_latency" | "shallow_prefetch" | "one_load_at_a_time" => is_drained,
            "slow_memory" => has_load_edit || has("exposed_memory_latency"),
            "memory_pipe_full" => has_load_edit,
            "barrier_imbalance" => has_load_edit || is_memory_bound,
            _ => false,
        };
        !is_symptom && each.predicted_gain_share.high >= LEAST_GAIN
    });
}
