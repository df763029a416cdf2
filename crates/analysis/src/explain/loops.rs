//! The loops that a kernel repeated, and the time around the main one.

use std::collections::BTreeMap;

use serde::Serialize;

use super::cycles::{Charges, Ledger};
use super::isa::Role;
use super::pass::{NestSums, Nests};
use super::rows::Table;
use super::{Part, Pipes, Site, Spread, ratio};
use crate::Frame;

/// A loop of the control flow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Loop {
    /// Its number, from 1 in order of address.
    pub number: u32,
    /// The number of the loop around it.
    pub parent: Option<u32>,
    /// Whether it is the loop in whose own instructions the waves spent most time.
    pub is_main: bool,
    /// The instruction with which each iteration starts.
    pub head: Site,
    /// The lowest and the highest address of its instructions.
    pub addresses: [u64; 2],
    /// The source line of the branch that closes it.
    pub line: Option<Frame>,
    /// Its instructions that ran, those of inner loops included.
    pub instructions: u64,
    /// Their bytes.
    pub code_bytes: u64,
    /// How many of them are matrix instructions.
    pub matrix_instructions: u64,
    /// The passes through its head.
    pub iterations: u64,
    /// The iterations of each visit.
    pub trips: Option<Spread>,
    /// The cycles of an iteration, on average.
    pub mean_iteration_cycles: f64,
    /// The cycles of each iteration.
    pub iteration_cycles: Option<Spread>,
    /// The waves' time in it, inner loops and calls included.
    pub cycles: u64,
    /// The same without inner loops.
    pub own_cycles: u64,
    /// What the waves did in it, calls left out.
    pub parts: Vec<Part>,
    /// The use of the pipes by its instructions while a SIMD had a wave in it.
    /// `matrix` is the loop's matrix efficiency.
    pub pipes: Option<Pipes>,
}

/// The waves' time around the main loop. The parts add up to the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Phases {
    /// Before a wave first enters it.
    pub prologue_cycles: u64,
    /// In it.
    pub main_loop_cycles: u64,
    /// After a wave last leaves it.
    pub epilogue_cycles: u64,
    /// Between visits, and in waves that never enter it.
    pub other_cycles: u64,
}

/// Numbers the loops of the program that the kernel repeated.
pub(super) fn numbers(table: &Table<'_>, sums: &Nests, waves: u64) -> BTreeMap<usize, u32> {
    let (flow, heads) = (&table.program.code.flow, &table.program.heads);
    let hits = |nest: usize| heads[nest].map_or(0, |row| table.slot(row).hits);
    let repeats = |nest: &usize| match sums.get(nest) {
        Some(sums) => sums.iterations.count > sums.trips.count,
        None => hits(*nest) > flow.nests[*nest].parent.map_or(waves, hits),
    };
    let ran = table
        .rows()
        .filter_map(|(row, ..)| flow.nest_of[row].filter(|nest| heads[*nest] == Some(row)));
    let mut repeated: Vec<_> = ran.filter(repeats).collect();
    repeated.sort_by_key(|nest| (flow.nests[*nest].rows[0], *nest));
    repeated.into_iter().zip(1..).collect()
}

pub(super) fn of(table: &Table<'_>, sums: &Nests, charges: &Charges<'_>) -> Vec<Loop> {
    // An inner loop that never repeated is no loop of this kernel, so its time is its parent's own.
    let mut plain_cycles = BTreeMap::<_, u64>::new();
    for (nest, sums) in sums.iter().filter(|(nest, _)| table.loop_number(**nest).is_none()) {
        let parent = table.program.code.flow.nests[*nest].parent;
        *plain_cycles.entry(parent).or_default() += sums.iterations.sum;
    }
    let described = table.loop_numbers.keys().filter_map(|nest| {
        let plain_cycles = plain_cycles.get(&Some(*nest)).copied().unwrap_or(0);
        describe(table, *nest, sums.get(nest), plain_cycles, charges)
    });
    let mut loops: Vec<_> = described.collect();
    loops.sort_by_key(|each| each.number);
    let mut inner_cycles = BTreeMap::<_, u64>::new();
    loops.iter().for_each(|each| *inner_cycles.entry(each.parent).or_default() += each.cycles);
    for each in &mut loops {
        let inner = inner_cycles.get(&Some(each.number)).copied().unwrap_or(0);
        each.own_cycles = each.own_cycles.min(each.cycles.saturating_sub(inner));
    }
    if let Some(main) = loops.iter_mut().rev().max_by_key(|each| each.own_cycles) {
        main.is_main = true;
    }
    loops
}

fn describe(
    table: &Table<'_>,
    nest: usize,
    sums: Option<&NestSums>,
    plain_cycles: u64,
    charges: &Charges<'_>,
) -> Option<Loop> {
    let program = table.program;
    let (flow, code) = (&program.code.flow, program.code.listing.rows());
    let (rows, head) = (&flow.nests[nest].rows, program.heads[nest]?);
    let ran = || rows.iter().copied().filter(|row| table.slots.contains_key(row));
    let ledger = Ledger::of(table, charges, ran());
    let (iterations, cycles) = sums
        .map_or((table.slot(head).hits, ledger.total().cycles), |sums| {
            (sums.iterations.count, sums.iterations.sum)
        });
    let inner_cycles = sums.map_or(0, |sums| sums.inner_cycles.saturating_sub(plain_cycles));
    Some(Loop {
        number: table.loop_number(nest)?,
        parent: flow.outwards(Some(nest)).skip(1).find_map(|outer| table.loop_number(outer)),
        is_main: false,
        head: table.site(head),
        addresses: [rows.first()?, rows.last()?].map(|row| code[*row].pc.address),
        line: closing_line(table, nest),
        instructions: ran().count() as u64,
        code_bytes: ran().map(|row| u64::from(code[row].size_bytes)).sum(),
        matrix_instructions: ran().filter(|row| program.ops[*row].role == Role::Matrix).count()
            as u64,
        iterations,
        trips: sums.and_then(|sums| sums.trips.spread()),
        mean_iteration_cycles: ratio(cycles, iterations),
        iteration_cycles: sums.and_then(|sums| sums.iterations.spread()),
        cycles,
        own_cycles: cycles.saturating_sub(inner_cycles),
        parts: ledger.parts(table.has_waves),
        pipes: sums.and_then(|sums| Pipes::new(&sums.work, sums.simd_cycles, program.code.gfxip)),
    })
}

fn closing_line(table: &Table<'_>, nest: usize) -> Option<Frame> {
    let (flow, code) = (&table.program.code.flow, table.program.code.listing.rows());
    let branches =
        flow.nests[nest].rows.iter().rev().filter(|row| flow.successors[**row][1].is_some());
    branches
        .filter(|row| flow.nest_of[**row] == Some(nest))
        .find_map(|row| code[*row].source.line().cloned())
}

pub(super) fn phases(
    table: &Table<'_>,
    sums: &Nests,
    main: &Loop,
    wave_cycles: u64,
) -> Option<Phases> {
    let (nest, _) = table.loop_numbers.iter().find(|(_, number)| **number == main.number)?;
    let NestSums { before_cycles, after_cycles, .. } = *sums.get(nest)?;
    Some(Phases {
        prologue_cycles: before_cycles,
        main_loop_cycles: main.cycles,
        epilogue_cycles: after_cycles,
        other_cycles: wave_cycles.saturating_sub(before_cycles + main.cycles + after_cycles),
    })
}
