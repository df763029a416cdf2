//! The loops that a kernel repeated, and the time around the main one.

use std::collections::BTreeMap;

use serde::Serialize;

use super::code::Role;
use super::cycles::{Charges, Ledger};
use super::pass::{NestSums, Nests};
use super::rows::Table;
use super::{Part, Pipes, Site, Spread, ratio};
use crate::Frame;

/// A loop with a smaller share of the waves' time is never the main one.
const LEAST_MAIN_SHARE: f64 = 0.1;

/// A loop of the control flow, or the copies of one that was unrolled completely.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Loop {
    /// Its number, from 1 in order of address.
    pub number: u32,
    /// The number of the loop around it.
    pub parent: Option<u32>,
    /// Whether it is the loop in whose own instructions the waves spent most time, of those that
    /// take a tenth of it.
    pub is_main: bool,
    /// The instruction with which each iteration starts.
    pub head: Site,
    /// The lowest and the highest address of its instructions.
    pub addresses: [u64; 2],
    /// The source line of the branch that closes it.
    pub line: Option<Frame>,
    /// Its copies, if it has no branch. Each is then an iteration.
    pub unrolled: Option<Unrolled>,
    /// Its instructions that ran, those of inner loops included. Of copies, those of one.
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

/// A body that is repeated in straight code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unrolled {
    /// How often.
    pub copies: u64,
    /// The first and the last instruction of the middle copy.
    pub body: [Site; 2],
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

pub(super) fn of(
    table: &Table<'_>,
    sums: &Nests,
    charges: &Charges<'_>,
    wave_cycles: u64,
) -> Vec<Loop> {
    // An inner loop that never repeated is no loop of this kernel, so its time is its parent's own.
    let mut plain_cycles = BTreeMap::<_, u64>::new();
    for (nest, sums) in sums.iter().filter(|(nest, _)| table.loop_number(**nest).is_none()) {
        let parent = table.program.loops.parent(*nest);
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
    let large =
        loops.iter_mut().rev().filter(|each| ratio(each.cycles, wave_cycles) >= LEAST_MAIN_SHARE);
    if let Some(main) = large.max_by_key(|each| each.own_cycles) {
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
    let (tree, code) = (&program.loops, program.code.listing.rows());
    let (rows, head) = (tree.rows(&program.code, nest), program.heads[nest]?);
    let copies = tree.copies(nest).map_or(1, |copies| copies.count() as u64);
    let in_body = |rows: usize| ratio(rows as u64, copies).round() as u64;
    let ran = || rows.iter().copied().filter(|row| table.slots.contains_key(row));
    let ledger = Ledger::of(table, charges, ran());
    let (iterations, cycles) = sums
        .map_or((copies * table.slot(head).hits, ledger.total().cycles), |sums| {
            (sums.iterations.count, sums.iterations.sum)
        });
    let inner_cycles = sums.map_or(0, |sums| sums.inner_cycles.saturating_sub(plain_cycles));
    Some(Loop {
        number: table.loop_number(nest)?,
        parent: tree.outwards(Some(nest)).skip(1).find_map(|outer| table.loop_number(outer)),
        is_main: false,
        head: table.site(head),
        addresses: [rows.first()?, rows.last()?].map(|row| code[*row].pc.address),
        line: closing_line(table, nest, &rows),
        unrolled: tree.copies(nest).map(|copies| {
            let middle = copies.count() / 2;
            let body = [copies.edges[middle], copies.edges[middle + 1] - 1];
            Unrolled { copies: copies.count() as u64, body: body.map(|row| table.site(row)) }
        }),
        instructions: in_body(ran().count()),
        code_bytes: ran().map(|row| u64::from(code[row].size_bytes)).sum(),
        matrix_instructions: in_body(
            ran().filter(|row| program.ops[*row].role == Role::Matrix).count(),
        ),
        iterations,
        trips: sums.and_then(|sums| sums.trips.spread()),
        mean_iteration_cycles: ratio(cycles, iterations),
        iteration_cycles: sums.and_then(|sums| sums.iterations.spread()),
        cycles,
        own_cycles: cycles.saturating_sub(inner_cycles),
        parts: ledger.parts(table.has_waves),
        pipes: sums.and_then(|sums| Pipes::new(&sums.work, sums.simd_cycles, program.code.target)),
    })
}

fn closing_line(table: &Table<'_>, nest: usize, rows: &[usize]) -> Option<Frame> {
    let code = &table.program.code;
    let own = rows.iter().rev().filter(|row| code.machine.loop_of(**row) == Some(nest));
    let mut branches = own.filter(|row| code.machine.successors(**row)[1].is_some());
    branches.find_map(|row| code.listing.rows()[*row].source.line().cloned())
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
