//! Which loops a kernel repeated, and their numbers.

use std::collections::{BTreeMap, BTreeSet};

use super::pass::Nests;
use super::paths;
use super::program::Program;
use super::rows::Table;
use crate::KernelProfile;

/// By nest.
type Numbers = BTreeMap<usize, u32>;

/// From the sums of the pass.
pub(super) fn of(table: &Table<'_>, sums: &Nests, waves: u64) -> Numbers {
    let (tree, heads) = (&table.program.loops, &table.program.heads);
    let hits = |nest: usize| heads[nest].map_or(0, |row| table.slot(row).hits);
    let repeats = |nest: &usize| match sums.get(nest) {
        Some(sums) => sums.iterations.count > sums.trips.count,
        None => {
            tree.copies(*nest).is_some() || hits(*nest) > tree.parent(*nest).map_or(waves, hits)
        }
    };
    let ran = entered(table.program, table.rows().map(|(row, ..)| row));
    in_order(table.program, ran.filter(repeats).collect())
}

/// The same without a pass, if every wave counts and the hits prove that each loop repeated.
pub(super) fn from_profile(program: &Program<'_>, kernel: &KernelProfile) -> Option<Numbers> {
    let (waves, machine) = (kernel.waves?, &program.code.machine);
    if kernel.unmatched.hits > 0 || paths::may_leave_early(kernel.whole_wave_instructions?) {
        return None;
    }
    // Whoever goes to a row hits it, or the next that leaves a token, or ends.
    let most_arrivals = |row: usize| {
        let next = kernel.rows.partition_point(|(hit, _)| hit.index() < row);
        waves + kernel.rows.get(next).map_or(0, |(_, cost)| cost.hits)
    };
    let branches =
        kernel.rows.iter().filter(|(row, _)| machine.successors(row.index())[1].is_some());
    let surely_repeated = branches.filter_map(|(row, cost)| {
        let (row, ways) = (row.index(), machine.successors(row.index()));
        let back = ways.into_iter().flatten().find(|to| machine.is_back_edge(row, *to))?;
        let onward = ways.into_iter().flatten().find(|to| *to != back);
        machine.loop_of(back).filter(|_| cost.hits > onward.map_or(waves, most_arrivals))
    });
    let repeated: BTreeSet<_> = surely_repeated.collect();
    let ran: Vec<_> = entered(program, kernel.rows.iter().map(|(row, _)| row.index())).collect();
    ran.iter().all(|nest| repeated.contains(nest)).then(|| in_order(program, ran))
}

/// The nests whose heads are among `rows`.
fn entered(
    program: &Program<'_>,
    rows: impl Iterator<Item = usize>,
) -> impl Iterator<Item = usize> {
    rows.filter_map(|row| {
        program.loops.nest_of(row).filter(|nest| program.heads[*nest] == Some(row))
    })
}

fn in_order(program: &Program<'_>, mut nests: Vec<usize>) -> Numbers {
    nests.sort_by_key(|nest| (program.loops.header_and_first(&program.code, *nest)[1], *nest));
    nests.into_iter().zip(1..).collect()
}
