//! Straight runs of code: lines that follow each other with nothing to decide.

use super::node::Categories;
use super::program::NodeId;
use crate::{Instruction, Pc};

pub(super) const NOWHERE: u32 = u32::MAX;
/// How many lines are compared between two checks of the bounds.
const STEP: usize = 8;
const NO_CATEGORY: u8 = u8::MAX;

/// What is only needed of a line where the trace differs from what was expected there.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// Empty at the line that ends a run.
    pub accepts: Categories,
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
}

impl Runs {
    pub fn clear(&mut self) {
        self.pcs.clear();
        self.expected.clear();
        self.stops.clear();
    }

    pub fn len(&self) -> u32 {
        self.stops.len() as u32
    }

    #[inline]
    pub fn push(&mut self, node: NodeId, pc: Pc, accepts: Categories) {
        self.pcs.push(pc);
        self.expected.push(accepts.first().unwrap_or(NO_CATEGORY));
        self.stops.push(Stop { accepts, node, onward: [NOWHERE; 2] });
    }

    /// Ends a run at a line that matches nothing.
    pub fn end(&mut self, node: NodeId, pc: Pc) {
        self.push(node, pc, Categories::NONE);
    }

    /// Gives `instructions` their addresses from the line `at` on, up to the first that its line
    /// does not accept. Returns how many matched. The run that `at` is in must have its end.
    #[inline(always)]
    pub fn match_from(&mut self, at: usize, instructions: &mut [Instruction]) -> usize {
        let mut count = 0;
        loop {
            count += self.match_expected(at + count, &mut instructions[count..]);
            match instructions.get(count).map(Instruction::category_number) {
                Some(category) if self.stops[at + count].accepts.contains(category) => {
                    self.expected[at + count] = category
                }
                _ => return count,
            }
        }
    }

    #[inline(always)]
    fn match_expected(&self, at: usize, instructions: &mut [Instruction]) -> usize {
        assert!(at < self.expected.len() && self.expected.last() == Some(&NO_CATEGORY));
        let matches = |index: usize, instruction: &mut Instruction| {
            // SAFETY: the columns are equally long, and no instruction matches their last line.
            unsafe {
                let is_expected =
                    *self.expected.get_unchecked(at + index) == instruction.category_number();
                if is_expected {
                    instruction.pc = *self.pcs.get_unchecked(at + index);
                }
                is_expected
            }
        };
        let (steps, rest) = instructions.as_chunks_mut::<STEP>();
        let mut done = 0;
        for step in steps {
            for (index, instruction) in step.iter_mut().enumerate() {
                if !matches(done + index, instruction) {
                    return done + index;
                }
            }
            done += STEP;
        }
        done + (done..)
            .zip(rest)
            .map_while(|(index, instruction)| matches(index, instruction).then_some(()))
            .count()
    }
}
