//! One instruction or one loop in depth. Each takes a pass of its own over the waves.

mod gaps;
mod instruction;
mod one_loop;
mod slack;

pub use instruction::{InstructionDetail, LoosestWait, Related};
pub use one_loop::{LiveRegisters, LoopDetail, LoopRow, UnitCount};

pub(super) use instruction::of as instruction;
pub(super) use one_loop::{add_issue_cycles, of as one_loop};

use wavelens_decode::{Category, Instruction};

use super::Paths;
use crate::KernelIndex;
use crate::{Dispatch, Fold, ListedWave, Origin};

/// The waves that a kernel's figures are about.
#[derive(Clone, Copy)]
pub(super) struct Waves<'a> {
    pub dispatch: &'a Dispatch,
    /// Its place in the profile.
    pub kernel: usize,
    pub paths: &'a Paths,
}

/// An instruction that ran: its row, unless it was not matched to code, and when it issued.
type Issue = (Option<usize>, i64);

struct Visitor<T, F>(T, F);

impl<T, F: Fn(&mut T, &ListedWave<'_>)> Fold for Visitor<T, F> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        (self.1)(&mut self.0, wave);
    }
}

/// Gives `visit` each wave that counts, with the place of its kernel and one state for each engine.
/// `paths` has those of the kernels that are wanted.
fn fold<'a, T: Send>(
    dispatch: &Dispatch,
    paths: impl Fn(usize) -> Option<&'a Paths> + Sync,
    start: impl Fn() -> T + Sync,
    visit: impl Fn(&mut T, usize, &mut dyn Iterator<Item = Issue>) + Sync,
) -> Vec<T> {
    if dispatch.profile().origin == Origin::Totals {
        return Vec::new();
    }
    let index = KernelIndex::new(dispatch.profile());
    let visit = |state: &mut T, wave: &ListedWave<'_>| {
        let counts = |paths: &Paths| !paths.leaves_out_early || paths.works(wave.rows.len());
        if let Some(kernel) = index.of(wave.entry).filter(|it| paths(*it).is_some_and(counts)) {
            visit(
                state,
                kernel,
                &mut wave.steps().map(|(it, row)| (row.map(|row| row.index()), issue(it))),
            );
        }
    };
    dispatch.fold(|_| Visitor(start(), &visit), |visitor| visitor.0).value
}

fn issue(instruction: &Instruction) -> i64 {
    match instruction.category() {
        // A wait or a no-op is traced as stalling until it ends.
        Category::Immed => instruction.time,
        _ => instruction.time.saturating_add(instruction.stall().into()),
    }
}

impl Waves<'_> {
    fn fold<T: Send>(
        &self,
        start: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, &mut dyn Iterator<Item = Issue>) + Sync,
    ) -> Vec<T> {
        let paths = |kernel| (kernel == self.kernel).then_some(self.paths);
        fold(self.dispatch, paths, start, |state, _, wave| visit(state, wave))
    }
}

/// A sum of cycles, and how many went into it.
#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    count: u64,
    cycles: u64,
}

impl Mean {
    fn add(&mut self, from: i64, to: i64) {
        self.merge(Mean { count: 1, cycles: to.saturating_sub(from).max(0) as u64 });
    }

    fn merge(&mut self, other: Mean) {
        (self.count, self.cycles) =
            (self.count + other.count, self.cycles.saturating_add(other.cycles));
    }

    fn value(self) -> Option<f64> {
        (self.count > 0).then(|| super::ratio(self.cycles, self.count))
    }
}
