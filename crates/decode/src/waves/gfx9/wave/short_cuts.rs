//! An issue and its INST in one step, for a wave that has nothing else under way.
//!
//! This restates a few rules of [`Wave`] for speed; a property test holds the two equal.

use super::{Effect, Wave};
use crate::cpu::prefetch;
use crate::{Instruction, State};

impl Wave {
    /// Closes the short cuts until the full rules open them again.
    pub fn unsteady(&mut self) {
        self.steady_from = i64::MAX;
    }

    /// Opens the short cuts to the next INST, if they hold.
    #[inline(always)]
    pub(super) fn steady(&mut self) {
        let is_steady = self.awaits_nothing() & self.stall_marks.is_empty();
        let last = self.body.instructions.last().filter(|_| is_steady && self.state == State::Exec);
        self.steady_from = last.map_or(i64::MAX, |last| last.end().max(self.executed_until));
    }

    /// [`issued`](Self::issued) and [`resolve`](Self::resolve) in one, for an ordinary instruction
    /// that does not overlap the last one. For others it does nothing, and returns false.
    #[inline(always)]
    pub fn issue_and_resolve(&mut self, issue: i64, time: i64, effect: Effect) -> bool {
        let instructions = &mut self.body.instructions;
        let position = instructions.len();
        if issue < self.steady_from || !effect.is_ordinary || position == instructions.capacity() {
            return false;
        }
        // Within an epoch, no duration is long enough to wrap.
        let duration = effect.duration(time - issue);
        instructions.push(Instruction::traced(effect.category, issue, 0, duration));
        prefetch(instructions.as_ptr_range().end, 256);
        self.latest[usize::from(effect.op) % 32] = position as u32;
        (self.executed_until, self.steady_from) = (issue, issue + duration);
        true
    }

    /// The same after [`stalled`](Self::stalled) at `mark`.
    #[inline(always)]
    pub fn stall_and_resolve(&mut self, mark: i64, issue: i64, time: i64, effect: Effect) -> bool {
        let (executed_until, timeline) = (self.executed_until, &self.body.timeline);
        let Some(last_end) = self.body.instructions.last().map(Instruction::end) else {
            return false;
        };
        let has_room = timeline.capacity() - timeline.len() >= 2;
        if mark >= issue || !has_room || !self.issue_and_resolve(issue, time, effect) {
            return false;
        }
        self.executed_until = executed_until;
        self.write_timeline(mark);
        self.state = State::Stall;
        self.write_timeline(issue);
        self.state = State::Exec;
        if let Some(instruction) = self.body.instructions.last_mut() {
            instruction.begin_earlier(issue - mark.max(last_end));
        }
        true
    }
}
