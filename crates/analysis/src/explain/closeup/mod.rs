//! One instruction or one loop in depth. Each takes a pass of its own over the waves.

mod gaps;
mod instruction;
mod one_loop;
mod slack;

pub use instruction::{InstructionDetail, LoosestWait, Related};
pub use one_loop::{LiveRegisters, LoopDetail, LoopRow, UnitCount};

pub(super) use instruction::of as instruction;
pub(super) use one_loop::of as one_loop;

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

impl Waves<'_> {
    /// Gives `visit` the instructions of each wave, with one state for each engine.
    fn fold<T: Send>(
        &self,
        start: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, &mut dyn Iterator<Item = Issue>) + Sync,
    ) -> Vec<T> {
        if self.dispatch.profile().origin == Origin::Totals {
            return Vec::new();
        }
        let index = KernelIndex::new(self.dispatch.profile());
        let visit = |state: &mut T, wave: &ListedWave<'_>| {
            let counts = !self.paths.leaves_out_early || self.paths.works(wave.rows.len());
            if counts && index.of(wave.entry) == Some(self.kernel) {
                let issue = |it: &wavelens_decode::Instruction| match it.category() {
                    // A wait or a no-op is traced as stalling until it ends.
                    wavelens_decode::Category::Immed => it.time,
                    _ => it.time.saturating_add(it.stall().into()),
                };
                visit(
                    state,
                    &mut wave.steps().map(|(it, row)| (row.map(|row| row.index()), issue(it))),
                );
            }
        };
        self.dispatch.fold(|_| Visitor(start(), &visit), |visitor| visitor.0).value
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
