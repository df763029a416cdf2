//! The issues, immediates and stalls of a wave in no special mode, with its state in registers.
//!
//! These are the rules of [`Wave`] once more, for speed. A property test holds the two equal.

use super::opcodes::Action;
use super::slots::Entry;
use super::wave::Wave;
use crate::{Category, Instruction, State, StateSpan};

impl Wave {
    /// Applies entries up to the first that needs the full rules. Returns how many.
    #[inline]
    pub(super) fn apply_common(&mut self, entries: &[Entry]) -> usize {
        let (Some(last), Some(mut span)) =
            (self.body.instructions.last(), self.body.timeline.last().copied())
        else {
            return 0;
        };
        let (mut finish, mut state, mut mark) = (last.end(), self.state, self.mark);
        let (instructions, timeline) = (&mut self.body.instructions, &mut self.body.timeline);
        timeline.pop();
        let mut enter = |state: &mut State, mark: &mut i64, next: State, time: i64| {
            if time > *mark {
                if span.state != *state {
                    timeline.push(span);
                    span = StateSpan::new(*state, 0);
                }
                span.duration = span.duration.wrapping_add((time - *mark) as i32);
                *mark = time;
            }
            *state = next;
        };
        let mut applied = 0;
        for &Entry { time, step } in entries {
            let instruction = match step.action {
                Action::Vector | Action::Issue => {
                    if step.action == Action::Issue {
                        self.body.end = time;
                    }
                    let stall = if state == State::Stall { (time - mark).max(0) } else { 0 };
                    enter(&mut state, &mut mark, State::Exec, time);
                    Instruction::traced(
                        step.category,
                        time - stall,
                        stall,
                        stall + i64::from(step.cycles),
                    )
                }
                Action::Immediate => {
                    let start = finish.min(time);
                    enter(&mut state, &mut mark, State::Wait, start);
                    enter(&mut state, &mut mark, State::Exec, time + 1);
                    Instruction::traced(Category::Immed, start, time - start, time - start + 1)
                }
                Action::Ready => {
                    enter(&mut state, &mut mark, State::Stall, time);
                    applied += 1;
                    continue;
                }
                _ => break,
            };
            finish = instruction.end();
            instructions.push(instruction);
            applied += 1;
        }
        self.body.timeline.push(span);
        (self.state, self.mark) = (state, mark);
        applied
    }
}
