//! The account of single waves, as `explain` keeps it, for the viewer and the exports.

use rustc_hash::FxHashMap;

pub use super::turn::Turn;

use super::pass::SingleWalker;
use super::program::Program;
use super::{Explanation, LoopVisit, WaitLink};
use crate::KernelIndex;
use crate::{Dispatch, ListedWave};

/// Where the time of one wave went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Account {
    /// One for each instruction.
    pub turns: Vec<Turn>,
    /// Its visits to the loops of its kernel's explanation, in order of entry.
    pub loops: Vec<LoopVisit>,
    /// Its waits, in order.
    pub waits: Vec<WaitLink>,
    /// From which instruction on each holds.
    changes: Vec<(usize, Option<Iteration>)>,
}

/// One pass through a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Iteration {
    /// The number of the loop.
    pub loop_number: u32,
    /// Counts from 0 in each visit.
    pub index: u32,
}

impl Account {
    /// For each instruction, its iteration of the innermost loop. A call stays in its caller's.
    pub fn iterations(&self) -> impl Iterator<Item = Option<Iteration>> {
        let (mut changes, mut current) = (self.changes.iter().peekable(), None);
        (0..self.turns.len()).map(move |step| {
            while let Some((_, next)) = changes.next_if(|(first, _)| *first <= step) {
                current = *next;
            }
            current
        })
    }
}

/// What the accounts of a dispatch's waves share.
#[derive(Debug)]
pub struct Accounts<'a> {
    pub(super) program: Program<'a>,
    kernels: KernelIndex<'a>,
    /// By kernel and nest.
    loop_numbers: FxHashMap<(usize, usize), u32>,
}

impl<'a> Accounts<'a> {
    /// Loops get the numbers that they have in `explanation`.
    pub fn new(dispatch: &'a Dispatch, explanation: &Explanation) -> Accounts<'a> {
        let (program, mut loop_numbers) = (Program::new(dispatch), FxHashMap::default());
        for (kernel, explained) in explanation.kernels.iter().enumerate() {
            loop_numbers.extend(explained.loops.iter().filter_map(|each| {
                Some(((kernel, program.loops.nest_of(each.head.row.index())?), each.number))
            }));
        }
        Accounts { program, kernels: KernelIndex::new(dispatch.profile()), loop_numbers }
    }

    /// The place of a wave's kernel in the profile.
    pub fn kernel(&self, wave: &ListedWave<'_>) -> Option<usize> {
        self.kernels.of(wave.entry)
    }

    /// One for each thread.
    pub fn reader(&self) -> Reader<'_> {
        Reader { accounts: self, walker: SingleWalker::new(&self.program) }
    }
}

/// Gives the [`Account`] of each wave.
#[derive(Debug)]
pub struct Reader<'a> {
    accounts: &'a Accounts<'a>,
    walker: SingleWalker<'a>,
}

impl Reader<'_> {
    /// Walks along `wave`.
    pub fn read(&mut self, wave: &ListedWave<'_>) -> Account {
        let (log, kernel) = (self.walker.log(wave), self.accounts.kernel(wave));
        let number = |nest| self.accounts.loop_numbers.get(&(kernel?, nest)).copied();
        let numbered =
            |visit: LoopVisit| Some(LoopVisit { number: number(visit.number as usize)?, ..visit });
        let change = |(step, inside): (usize, Option<(usize, u32)>)| match inside {
            Some((nest, index)) => {
                Some((step, Some(Iteration { loop_number: number(nest)?, index })))
            }
            None => Some((step, None)),
        };
        Account {
            turns: log.turns.into_iter().map(|(_, turn)| turn).collect(),
            loops: log.loops.into_iter().filter_map(numbered).collect(),
            waits: log.waits,
            changes: log.crossings.into_iter().filter_map(change).collect(),
        }
    }
}
