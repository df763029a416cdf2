//! A kernel's cycles row by row, from which the other results are put together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use wavelens_machine::Descriptor;

use super::code::Role;
use super::pass::{KernelSums, SlotSums};
use super::program::Program;
use super::{ratio, scaled};
use crate::{Cost, KernelProfile, RowId, Source};

/// An instruction of the program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Its place in the dispatch's listing.
    pub row: RowId,
    /// The id of its code object.
    pub code_object: u64,
    /// Its address there.
    pub address: u64,
    /// Its disassembly.
    pub instruction: Arc<str>,
    /// Its place in the source.
    pub source: Source,
    /// The number of the innermost loop around it.
    #[serde(rename = "loop")]
    pub in_loop: Option<u32>,
}

/// An instruction, and the cycles that it is held to account for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blame {
    /// The instruction.
    #[serde(flatten)]
    pub site: Site,
    /// The cycles.
    pub cycles: u64,
}

/// What one instruction cost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RowFigures {
    /// The instruction.
    #[serde(flatten)]
    pub site: Site,
    /// Its executions.
    pub hits: u64,
    /// Its part of the waves' lives, with the gap before it. No cycle counts in two rows.
    pub cycles: u64,
    /// The profile's latency and idle cycles, less those in which its SIMD did other work.
    pub exposed_cycles: Option<u64>,
}

/// Cycles, and how many of them nothing hid. Where that is unknown, all count as exposed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Time {
    pub cycles: u64,
    pub exposed: u64,
}

impl Time {
    pub(super) fn scaled(self, factor: f64) -> Time {
        Time { cycles: scaled(self.cycles, factor), exposed: scaled(self.exposed, factor) }
    }

    /// So many of its cycles, which are taken to be as exposed as the others.
    pub(super) fn portion(self, cycles: u64) -> Time {
        Time { cycles, exposed: scaled(cycles, ratio(self.exposed, self.cycles)) }
    }
}

impl std::ops::Add for Time {
    type Output = Time;

    fn add(self, other: Time) -> Time {
        let (cycles, exposed) =
            (self.cycles.saturating_add(other.cycles), self.exposed.saturating_add(other.exposed));
        Time { cycles, exposed }
    }
}

impl std::iter::Sum for Time {
    fn sum<I: Iterator<Item = Time>>(times: I) -> Time {
        times.fold(Time::default(), std::ops::Add::add)
    }
}

/// One row, or one category of unmatched instructions.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub hits: u64,
    pub idle: Time,
    pub stall: Time,
    pub busy: Time,
    /// As in [`RowFigures`].
    pub exposed_cycles: u64,
}

impl Slot {
    /// `whole` holds the profile's idle, stall and busy cycles, which can overlap other rows'.
    fn new(sums: &SlotSums, whole: [u64; 3]) -> Slot {
        let exposed = [0, 1, 2].map(|part| whole[part].saturating_sub(sums.hidden[part]));
        let [idle, stall, busy] = [0, 1, 2].map(|part| {
            Time { cycles: whole[part], exposed: exposed[part] }.portion(sums.cycles[part])
        });
        let exposed_cycles = exposed.into_iter().fold(0, u64::saturating_add);
        Slot { hits: sums.hits, idle, stall, busy, exposed_cycles }
    }

    /// From its attempt to its end.
    pub(super) fn own(&self) -> Time {
        self.stall + self.busy
    }

    pub(super) fn all(&self) -> Time {
        self.idle + self.own()
    }
}

#[derive(Debug)]
pub(super) struct Table<'a> {
    pub program: &'a Program<'a>,
    /// The slots that were hit.
    pub slots: BTreeMap<usize, Slot>,
    /// The number of each loop of the program that the kernel repeated.
    pub loop_numbers: BTreeMap<usize, u32>,
    /// False for totals, which do not tell what ran at the same time.
    pub has_waves: bool,
}

fn windows(cost: &Cost) -> [u64; 3] {
    [cost.idle, cost.stall, cost.latency.saturating_sub(cost.stall)]
}

