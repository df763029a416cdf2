//! A path through code that has never run.
//!
//! Each loop makes the same number of trips, and any other branch takes the way with more work.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Action, Code, Unit};

/// What a branch is taken to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Way {
    /// It is taken.
    Taken,
    /// It is not.
    NotTaken,
    /// It guards nothing but a barrier, which half of the waves pass, so that the halves take turns.
    HalfPassBarrier,
}

/// A branch that does not just close or leave a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BranchChoice {
    /// The branch.
    pub row: usize,
    /// What it does.
    pub way: Way,
}

/// Finds paths through one function.
#[derive(Debug)]
pub struct LikelyPaths<'a> {
    code: &'a Code,
    first_block: usize,
    /// For each block of the function, the most work from it on, without going round again.
    work: Vec<f64>,
    choices: BTreeMap<usize, Way>,
}

/// An instruction counts this many times for each loop around it.
const LOOP_WEIGHT: f64 = 16.0;

impl<'a> LikelyPaths<'a> {
    /// For the function that has the instruction `entry`.
    pub fn new(code: &'a Code, entry: usize) -> LikelyPaths<'a> {
        let function = code.function_of(entry);
        let blocks = code.block_of(function.start)..code.block_of(function.end - 1) + 1;
        let first_block = blocks.start;
        let (mut work, mut is_seen) = (vec![0.0; blocks.len()], vec![false; blocks.len()]);
        let onwards = |block: usize| {
            let last = code.blocks()[block].instructions.end - 1;
            let next = code.successors(last).into_iter().flatten();
            next.filter(move |next| !code.is_back_edge(last, *next)).map(|next| code.block_of(next))
        };
        // Depth first, so that a block comes after all that follow it.
        let mut open: Vec<_> = blocks.rev().map(|block| (block, false)).collect();
        while let Some((block, is_due)) = open.pop() {
            if is_due {
                let own = &code.blocks()[block].instructions;
                let depth = code.loops_outwards(code.loop_of(own.start)).take(8).count();
                let after = onwards(block).map(|next| work[next - first_block]).fold(0.0, f64::max);
                work[block - first_block] =
                    own.len() as f64 * LOOP_WEIGHT.powi(depth as i32) + after;
            } else if !std::mem::replace(&mut is_seen[block - first_block], true) {
                open.push((block, true));
                open.extend(onwards(block).map(|next| (next, false)));
            }
        }
        LikelyPaths { code, first_block, work, choices: BTreeMap::new() }
    }

    /// The branches that paths so far have met, in order.
    pub fn choices(&self) -> impl Iterator<Item = BranchChoice> {
        self.choices.iter().map(|(row, way)| BranchChoice { row: *row, way: *way })
    }

    /// The rows from `start` to the end, or until `goes_on` refuses one or there are `most`.
    /// `is_late` picks the half of the waves that passes the first guarded barrier.
    pub fn path(
        &mut self,
        start: usize,
        trips: impl Fn(usize) -> u32,
        is_late: bool,
        goes_on: impl Fn(usize) -> bool,
        most: usize,
    ) -> Vec<u32> {
        let (code, mut rows, mut next) = (self.code, Vec::new(), Some(start));
        let (mut passes, mut passes_barrier) = (FxHashMap::<usize, u32>::default(), is_late);
        let mut previous = None;
        while let Some(row) = next.filter(|row| rows.len() < most && goes_on(*row)) {
            if let Some(number) = code.loop_of(row).filter(|n| code.loops()[*n].header == row) {
                let repeats = previous.is_some_and(|previous| code.is_in_loop(previous, number));
                let count = passes.entry(number).or_default();
                *count = if repeats { *count + 1 } else { 1 };
                // A loop with no way out, or with none on the likely way.
                if *count > trips(number) + 1 {
                    break;
                }
            }
            rows.push(row as u32);
            previous = Some(row);
            let is_done = |number| passes.get(&number).is_none_or(|count| *count >= trips(number));
            next = match code.successors(row) {
                [Some(on), Some(target)] => {
                    Some(self.choose(row, [on, target], is_done, &mut passes_barrier))
                }
                [on, target] => on.or(target),
            };
        }
        rows
    }

    fn choose(
        &mut self,
        row: usize,
        ways: [usize; 2],
        is_done: impl Fn(usize) -> bool,
        passes_barrier: &mut bool,
    ) -> usize {
        let code = self.code;
        if let Some(number) = code.loop_of(row) {
            let [stays, other_stays] = ways.map(|way| code.is_in_loop(way, number));
            if stays != other_stays {
                return ways[usize::from(stays == is_done(number))];
            }
            // On the last trip, the way that does not go round again may lead out.
            let [repeats, other_repeats] = ways.map(|way| code.is_back_edge(row, way));
            if repeats != other_repeats && is_done(number) {
                return ways[usize::from(repeats)];
            }
        } else if self.guards_barrier(ways) {
            self.choices.insert(row, Way::HalfPassBarrier);
            let passes = std::mem::replace(passes_barrier, !*passes_barrier);
            return ways[usize::from(!passes)];
        }
        let [on, taken] = ways.map(|way| match code.is_back_edge(row, way) {
            true => 0.0,
            false => self.work[code.block_of(way) - self.first_block],
        });
        self.choices.insert(row, if taken > on { Way::Taken } else { Way::NotTaken });
        ways[usize::from(taken > on)]
    }

    fn guards_barrier(&self, [on, target]: [usize; 2]) -> bool {
        let skipped = self.code.instructions().get(on..target).unwrap_or_default();
        skipped.iter().all(|one| one.unit == Unit::Internal)
            && skipped.iter().any(|one| one.action == Action::Barrier)
    }
}
