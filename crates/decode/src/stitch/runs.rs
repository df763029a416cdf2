//! Straight runs of code: lines that follow each other with nothing to decide.

use super::fix_up::FixUp;
use super::node::Categories;
use super::program::NodeId;
use crate::{Category, Instruction, Pc};

pub(super) const NOWHERE: u32 = u32::MAX;
/// How many lines are compared between two checks of the bounds.
const STEP: usize = 8;
const NO_CATEGORY: u8 = u8::MAX;

/// What is only needed of a line where the trace differs from what was expected there.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// Empty at the line that ends a run.
    pub accepts: Categories,
    /// A line that has one expects nothing, so that it is not passed unseen.
    pub fix_up: Option<FixUp>,
    /// [`NOWHERE`] where the code ends.
    pub node: NodeId,
    /// At a branch that ends a run: where the runs go on when it is taken, and when it is not.
    /// [`NOWHERE`] until a wave has gone that way.
    pub onward: [u32; 2],
}

/// The lines of all runs, a column for each fact.
#[derive(Default)]
pub(super) struct Runs {
    pub pcs: Vec<Pc>,
    /// The category that matched last.
    expected: Vec<u8>,
    pub stops: Vec<Stop>,
    /// What matched instructions still need, each by the length of the slice from it on.
    pub fix_ups: Vec<(usize, FixUp)>,
}

impl Runs {
    pub fn clear(&mut self) {
        self.pcs.clear();
        self.expected.clear();
        self.stops.clear();
        self.fix_ups.clear();
    }

    pub fn len(&self) -> u32 {
        self.stops.len() as u32
    }

    #[inline]
    pub fn push(&mut self, node: NodeId, pc: Pc, accepts: Categories, fix_up: Option<FixUp>) {
        self.pcs.push(pc);
        self.expected.push(accepts.first().filter(|_| fix_up.is_none()).unwrap_or(NO_CATEGORY));
        self.stops.push(Stop { accepts, fix_up, node, onward: [NOWHERE; 2] });
    }

    /// Ends a run at a line that matches nothing.
    pub fn end(&mut self, node: NodeId, pc: Pc) {
        self.push(node, pc, Categories::NONE, None);
    }

    /// Gives `instructions` their addresses from the line `at` on, across the branches whose ways
    /// are linked. Returns how many matched, and the line at which that ended.
    #[inline(never)]
    pub fn match_from(
        &mut self,
        mut at: usize,
        instructions: &mut [Instruction],
    ) -> (usize, usize) {
        let Runs { pcs, expected, stops, fix_ups } = self;
        let (pcs, expected, stops) = (&pcs[..], &mut expected[..], &stops[..]);
        assert!(at < expected.len() && expected.last() == Some(&NO_CATEGORY));
        let (total, mut rest) = (instructions.len(), instructions);
        loop {
            // SAFETY: the columns are equally long. Links lead to lines, and no instruction matches
            // the last one.
            let (pcs, stop) = unsafe {
                let count =
                    match_expected(expected.get_unchecked(at..), pcs.get_unchecked(at..), rest);
                (at, rest) = (at + count, rest.get_unchecked_mut(count..));
                (pcs.get_unchecked(at), stops.get_unchecked(at))
            };
            let Some((instruction, later)) = rest.split_first_mut() else { return (total, at) };
            let category = instruction.category_number();
            match way_of(instruction).map(|way| stop.onward[way]) {
                Some(onward) if onward != NOWHERE => at = onward as usize,
                _ if stop.accepts.contains(category) => {
                    match stop.fix_up {
                        Some(fix_up) => fix_ups.push((later.len() + 1, fix_up)),
                        None => expected[at] = category,
                    }
                    at += 1;
                }
                _ => return (total - later.len() - 1, at),
            }
            (instruction.pc, rest) = (*pcs, later);
        }
    }
}

/// 0 for a branch that was taken, and 1 for one that was not.
#[inline(always)]
pub(super) fn way_of(instruction: &Instruction) -> Option<usize> {
    const { assert!(Category::Jump as u8 + 1 == Category::Next as u8) };
    let way = usize::from(instruction.category_number()).wrapping_sub(Category::Jump as usize);
    (way < 2).then_some(way)
}

/// Returns how many instructions in a row have the expected category, and so got an address.
///
/// # Safety
/// `expected` ends in [`NO_CATEGORY`], and `pcs` is as long.
#[inline(always)]
unsafe fn match_expected(expected: &[u8], pcs: &[Pc], instructions: &mut [Instruction]) -> usize {
    let count = instructions.len();
    let mut matches = |index: usize| {
        // SAFETY: `index` is below `count`, and all the lines before it have matched.
        unsafe {
            let instruction = instructions.get_unchecked_mut(index);
            let is_expected = *expected.get_unchecked(index) == instruction.category_number();
            if is_expected {
                instruction.pc = *pcs.get_unchecked(index);
            }
            is_expected
        }
    };
    let mut done = 0;
    while done + STEP <= count {
        for index in done..done + STEP {
            if !matches(index) {
                return index;
            }
        }
        done += STEP;
    }
    (done..count).find(|&index| !matches(index)).unwrap_or(count)
}
