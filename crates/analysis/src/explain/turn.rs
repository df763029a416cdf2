//! The one account of a wave's time: each of its cycles belongs to one instruction's turn.

use super::code::Role;
use super::program::Program;
use super::step::Step;

/// The time that one instruction owns, counted from the start of its wave. Those of a wave lie end
/// to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The end of the previous turn. From here the wave is idle.
    pub start: u32,
    /// From here the instruction stalls.
    pub attempt: u32,
    /// From here it is busy.
    pub issue: u32,
    /// The start of the next turn.
    pub end: u32,
}

impl Turn {
    /// The turn of a step that is no barrier.
    #[inline]
    pub(super) fn plain(start: u32, step: &Step, next: Option<&Step>) -> Turn {
        // Execution overlaps from gfx10 on: an instruction owns the time until the next tries.
        let until = next.map_or(step.end, |next| step.end.min(next.attempt));
        let (attempt, issue) = (step.attempt.max(start), step.issue.max(start));
        Turn { start, attempt, issue, end: until.max(issue) }
    }

    /// The same turn for a barrier, whose release may show only on the next step.
    #[inline]
    pub(super) fn until_release(self, program: &Program<'_>, next: Option<&Step>) -> Turn {
        let Some(next) = next.filter(|_| *program.code.target.barrier_wait_follows) else {
            return self;
        };
        let release = match program.ops[next.slot()].role {
            // Such an instruction is traced as it ends, and seems to have stalled since the barrier.
            Role::Nop | Role::Barrier => next.issue,
            _ => next.attempt,
        };
        Turn { end: release.max(self.issue), ..self }
    }

    /// Idle, stall and busy.
    #[inline]
    pub fn cycles(self) -> [u32; 3] {
        [self.attempt - self.start, self.issue - self.attempt, self.end - self.issue]
    }
}

/// The turns of a wave's `steps` in `path`, which has no barrier and begins at `start`.
pub(super) fn along(
    steps: &[Step],
    path: std::ops::Range<usize>,
    mut start: u32,
) -> impl Iterator<Item = (usize, Turn)> {
    path.map(move |index| {
        let turn = Turn::plain(start, &steps[index], steps.get(index + 1));
        start = turn.end;
        (steps[index].slot(), turn)
    })
}
