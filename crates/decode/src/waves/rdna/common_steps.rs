//! Works out a log of issues, immediates and stalls for an executing wave, with no branch.
//!
//! Each entry depends on the one before it alone, so eight are done at a time. This restates a few
//! rules of [`Wave`](super::wave::Wave) for speed; a property test holds the two equal.

use super::log::{FIRST, FREE, Log};
use super::opcodes::Action;
use super::packed_step::PackedStep;
use crate::State;
use crate::waves::columns::{Columns, ROWS};

/// What a common entry leaves behind. Free cells give nonsense, which may wrap.
pub(super) struct Entry {
    time: i32,
    step: PackedStep,
    is_wait: bool,
    /// The time up to which the timeline is written.
    pub mark: i32,
    /// The end of its instruction.
    pub end: i32,
}

impl Entry {
    #[inline(always)]
    pub fn at(log: &Log<'_>, cell: usize) -> Entry {
        let (time, step) = (log.times[cell], PackedStep(log.steps[cell]));
        let is_wait = step.action_number() == Action::Immediate as i32;
        let (mark, end) = (time.wrapping_add(is_wait.into()), time.wrapping_add(step.cycles()));
        Entry { time, step, is_wait, mark, end }
    }
}

/// Fills every row. The special ones need the full rules.
#[inline(always)]
pub(super) fn work_out(log: &Log<'_>, columns: &mut Columns) {
    for row in 0..ROWS {
        let before = Entry::at(log, FIRST + row - 1);
        let Entry { time, step, is_wait, mark, .. } = Entry::at(log, FIRST + row);
        let ready = log.ready_times[FIRST + row] - log.lead;
        let overtaking = if step.is_overtaken() { time - 1 } else { FREE };
        let first_ready = ready.min(overtaking);
        let last_ready = if step.is_overtaken() { overtaking } else { ready };

        let begin = if is_wait { before.end } else { last_ready.max(before.mark) }.min(time);
        let pause_begin = if is_wait { begin } else { first_ready }.max(before.mark);
        let stall = time.wrapping_sub(begin);
        columns.heads[row] = step.category_number() | stall << 8;
        columns.durations[row] = step.cycles().wrapping_add(stall);
        columns.times[row] = begin;
        (columns.pause_begins[row], columns.pause_ends[row]) = (pause_begin, mark);

        let is_uncommon = (step.action_number() > Action::Immediate as i32)
            | is_wait & (first_ready <= time)
            | (mark < before.mark);
        columns.pause_states[row] = if is_wait { State::Wait } else { State::Stall };
        columns.is_special[row] = -i32::from(is_uncommon);
    }
}
