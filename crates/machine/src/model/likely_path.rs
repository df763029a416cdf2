//! A path through code that has never run.
//!
//! Each loop makes the trips that it is given. Any other branch takes the way that it mostly took,
//! where the instructions' counts are known, and else the way with more work.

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

/// Finds paths through code.
#[derive(Debug)]
pub struct LikelyPaths<'a> {
    /// How often each instruction ran; empty where that is not known.
    pub hits: &'a [u64],
    /// Calls, in order, each with the instruction that it leads to. Any other returns at once.
    pub calls: &'a [(usize, usize)],
    code: &'a Code,
    /// For each block, the most work from it on, without going round again.
    work: Vec<f64>,
    /// For each loop that has exits, the most work after any of them.
    work_after: FxHashMap<usize, f64>,
    choices: BTreeMap<usize, Way>,
}

/// An instruction counts this many times for each loop around it.
const LOOP_WEIGHT: f64 = 16.0;
const DEEPEST_CALLS: usize = 32;

impl<'a> LikelyPaths<'a> {
    /// With no counts and no calls.
    pub fn new(code: &'a Code) -> LikelyPaths<'a> {
        let blocks = code.blocks();
        let (mut work, mut is_seen) = (vec![0.0; blocks.len()], vec![false; blocks.len()]);
        let onwards = |block: usize| {
            let last = blocks[block].instructions.end - 1;
            let next = code.successors(last).into_iter().flatten();
            next.filter(move |next| !code.is_back_edge(last, *next)).map(|next| code.block_of(next))
        };
        // Depth first, so that a block comes after all that follow it.
        let mut open: Vec<_> = (0..blocks.len()).rev().map(|block| (block, false)).collect();
        while let Some((block, is_due)) = open.pop() {
            if is_due {
                let own = &blocks[block].instructions;
                let depth = code.loops_outwards(code.loop_of(own.start)).take(8).count();
                let after = onwards(block).map(|next| work[next]).fold(0.0, f64::max);
                work[block] = own.len() as f64 * LOOP_WEIGHT.powi(depth as i32) + after;
            } else if !std::mem::replace(&mut is_seen[block], true) {
                open.push((block, true));
                open.extend(onwards(block).map(|next| (next, false)));
            }
        }
        let mut work_after = FxHashMap::<usize, f64>::default();
        for block in blocks {
            let Some(number) = code.loop_of(block.instructions.start) else { continue };
            let next = code.successors(block.instructions.end - 1).into_iter().flatten();
            for next in next.filter(|next| !code.is_in_loop(*next, number)) {
                let most = work_after.entry(number).or_default();
                *most = most.max(work[code.block_of(next)]);
            }
        }
        LikelyPaths { hits: &[], calls: &[], code, work, work_after, choices: BTreeMap::new() }
    }

    /// The branches that paths so far have met, in order.
    pub fn choices(&self) -> impl Iterator<Item = BranchChoice> {
        self.choices.iter().map(|(row, way)| BranchChoice { row: *row, way: *way })
    }

    /// The rows from `start` to the end, or until `goes_on` refuses one or there are `most`.
    /// `is_late` picks the half of the waves that passes the first guarded barrier. `trips` are
    /// those of a loop's first visit, and of its later ones.
    pub fn path(
        &mut self,
        start: usize,
        trips: impl Fn(usize) -> [u32; 2],
        is_late: bool,
        goes_on: impl Fn(usize) -> bool,
        most: usize,
    ) -> Vec<u32> {
        let (code, mut rows, mut next) = (self.code, Vec::new(), Some(start));
        // For each loop, the trips that its visit has yet to start.
        let (mut left, mut passes_barrier) = (FxHashMap::<usize, i64>::default(), is_late);
        let (mut previous, mut callers) = (None, Vec::new());
        while let Some(row) = next.filter(|_| rows.len() < most) {
            if callers.is_empty() && !goes_on(row) {
                break;
            }
            let is_entered =
                |number: &usize| previous.is_none_or(|it| !code.is_in_loop(it, *number));
            for number in code.loops_outwards(code.loop_of(row)).take_while(is_entered) {
                let trips = trips(number)[usize::from(left.contains_key(&number))];
                left.insert(number, i64::from(trips) - 1);
            }
            if previous.is_some_and(|previous| code.is_back_edge(previous, row))
                && let Some(number) = code.loop_of(row)
                && let Some(left) = left.get_mut(&number)
            {
                *left -= 1;
                // A loop with no way out, or with none on the likely way.
                if *left < -i64::from(self.work_after.contains_key(&number)) {
                    break;
                }
            }
            rows.push(row as u32);
            if code[row].action == Action::Call
                && let Ok(call) = self.calls.binary_search_by_key(&row, |call| call.0)
                && callers.len() < DEEPEST_CALLS
                && !callers.contains(&row)
            {
                callers.push(row);
                (previous, next) = (None, Some(self.calls[call].1));
                continue;
            }
            let returns_to = callers.pop_if(|_| code[row].action == Action::Return);
            let row = returns_to.unwrap_or(row);
            previous = Some(row);
            next = match code.successors(row) {
                [Some(on), Some(target)] => {
                    let left = code.loop_of(row).map_or(0, |number| left[&number]);
                    Some(self.choose(row, [on, target], left, &mut passes_barrier))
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
        trips_left: i64,
        passes_barrier: &mut bool,
    ) -> usize {
        let code = self.code;
        if let Some(number) = code.loop_of(row) {
            let [stays, other_stays] = ways.map(|way| code.is_in_loop(way, number));
            if stays != other_stays {
                // The last trip passes an early way out by, if another leads to more.
                let after = self.work[code.block_of(ways[usize::from(stays)])];
                let is_best = self.work_after.get(&number).is_none_or(|most| after >= *most);
                let is_last = code.is_back_edge(row, ways[usize::from(!stays)]);
                let leaves = trips_left < 0 || trips_left == 0 && (is_best || is_last);
                return ways[usize::from(stays == leaves)];
            }
            // On the last trip, the way that does not go round again may lead out.
            let [repeats, other_repeats] = ways.map(|way| code.is_back_edge(row, way));
            if repeats != other_repeats && trips_left <= 0 {
                return ways[usize::from(repeats)];
            }
        } else if self.guards_barrier(ways) {
            self.choices.insert(row, Way::HalfPassBarrier);
            let passes = std::mem::replace(passes_barrier, !*passes_barrier);
            return ways[usize::from(!passes)];
        }
        let [on, taken] = ways.map(|way| match code.is_back_edge(row, way) {
            true => 0.0,
            false => self.work[code.block_of(way)],
        });
        let is_taken = self.was_mostly_taken(row, ways).unwrap_or(taken > on);
        self.choices.insert(row, if is_taken { Way::Taken } else { Way::NotTaken });
        ways[usize::from(is_taken)]
    }

    /// The counts tell where one of the ways can be reached by this branch alone.
    fn was_mostly_taken(&self, row: usize, ways: [usize; 2]) -> Option<bool> {
        let (code, all) = (self.code, *self.hits.get(row).filter(|hits| **hits > 0)?);
        let is_own = |way: &usize| code.blocks()[code.block_of(*way)].predecessors.len() == 1;
        let own = ways.iter().position(is_own)?;
        // Traces leave silent instructions out.
        let hits = code.blocks()[code.block_of(ways[own])].instructions.clone();
        let hits =
            hits.filter_map(|row| self.hits.get(row)).min_by_key(|hits| (**hits == 0, **hits))?;
        Some(if own == 0 { *hits < all.div_ceil(2) } else { *hits > all / 2 })
    }

    fn guards_barrier(&self, [on, target]: [usize; 2]) -> bool {
        let skipped = self.code.instructions().get(on..target).unwrap_or_default();
        skipped.iter().all(|one| one.unit == Unit::Internal)
            && skipped.iter().any(|one| one.action == Action::Barrier)
    }
}
