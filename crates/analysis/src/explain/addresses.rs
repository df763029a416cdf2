//! Which narrow accesses are neighbours, by their `offset:` and the arithmetic that leads up to them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use wavelens_machine::values::{Terms, Values};
use wavelens_machine::{Action, Descriptor, Traits, Unit};

use super::rows::Table;

const SHORTEST_RUN: usize = 4;
/// Where the offsets are not known to be adjacent, it takes more to call them a run.
const SHORTEST_LOOSE_RUN: usize = 8;
const WIDEST_NARROW_BYTES: u16 = 4;

/// Narrow accesses of one kind, with no branch or barrier between them.
#[derive(Debug)]
pub(super) struct Run {
    pub rows: Vec<usize>,
    /// Whether each is known to lie just after another. If not, all that is known is that they have
    /// one base, and offsets that no load gave.
    pub is_adjacent: bool,
}

/// The narrow accesses since the last branch or barrier, by their mnemonic and more.
#[derive(Default)]
struct Groups<'a> {
    /// By the unknown part of the address: each one's constant part, and its row.
    by_address: BTreeMap<(&'a str, Terms), BTreeMap<i64, usize>>,
    /// Those of vector memory that gather nothing, by their scalar base.
    by_base: BTreeMap<(&'a str, Terms), Vec<usize>>,
}

/// The runs of plain loads or stores of at most 32 bits, among the rows that ran.
pub(super) fn narrow_runs(table: &Table<'_>) -> Vec<Run> {
    let (mut values, mut open, mut runs) = (Values::default(), Groups::default(), Vec::new());
    let code = &table.program.code;
    for (row, ..) in table.rows() {
        let one = table.instruction(row);
        let is_first = code.machine.blocks()[code.machine.block_of(row)].instructions.start == row;
        let starts_loop =
            code.machine.loop_of(row).is_some_and(|nest| code.machine.loops()[nest].header == row);
        if one.action == Action::Barrier || is_first {
            close(table, std::mem::take(&mut open), &mut runs);
        }
        // What a loop changes is not known in its later iterations.
        let innermost = code
            .machine
            .loop_of(row)
            .filter(|_| starts_loop)
            .map(|nest| &code.machine.loops()[nest]);
        match innermost.filter(|each| each.nested.len() == 1) {
            Some(each) => each.span.clone().for_each(|row| values.forget(&code.machine[row])),
            None if starts_loop => values.forget_all(),
            None => {}
        }

        if is_narrow(one) {
            let address = values.address(one);
            let same_base = open.by_address.entry((&one.mnemonic, address.terms)).or_default();
            let is_new = *same_base.entry(address.constant).or_insert(row) == row;
            if is_new && one.unit == Unit::VectorMemory && !values.is_loaded(one.address()) {
                let base = one.address().find(|part| !part.first.is_vector());
                let base = base.map(|base| values.get(base.first)).unwrap_or_default();
                open.by_base.entry((&one.mnemonic, base.terms)).or_default().push(row);
            }
        }
        values.execute(one, &code.listing.rows()[row].text);
    }
    close(table, open, &mut runs);
    runs
}

fn is_narrow(one: &Descriptor) -> bool {
    let is_plain =
        one.has(Traits::LOAD | Traits::STORE) && !one.has(Traits::INTO_LDS | Traits::SCRATCH);
    is_plain
        && one.unit != Unit::ScalarMemory
        && (1..=WIDEST_NARROW_BYTES).contains(&one.lane_bytes)
}

fn close(table: &Table<'_>, groups: Groups<'_>, runs: &mut Vec<Run>) {
    let first = runs.len();
    for accesses in groups.by_address.into_values() {
        let accesses: Vec<_> = accesses.into_iter().collect();
        let bytes = i64::from(table.instruction(accesses[0].1).lane_bytes);
        let adjacent = accesses.chunk_by(|one, next| next.0.wrapping_sub(one.0) == bytes);
        for run in adjacent.filter(|run| run.len() >= SHORTEST_RUN) {
            runs.push(Run { rows: run.iter().map(|access| access.1).collect(), is_adjacent: true });
        }
    }
    let taken: FxHashSet<_> = runs[first..].iter().flat_map(|run| run.rows.clone()).collect();
    for mut rows in groups.by_base.into_values() {
        rows.retain(|row| !taken.contains(row));
        runs.extend((rows.len() >= SHORTEST_LOOSE_RUN).then_some(Run { rows, is_adjacent: false }));
    }
}
