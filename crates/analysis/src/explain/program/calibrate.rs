//! Measures the matrix instructions whose opcodes are not known, in a pass of their own.

use std::collections::BTreeMap;

use crate::explain::code::Code;
use crate::{Dispatch, Fold, ListedWave};
use wavelens_machine::Unit;

/// The least gap shows long before this many issues on one engine.
const ISSUES_KEPT: usize = 1 << 20;
/// No matrix instruction is shorter or longer.
const SHORTEST_CYCLES: u64 = 8;
const LONGEST_CYCLES: u64 = 64;

struct Issues<'a> {
    code: &'a Code<'a>,
    /// SIMD, time and row.
    seen: Vec<(u8, i64, usize)>,
}

impl Fold for Issues<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        let issues = wave.steps().filter_map(|(instruction, row)| {
            let (row, time) = (row?.index(), instruction.time);
            let issue = time.saturating_add(instruction.stall().into());
            (self.code.machine[row].unit == Unit::Matrix).then_some((wave.place.simd, issue, row))
        });
        let room = ISSUES_KEPT - self.seen.len();
        self.seen.extend(issues.take(room));
    }
}

/// For each of `rows`, the least gap between an instruction of its name and the
/// next matrix instruction of the same SIMD.
pub(super) fn matrix_cycles(
    dispatch: &Dispatch,
    code: &Code<'_>,
    rows: &[usize],
) -> Vec<(usize, u16)> {
    if rows.is_empty() {
        return Vec::new();
    }
    let gaps_by_row = |Issues { mut seen, .. }| {
        seen.sort_unstable();
        let mut gaps = vec![u64::MAX; code.len()];
        for [(simd, time, row), (next_simd, next_time, _)] in seen.array_windows() {
            if simd == next_simd {
                gaps[*row] = gaps[*row].min(next_time.abs_diff(*time));
            }
        }
        rows.iter().map(|row| (*row, gaps[*row])).collect::<Vec<_>>()
    };
    let engines = dispatch.fold(|_| Issues { code, seen: Vec::new() }, gaps_by_row).value;
    let name = |row: usize| &code.machine[row].mnemonic;
    let mut least = BTreeMap::new();
    for (row, gap) in engines.into_iter().flatten() {
        let known = least.entry(name(row)).or_insert(LONGEST_CYCLES);
        *known = gap.clamp(SHORTEST_CYCLES, *known);
    }
    rows.iter().filter_map(|row| Some((*row, *least.get(name(*row))? as u16))).collect()
}
