//! Works out resolved rows of a log for an executing wave, with no branch.
//!
//! Each row depends on its neighbours alone, so eight are done at a time. This restates a few rules
//! of [`Wave`](super::wave::Wave) for speed; a property test holds the two equal.

use super::epoch::cycles;
use super::log::{Cells, FREE, Outcome, ROW};
use crate::Category;
use crate::waves::columns::{Columns, ROWS};

/// The end of an instruction before the next one cuts it short.
#[inline(always)]
fn end_of(outcome: Outcome) -> i32 {
    cycles(outcome.0) + 4
}

/// Fills `count` rows, from the one that starts at the cell `start`. The special ones are memory
/// instructions. Later rows get nonsense.
#[inline(always)]
pub(super) fn work_out(cells: &Cells, start: usize, count: usize, columns: &mut Columns) {
    let (codes, times) = (
        &cells.codes[start - ROW..][..ROW * (ROWS + 2)],
        &cells.times[start..][..ROW * (ROWS + 1)],
    );
    for row in 0..ROWS {
        let outcome = |later: usize| Outcome(codes[ROW * (row + later) + 1]);
        let (before, this, next) = (outcome(0), outcome(1), outcome(2));
        let time = |cell: usize| cycles(times[ROW * row + cell]);
        let (stall_time, issue, next_issue) = (time(0), time(1), time(ROW + 1));
        let (is_wait, is_stalled) = (this.is(Category::Immed), codes[ROW * (row + 1)] != FREE);

        let free_from = end_of(before).min(issue);
        let stall_time = if is_stalled { stall_time } else { issue };
        let wait_begin = if before.is_overtaken() { issue } else { free_from };
        let begin = if is_wait { wait_begin } else { stall_time.max(free_from) };
        let keeps_its_length = this.is_overtaken() & next.is(Category::Immed);
        let end = end_of(this).min(if keeps_its_length { FREE } else { next_issue });
        let pause_begin = if is_wait { wait_begin } else { stall_time };
        let pause_end = if is_wait { issue + 4 } else { issue };

        columns.heads[row] = this.category_number() | (pause_end - begin) << 8;
        (columns.times[row], columns.durations[row]) = (begin, end - begin);
        (columns.pause_begins[row], columns.pause_ends[row]) = (pause_begin, pause_end);
        columns.is_paused[row] = pause_begin - pause_end;
        let is_memory = this.is(Category::Smem) | this.is(Category::Vmem) | this.is(Category::Flat);
        columns.is_special[row] = -i32::from(is_memory);
    }
    // What follows the last is not known yet.
    columns.durations[count - 1] =
        end_of(Outcome(codes[ROW * count + 1])) - columns.times[count - 1];
}
