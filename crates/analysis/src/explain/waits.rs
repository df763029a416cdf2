//! Each wait, with the operations that it waited for.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use wavelens_machine::Limits;

use super::code::Role;
use super::pass::{LinkKey, LinkSums};
use super::rows::{Slot, Table};
use super::{AccessKind, Counter, Site, ratio};

/// A wait instruction over all its executions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Wait {
    /// The instruction.
    #[serde(flatten)]
    pub site: Site,
    /// Its executions.
    pub hits: u64,
    /// Their cycles.
    pub cycles: u64,
    /// Those in which the SIMD did no other work.
    pub exposed_cycles: Option<u64>,
    /// Whether it names several counters.
    pub is_joint: bool,
    /// The cycles charged to each counter. The rest had nothing to wait for.
    pub cycles_by_counter: BTreeMap<Counter, u64>,
    /// The counter that was charged most.
    pub counter_that_mattered: Option<Counter>,
    /// Whether, for most cycles, several operations could have ended it.
    pub is_estimate: bool,
    /// The operations that it proved finished, the most charged first.
    pub operations: Vec<WaitedFor>,
}

/// An instruction whose operations a [`Wait`] proved finished.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WaitedFor {
    /// The instruction.
    #[serde(flatten)]
    pub site: Site,
    /// What it does.
    pub kind: AccessKind,
    /// The counter on which it was waited for.
    pub counter: Counter,
    /// How often.
    pub retired: u64,
    /// The cycles of the wait for which it was the last to finish, or taken to be.
    pub charged_cycles: u64,
    /// The time from its issue to the start of the wait: the latency that the code had hidden.
    pub mean_cover_cycles: f64,
    /// The time from its issue to the end of the wait, which its latency does not exceed.
    pub mean_latency_bound_cycles: f64,
    /// How often it alone can have ended a wait that blocked, which measures its latency.
    pub measured: u64,
    /// That latency. It leans towards slow accesses, since fast ones do not block.
    pub mean_measured_latency_cycles: Option<f64>,
}

pub(super) fn of(table: &Table<'_>, links: &[(LinkKey, LinkSums)]) -> Vec<Wait> {
    let mut by_wait = BTreeMap::<usize, Vec<_>>::new();
    links.iter().for_each(|link| by_wait.entry(link.0.0 as usize).or_default().push(link));
    let waits = table.rows().filter_map(|(row, role, slot)| match role {
        Role::Wait(limits) => {
            Some(wait(table, row, &limits, slot, &by_wait.remove(&row).unwrap_or_default()))
        }
        _ => None,
    });
    let mut waits: Vec<_> = waits.collect();
    waits.sort_by_key(|wait| Reverse(wait.cycles));
    waits
}

fn wait(
    table: &Table<'_>,
    row: usize,
    limits: &Limits,
    slot: &Slot,
    links: &[&(LinkKey, LinkSums)],
) -> Wait {
    let mut operations: Vec<_> = links.iter().filter_map(|link| waited_for(table, link)).collect();
    operations.sort_by_key(|each| (Reverse(each.charged_cycles), each.site.row, each.counter));
    let (time, is_joint) = (slot.own(), limits.each().count() > 1);
    let mut cycles_by_counter = BTreeMap::new();
    for operation in &operations {
        *cycles_by_counter.entry(operation.counter).or_default() += operation.charged_cycles;
    }
    if !table.has_waves && !is_joint {
        cycles_by_counter.extend(limits.each().map(|(counter, _)| (counter, time.cycles)));
    }
    let most = cycles_by_counter.iter().max_by_key(|(_, cycles)| **cycles);
    Wait {
        site: table.site(row),
        hits: slot.hits,
        cycles: time.cycles,
        exposed_cycles: table.known(time.exposed),
        is_joint,
        counter_that_mattered: most.map(|(counter, _)| *counter),
        is_estimate: 2 * links.iter().map(|link| link.1.estimated_cycles).sum::<u64>()
            > time.cycles,
        cycles_by_counter,
        operations,
    }
}

fn waited_for(
    table: &Table<'_>,
    ((_, row, counter), sums): &(LinkKey, LinkSums),
) -> Option<WaitedFor> {
    let Role::Access(access) = table.program.ops[*row as usize].role else { return None };
    Some(WaitedFor {
        site: table.site(*row as usize),
        kind: access.kind,
        counter: *counter,
        retired: sums.retired,
        charged_cycles: sums.charged_cycles,
        mean_cover_cycles: ratio(sums.cover_cycles, sums.retired),
        mean_latency_bound_cycles: ratio(sums.bound_cycles, sums.retired),
        measured: sums.measured,
        mean_measured_latency_cycles: (sums.measured > 0)
            .then(|| ratio(sums.measured_cycles, sums.measured)),
    })
}
