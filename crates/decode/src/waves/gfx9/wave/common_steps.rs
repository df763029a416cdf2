//! Works out resolved rows of a log for an executing wave, with no branch.
//!
//! Each row depends on its neighbours alone, so eight are done at a time. This restates a few rules
//! of [`Wave`](super::Wave) for speed; a property test holds the two equal.

use std::ops::Range;

use crate::waves::columns::{Columns, ROWS};
use crate::waves::gfx9::epoch::cycles;
use crate::waves::gfx9::log::{Cells, FREE};
use crate::waves::gfx9::outcome::Outcome;
use crate::{Category, State};

/// The end of an instruction before the next one cuts it short.
#[inline(always)]
fn end_of(outcome: Outcome, issue_time: i32) -> i32 {
    cycles(outcome.0.max(issue_time)) + 4
}

/// Fills a row for each of `rows`. The special ones are memory instructions. Later rows get nonsense.
#[inline(always)]
pub(super) fn work_out<'a>(cells: &'a Cells, rows: Range<usize>, columns: &mut Columns) {
    // Whole vectors, with a neighbour at each end.
    let count = rows.len().div_ceil(8).min(ROWS / 8) * 8;
    let batch = |column: &'a [i32]| &column[rows.start - 1..][..count + 2];
    let (outcomes, issues) = (batch(&cells.instructions.codes), batch(&cells.instructions.times));
    let (stalls, stall_times) = (batch(&cells.stalls.codes), batch(&cells.stalls.times));
    for row in 0..count {
        let (before, this, next) =
            (Outcome(outcomes[row]), Outcome(outcomes[row + 1]), Outcome(outcomes[row + 2]));
        let (issue, next_issue) = (cycles(issues[row + 1]), cycles(issues[row + 2]));
        let (is_wait, is_stalled) = (this.is(Category::Immed), stalls[row + 1] != FREE);
        let stall_time = cycles(stall_times[row + 1]);

        let free_from = end_of(before, issues[row]).min(issue);
        let stall_time = if is_stalled { stall_time } else { issue };
        let wait_begin = if before.is_overtaken() { issue } else { free_from };
        let begin = if is_wait { wait_begin } else { stall_time.max(free_from) };
        let keeps_its_length = this.is_overtaken() & next.is(Category::Immed);
        let end =
            end_of(this, issues[row + 1]).min(if keeps_its_length { FREE } else { next_issue });
        let pause_begin = if is_wait { wait_begin } else { stall_time };
        let pause_end = if is_wait { issue + 4 } else { issue };

        columns.heads[row] = this.category_number() | (pause_end - begin) << 8;
        (columns.times[row], columns.durations[row]) = (begin, end - begin);
        (columns.pause_begins[row], columns.pause_ends[row]) = (pause_begin, pause_end);
        columns.pause_states[row] = if is_wait { State::Wait } else { State::Stall };
        let is_memory = this.is(Category::Smem) | this.is(Category::Vmem) | this.is(Category::Flat);
        columns.is_special[row] = -i32::from(is_memory);
    }
    // What follows the last is not known yet.
    let last = rows.len() - 1;
    columns.durations[last] =
        end_of(Outcome(outcomes[last + 1]), issues[last + 1]) - columns.times[last];
}
