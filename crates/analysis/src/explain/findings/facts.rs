//! What the rules have to go by, and the figures that several of them need.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use wavelens_machine::{Access, Target};

use super::{Costs, Suspicion, percent};
use crate::explain::code::Role;
use crate::explain::edits::Proposal;
use crate::explain::fitted::{Fitted, Gain};
use crate::explain::pass::ColdSums;
use crate::explain::rows::{Slot, Table, Time};
use crate::explain::{
    AccessKind, Achieved, Activity, CaveatKind, KernelExplanation, Part, Site, Wait, WaitedFor,
};

/// An edit is named from this gain on, at the middle of its range.
pub(super) const LEAST_GAIN: f64 = 0.02;
/// A loop is hot if it takes this share of the waves' time.
const HOT_LOOP_SHARE: f64 = 0.1;
/// Waits for loads matter from this share of the waves' time on.
const LOAD_WAIT_SHARE: f64 = 0.2;
/// The code hides little of a latency if it covers no more than this part.
const LITTLE_COVER: f64 = 0.5;

pub(in crate::explain) struct Facts<'a> {
    /// Everything but the findings.
    pub kernel: &'a KernelExplanation,
    pub table: &'a Table<'a>,
    pub cold: &'a BTreeMap<usize, ColdSums>,
    pub fitted: Option<&'a Fitted<'a>>,
    pub moved_up: OnceCell<Option<Tried>>,
}

/// An edit that the model expects something of.
#[derive(Clone, Debug)]
pub(in crate::explain) struct Tried {
    pub proposal: Proposal,
    pub gain: Gain,
}

impl Tried {
    pub(super) fn if_worth(proposal: Proposal, gain: Gain) -> Option<Tried> {
        (gain.middle() >= LEAST_GAIN).then_some(Tried { proposal, gain })
    }

    pub(super) fn by_gain(one: &Tried, other: &Tried) -> Ordering {
        one.gain.middle().total_cmp(&other.gain.middle())
    }
}

/// The waits for some operations. The means are weighted by the cycles charged.
pub(super) struct LoadWaits {
    pub costs: Costs,
    pub cover_cycles: f64,
    pub latency_cycles: f64,
    /// The load that is charged most.
    pub costliest: Site,
}

