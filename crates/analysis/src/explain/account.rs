//! The account of single waves, as `explain` keeps it, for the viewer and the exports.

use std::ops::Range;

use rustc_hash::FxHashMap;

pub use super::turn::Turn;

use super::pass::SingleWalker;
use super::program::Program;
use super::{Explanation, LoopVisit, Modelling, Options, WaitLink, loop_numbers};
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
    /// Its iterations of those loops, in order of start, outer ones first.
    pub iterations: Vec<Iteration>,
}

/// One pass through a loop, with the inner loops and the calls in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Iteration {
    /// The number of the loop.
    pub loop_number: u32,
    /// Counts from 0 in each visit.
    pub index: u32,
    /// Its instructions.
    pub steps: Range<usize>,
}

impl Account {
    /// All its instructions in runs, each with its iteration of the innermost loop.
    pub fn innermost(&self) -> impl Iterator<Item = (Range<usize>, Option<&Iteration>)> {
        let (mut later, mut open) = (self.iterations.iter().peekable(), Vec::<&Iteration>::new());
        let mut step = 0;
        std::iter::from_fn(move || {
            open.retain(|iteration| iteration.steps.end > step);
            open.extend(std::iter::from_fn(|| later.next_if(|next| next.steps.start <= step)));
            let ends = open.iter().map(|iteration| iteration.steps.end);
            let changes = ends.chain(later.peek().map(|next| next.steps.start));
            let run = step..changes.fold(self.turns.len(), usize::min).max(step + 1);
            step = run.end;
            (step <= self.turns.len()).then(|| (run, open.last().copied()))
        })
    }
}

/// From the crossings of a wave's log, which has `steps` instructions.
fn iterations(
    crossings: &[(usize, Option<(usize, u32)>)],
    steps: usize,
    number: impl Fn(usize) -> Option<u32>,
) -> Vec<Iteration> {
    let (mut all, mut open) = (Vec::<Iteration>::new(), Vec::<usize>::new());
    let mut inside = Vec::new();
    for crossing in crossings.chunk_by(|one, next| one.0 == next.0) {
        let (step, places) = (crossing[0].0, crossing.iter().filter_map(|(_, place)| *place));
        inside.clear();
        inside.extend(places.filter_map(|(nest, index)| Some((number(nest)?, index))));
        let goes_on =
            |(at, now): &(&usize, &(u32, u32))| (all[**at].loop_number, all[**at].index) == **now;
        let kept = open.iter().zip(&inside).take_while(goes_on).count();
        open.drain(kept..).for_each(|at| all[at].steps.end = step);
        for &(loop_number, index) in &inside[kept..] {
            open.push(all.len());
            all.push(Iteration { loop_number, index, steps: step..steps });
        }
    }
    all
}

/// By kernel and nest.
type LoopNumbers = FxHashMap<(usize, usize), u32>;

fn explained_numbers(program: &Program<'_>, explanation: &Explanation) -> LoopNumbers {
    let mut all = LoopNumbers::default();
    for (kernel, explained) in explanation.kernels.iter().enumerate() {
        all.extend(explained.loops.iter().filter_map(|each| {
            Some(((kernel, program.loops.nest_of(each.head.row.index())?), each.number))
        }));
    }
    all
}

fn proved_numbers(program: &Program<'_>, dispatch: &Dispatch) -> Option<LoopNumbers> {
    let mut all = LoopNumbers::default();
    for (kernel, profile) in dispatch.profile().kernels.iter().enumerate() {
        let numbers = loop_numbers::from_profile(program, profile)?.into_iter();
        all.extend(numbers.map(|(nest, number)| ((kernel, nest), number)));
    }
    Some(all)
}

/// What the accounts of a dispatch's waves share.
#[derive(Debug)]
pub struct Accounts<'a> {
    pub(super) program: Program<'a>,
    kernels: KernelIndex<'a>,
    loop_numbers: LoopNumbers,
}

impl<'a> Accounts<'a> {
    /// Loops get the numbers that they have in `explanation`.
    pub fn new(dispatch: &'a Dispatch, explanation: &Explanation) -> Accounts<'a> {
        let program = Program::new(dispatch);
        let loop_numbers = explained_numbers(&program, explanation);
        Accounts { program, kernels: KernelIndex::new(dispatch.profile()), loop_numbers }
    }

    /// The same as from the default explanation, whose pass over the waves is spared where the
    /// profile proves which loops repeated.
    pub fn of(dispatch: &'a Dispatch) -> Accounts<'a> {
        let program = Program::new(dispatch);
        let loop_numbers = proved_numbers(&program, dispatch).unwrap_or_else(|| {
            let options = Options::modelled(Modelling::None);
            explained_numbers(&program, &dispatch.explain_program(&program, &options, |_| true))
        });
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
        Account {
            iterations: iterations(&log.crossings, log.turns.len(), number),
            turns: log.turns,
            loops: log.loops.into_iter().filter_map(numbered).collect(),
            waits: log.waits,
        }
    }

    /// Takes back an account, whose memory makes the next ones cheaper.
    pub fn reuse(&mut self, account: Account) {
        self.walker.reuse(account.waits);
    }
}

#[cfg(test)]
mod tests {
    use wavelens_testkit::{corpus, shared};

    use super::*;
    use crate::explain::lab::families;
    use crate::{Capture, OpenOptions};

    /// The loops that the profile proves, which must be those of the pass.
    fn proved_loops(dispatch: &Dispatch) -> Option<usize> {
        let proved = proved_numbers(&Program::new(dispatch), dispatch)?;
        let explanation = dispatch.explain(&Options::modelled(Modelling::None));
        let passed = Accounts::new(dispatch, &explanation).loop_numbers;
        assert_eq!(proved, passed, "{:?}", dispatch.location());
        Some(proved.len())
    }

    #[test]
    fn hits_prove_only_loops_that_repeated_in_waves_that_count() {
        const BODY: &str = "3 * v_add_f32 v0, v0, v1";
        for (source, expected) in [
            (format!("loop 9\n{BODY}\nend\nloop 5\n{BODY}\nend"), Some(2)),
            (format!("loop 1\n{BODY}\nend"), None),
            (format!("loop 9\n{BODY}\nloop 1\n{BODY}\nend\nend"), None),
            (format!("loop 1\n{BODY}\nloop 9\n{BODY}\nend\nend"), None),
            (format!("loop 9 1\n{BODY}\nend\ns_cbranch_execz | leave 1 0\n900 * s_nop 0"), None),
        ] {
            for script in families(&source) {
                let folder = tempfile::tempdir().unwrap();
                script.waves([([0, 0, 0], 100), ([0, 0, 1], 100)]).save(folder.path(), 1);
                let capture = Capture::open(&[folder.path()], &OpenOptions::default()).unwrap();
                assert_eq!(proved_loops(&capture.dispatches()[0]), expected, "{source}");
            }
        }
    }

    #[test]
    fn hits_prove_the_loops_of_real_captures_as_the_pass_numbers_them() {
        let Some(tuning) = shared("tuning") else { return };
        let open = |folder| Capture::open(&[folder], &OpenOptions::default()).unwrap();
        let captures = corpus().into_iter().chain([tuning]).map(open);
        let proved: usize = captures.flat_map(|it| it.map(proved_loops)).flatten().sum();
        assert!(proved >= 10, "{proved}");
    }
}