impl<'a> Table<'a> {
    pub(super) fn new(program: &'a Program<'a>, kernel: &KernelProfile, sums: &KernelSums) -> Self {
        let has_waves = !sums.slots.is_empty();
        let of_row = |(row, cost): &(RowId, Cost)| {
            let totals = SlotSums { hits: cost.hits, cycles: windows(cost), ..SlotSums::NEW };
            let own = if has_waves { sums.slots.get(&row.index())? } else { &totals };
            // The profile also has the waves that were left out.
            let whole = if own.hits < cost.hits { own.cycles } else { windows(cost) };
            Some((row.index(), Slot::new(own, whole)))
        };
        let unmatched = sums.slots.range(program.unmatched_slots());
        let unmatched = unmatched.map(|(slot, sums)| (*slot, Slot::new(sums, sums.cycles)));
        let slots = kernel.rows.iter().filter_map(of_row).chain(unmatched).collect();
        let mut table = Table { program, slots, loop_numbers: BTreeMap::new(), has_waves };
        if has_waves && *program.code.target.barrier_wait_follows {
            table.expose_barriers(kernel);
        }
        table
    }

    /// The wait of such a barrier is as exposed as the row that the profile counts it in.
    fn expose_barriers(&mut self, kernel: &KernelProfile) {
        for [(row, _), (next, cost)] in kernel.rows.array_windows() {
            if self.program.ops[row.index()].role == Role::Barrier {
                let cycles = cost.latency.saturating_add(cost.idle);
                let next = Time { cycles, exposed: self.slot(next.index()).exposed_cycles };
                self.slots
                    .entry(row.index())
                    .and_modify(|slot| slot.busy = next.portion(slot.busy.cycles));
            }
        }
    }

    pub(super) fn slot(&self, slot: usize) -> Slot {
        self.slots.get(&slot).copied().unwrap_or_default()
    }

    /// The rows that were hit, with their roles.
    pub(super) fn rows(&self) -> impl Iterator<Item = (usize, Role, &Slot)> {
        let rows = self.slots.range(..self.program.code.len());
        rows.map(|(row, slot)| (*row, self.program.ops[*row].role, slot))
    }

    pub(super) fn instruction(&self, row: usize) -> &'a Descriptor {
        &self.program.code.machine[row]
    }

    pub(super) fn loop_number(&self, nest: usize) -> Option<u32> {
        self.loop_numbers.get(&nest).copied()
    }

    pub(super) fn loop_of(&self, row: usize) -> Option<u32> {
        let loops = &self.program.loops;
        loops.outwards(loops.nest_of(row)).find_map(|nest| self.loop_number(nest))
    }

    pub(super) fn site(&self, row: usize) -> Site {
        let code = &self.program.code.listing.rows()[row];
        Site {
            row: RowId::new(row),
            code_object: code.pc.code_object,
            address: code.pc.address,
            instruction: code.text.clone(),
            source: code.source.clone(),
            in_loop: self.loop_of(row),
        }
    }

    /// The `count` costliest of some slots that are rows, costliest first.
    pub(super) fn blame(
        &self,
        costs: impl Iterator<Item = (usize, u64)>,
        count: usize,
    ) -> Vec<Blame> {
        let rows = self.program.code.len();
        let mut costs: Vec<_> = costs.filter(|(row, cycles)| *row < rows && *cycles > 0).collect();
        costs.sort_by_key(|(_, cycles)| Reverse(*cycles));
        let blame = |(row, cycles)| Blame { site: self.site(row), cycles };
        costs.into_iter().take(count).map(blame).collect()
    }

    /// `exposed`, if the capture tells.
    pub(super) fn known(&self, exposed: u64) -> Option<u64> {
        self.has_waves.then_some(exposed)
    }

    pub(super) fn figures(&self) -> Vec<RowFigures> {
        let figures = |(row, _, slot): (usize, Role, &Slot)| RowFigures {
            site: self.site(row),
            hits: slot.hits,
            cycles: slot.all().cycles,
            exposed_cycles: self.known(slot.exposed_cycles),
        };
        self.rows().map(figures).collect()
    }
}
