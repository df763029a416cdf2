//! The sums of every row, for all kernels of an engine in one table.
//!
//! A table for each kernel would grow with the kernels times the listing. Nearly every row belongs
//! to one kernel, so only the few that several ran are exchanged when the kernel changes.

use std::collections::BTreeMap;
use std::mem::{replace, swap};

use super::add_each;
use crate::KernelProfile;
use crate::explain::program::Program;

/// One row, or one category of unmatched instructions.
#[derive(Clone, Copy, Debug)]
pub(in crate::explain) struct SlotSums {
    pub hits: u64,
    /// Idle, stall and busy cycles, cut so that no cycle of a wave counts twice.
    pub cycles: [u64; 3],
    /// The hidden cycles of the same three windows, uncut.
    pub hidden: [u64; 3],
    /// The earliest attempt so far on this engine.
    pub first_attempt: i64,
}

impl SlotSums {
    pub(in crate::explain) const NEW: SlotSums =
        SlotSums { hits: 0, cycles: [0; 3], hidden: [0; 3], first_attempt: i64::MAX };

    pub(super) fn merge(&mut self, other: &SlotSums) {
        self.hits += other.hits;
        add_each(&mut self.cycles, &other.cycles);
        add_each(&mut self.hidden, &other.hidden);
    }
}

/// For each kernel, those of its slots that other kernels may hit too.
pub(super) fn shared(program: &Program<'_>, kernels: &[KernelProfile]) -> Vec<Vec<usize>> {
    let mut users = vec![0u8; program.ops.len()];
    for (row, _) in kernels.iter().flat_map(|kernel| &kernel.rows) {
        users[row.index()] = users[row.index()].saturating_add(1);
    }
    let of_kernel = |kernel: &KernelProfile| {
        let rows = kernel.rows.iter().map(|(row, _)| row.index());
        rows.filter(|row| users[*row] > 1).chain(program.unmatched_slots()).collect()
    };
    kernels.iter().map(of_kernel).collect()
}

#[derive(Debug)]
pub(super) struct Slots<'a> {
    /// By slot.
    table: Vec<SlotSums>,
    shared: &'a [Vec<usize>],
    /// For each kernel but the current one, the sums of its shared slots.
    put_aside: Vec<Vec<SlotSums>>,
    current: Option<usize>,
}

impl<'a> Slots<'a> {
    pub(super) fn new(program: &Program<'_>, shared: &'a [Vec<usize>]) -> Slots<'a> {
        let (table, put_aside) =
            (vec![SlotSums::NEW; program.ops.len()], vec![Vec::new(); shared.len()]);
        Slots { table, shared, put_aside, current: None }
    }

    /// The table, with the sums of `kernel` in all of its slots.
    pub(super) fn of(&mut self, kernel: usize) -> &mut [SlotSums] {
        let previous = self.current.replace(kernel);
        if previous != Some(kernel) {
            previous.into_iter().chain([kernel]).for_each(|kernel| self.exchange(kernel));
        }
        &mut self.table
    }

    fn exchange(&mut self, kernel: usize) {
        let (slots, aside) = (&self.shared[kernel], &mut self.put_aside[kernel]);
        aside.resize(slots.len(), SlotSums::NEW);
        slots.iter().zip(aside).for_each(|(slot, aside)| swap(&mut self.table[*slot], aside));
    }

    /// Takes the slots that a kernel hit.
    pub(super) fn take(
        &mut self,
        program: &Program<'_>,
        kernel: usize,
        profile: &KernelProfile,
    ) -> BTreeMap<usize, SlotSums> {
        let table = self.of(kernel);
        let own = profile.rows.iter().map(|(row, _)| row.index()).chain(program.unmatched_slots());
        let taken = own.map(|slot| (slot, replace(&mut table[slot], SlotSums::NEW)));
        taken.filter(|(_, sums)| sums.hits > 0).collect()
    }
}