impl LoadWaits {
    pub(super) fn figures(&self) -> [(&'static str, f64); 2] {
        [("mean_cover_cycles", self.cover_cycles), ("mean_latency_cycles", self.latency_cycles)]
    }

    pub(super) fn have_little_cover(&self) -> bool {
        self.cover_cycles <= LITTLE_COVER * self.latency_cycles
    }
}

pub(super) fn has_little_cover(operation: &WaitedFor) -> bool {
    operation.mean_cover_cycles <= LITTLE_COVER * operation.mean_latency_bound_cycles
}

impl Facts<'_> {
    pub(super) fn target(&self) -> &'static Target {
        self.table.program.code.target
    }

    pub(super) fn share(&self, time: Time) -> f64 {
        self.kernel.share(time.cycles)
    }

    /// `31% of wave time`.
    pub(super) fn of_wave_time(&self, costs: &Costs) -> String {
        format!("{} of wave time", percent(self.share(costs.total())))
    }

    /// `costs`, if they take at least `share` of the waves' time.
    pub(super) fn at_least(
        &self,
        share: f64,
        costs: impl Iterator<Item = (usize, Time)>,
    ) -> Option<Costs> {
        Some(costs.collect::<Costs>()).filter(|costs| self.share(costs.total()) >= share)
    }

    /// The share of the time that can be saved before an arithmetic pipe is always busy.
    pub(super) fn headroom(&self) -> f64 {
        1.0 - self.kernel.pipes.map_or(0.0, |pipes| pipes.busiest())
    }

    /// The occupancy, if the trace holds one launch and all of it.
    pub(super) fn single_launch(&self) -> Option<Achieved> {
        let achieved = self.kernel.occupancy.achieved.filter(|achieved| achieved.launches <= 1);
        achieved.filter(|_| !self.kernel.has(CaveatKind::LostData))
    }

    pub(super) fn is_in_hot_loop(&self, row: usize) -> bool {
        let around = self.table.loop_of(row).and_then(|number| self.kernel.numbered_loop(number));
        around.is_some_and(|around| self.kernel.share(around.cycles) >= HOT_LOOP_SHARE)
    }

    pub(super) fn accesses(&self) -> impl Iterator<Item = (usize, Access, &Slot)> {
        self.table.rows().filter_map(|(row, role, slot)| match role {
            Role::Access(access) => Some((row, access, slot)),
            _ => None,
        })
    }

    /// Every operation of every wait, with the time charged to it.
    pub(super) fn charges(&self) -> impl Iterator<Item = (&Wait, &WaitedFor, Time)> {
        self.kernel.waits.iter().flat_map(|wait| {
            let whole = self.table.slot(wait.site.row.index()).own();
            wait.operations.iter().map(move |each| (wait, each, whole.portion(each.charged_cycles)))
        })
    }

    /// What the accesses that `wanted` picks cost: their own time, and the waits charged to them.
    pub(super) fn cost_of_accesses(
        &self,
        wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (usize, Time)> {
        let own = self.accesses().map(|(row, _, slot)| (row, slot.own()));
        let waited = self.charges().map(|(_, operation, time)| (operation.site.row.index(), time));
        own.chain(waited).filter(move |(row, _)| wanted(*row))
    }

    /// Whether a wait lasts until the counter of `operation` is 0.
    pub(super) fn drains(&self, wait: &Wait, operation: &WaitedFor) -> bool {
        let role = self.table.program.ops[wait.site.row.index()].role;
        matches!(role, Role::Wait(limits) if limits.drains(operation.counter))
    }

    /// The waits for vector loads, if they matter.
    pub(super) fn load_waits(&self) -> Option<LoadWaits> {
        self.waits_for(LOAD_WAIT_SHARE, |operation, _| operation.kind == AccessKind::Load)
    }

    /// The waits charged to the operations that `wanted` picks, if they take `least_share`.
    pub(super) fn waits_for(
        &self,
        least_share: f64,
        wanted: impl Fn(&WaitedFor, Time) -> bool,
    ) -> Option<LoadWaits> {
        let loads = || self.charges().filter(|(_, operation, time)| wanted(operation, *time));
        let by_wait = loads().map(|(wait, _, time)| (wait.site.row.index(), time));
        let costs = self.at_least(least_share, by_wait)?;
        let mean = |figure: fn(&WaitedFor) -> f64| {
            let weighted = loads().map(|(_, load, time)| figure(load) * time.cycles as f64);
            weighted.sum::<f64>() / costs.total().cycles as f64
        };
        Some(LoadWaits {
            cover_cycles: mean(|load| load.mean_cover_cycles),
            latency_cycles: mean(|load| load.mean_latency_bound_cycles),
            costliest: loads().max_by_key(|(_, _, time)| time.cycles)?.1.site.clone(),
            costs,
        })
    }

    /// The time of the activities that `wanted` picks among `parts`.
    pub(super) fn time_in(parts: &[Part], wanted: impl Fn(Activity) -> bool) -> Time {
        let time = |part: &Part| Time {
            cycles: part.cycles,
            exposed: part.exposed_cycles.unwrap_or(part.cycles),
        };
        parts.iter().filter(|part| wanted(part.activity)).map(time).sum()
    }

    /// The waits for memory of any kind that more waves could hide. They cannot where the memory
    /// pipe is what is short.
    pub(super) fn waits_that_waves_would_hide(&self) -> Option<Time> {
        let is_bound_by_bandwidth =
            self.load_waits().is_some_and(|loads| !loads.have_little_cover());
        let waits = Facts::time_in(&self.kernel.parts, |each| matches!(each, Activity::Wait(_)));
        let stalls = Facts::time_in(&self.kernel.parts, |each| {
            matches!(each, Activity::MemoryStall | Activity::LdsStall)
        });
        let matters = self.kernel.share(waits.exposed) >= LOAD_WAIT_SHARE;
        (matters && waits.cycles > stalls.cycles && !is_bound_by_bandwidth).then_some(waits)
    }

    pub(super) fn cache_misses(&self, cause: &'static str) -> Option<Suspicion> {
        Some(Suspicion { cause, counters: &self.target().counter_names.value.cache })
    }
}

/// `global_load_dword at 0x1a40`.
pub(super) fn named(site: &Site) -> String {
    format!("{} at {:#x}", wavelens_machine::text::mnemonic(&site.instruction), site.address)
}
