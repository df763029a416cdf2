//! Follows an instruction's inputs back to the load or the argument that they come from.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;
use wavelens_machine::{Register, RegisterSet, Unit};

use super::rows::Table;

/// Each step walks the control flow, so a search is bounded.
const MOST_SEARCHED: usize = 256;

/// Where a chain of values starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChainOrigin {
    /// A load from memory or from LDS.
    Load,
    /// A scalar load through a pointer that the wave started with.
    KernelArgument,
    /// A register that the wave started with, such as its lane's or its workgroup's number.
    Launch,
    /// Constants alone.
    Constant,
    /// It lies too far back.
    Unknown,
}

pub(super) struct Chain {
    /// From the instruction's producer back to the origin.
    pub rows: Vec<usize>,
    pub origin: ChainOrigin,
}

/// The producers of what `row` reads. Where it ran, those that did not are left out.
pub(super) fn producers(
    table: &Table<'_>,
    row: usize,
) -> (Vec<(Register, wavelens_machine::Reach)>, RegisterSet) {
    let (code, ran) = (&table.program.code.machine, |row| table.slots.contains_key(&row));
    let (mut all, mut from_entry) = (Vec::new(), RegisterSet::default());
    for register in code[row].reads.iter().copied().collect::<RegisterSet>().iter() {
        let sources = code.producers(row, register);
        let possible = sources.producers.into_iter().filter(|it| ran(it.index) || !ran(row));
        all.extend(possible.map(|reach| (register, reach)));
        if sources.from_entry && !register.is_exec() {
            from_entry.insert(register.into());
        }
    }
    (all, from_entry)
}

/// The shortest chain to a load. Failing that, to a register that the wave started with.
pub(super) fn back_from(table: &Table<'_>, start: usize) -> Chain {
    let (mut consumer_of, mut open) = (BTreeMap::new(), VecDeque::from([start]));
    let chain = |consumer_of: &BTreeMap<usize, usize>, last: usize, origin| {
        let rows = std::iter::successors(Some(last), |row| consumer_of.get(row).copied());
        let mut rows: Vec<_> = rows.take_while(|row| *row != start).collect();
        rows.reverse();
        Chain { rows, origin }
    };
    let (mut first_from_entry, mut searched) = (None, 0);
    while let Some(row) = open.pop_front().filter(|_| searched < MOST_SEARCHED) {
        searched += 1;
        let ((sources, from_entry), unit) = (producers(table, row), table.instruction(row).unit);
        let is_argument = unit == Unit::ScalarMemory && sources.is_empty();
        if is_argument
            || row != start && matches!(unit, Unit::VectorMemory | Unit::Lds | Unit::ScalarMemory)
        {
            let origin = if is_argument { ChainOrigin::KernelArgument } else { ChainOrigin::Load };
            return chain(&consumer_of, row, origin);
        }
        first_from_entry = first_from_entry.or((!from_entry.is_empty()).then_some(row));
        for (_, reach) in sources.into_iter().filter(|(register, _)| !register.is_exec()) {
            if reach.index != start && !consumer_of.contains_key(&reach.index) {
                consumer_of.insert(reach.index, row);
                open.push_back(reach.index);
            }
        }
    }
    match first_from_entry {
        Some(row) => chain(&consumer_of, row, ChainOrigin::Launch),
        None if searched < MOST_SEARCHED => chain(&consumer_of, start, ChainOrigin::Constant),
        None => chain(&consumer_of, start, ChainOrigin::Unknown),
    }
}
