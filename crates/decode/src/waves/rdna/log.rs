//! The tokens of each wave slot that are not applied yet.
//!
//! Tokens of different waves interleave at random, so following each at once would mispredict on
//! most. They are first sorted into a short log for each slot, and a log is applied in one go.

use super::packed_step::PackedStep;
use crate::waves::columns::ROWS;

pub(super) const SLOTS: usize = 32;

/// The log that takes nothing, for the tokens that need the full rules.
pub(super) const CLOSED_LOG: usize = 0;
/// Tokens that concern no wave have logs too, so that they need no branch.
pub(super) const FILLER_LOG: usize = 1;
pub(super) const OTHER_SIMD_LOG: usize = 2;
pub(super) const FIRST_SLOT_LOG: usize = 3;
const LOGS: usize = FIRST_SLOT_LOG + SLOTS;

/// A column holds the entry applied last, the entries from `FIRST` on, and one place that is never
/// free. The rest aligns them.
const COLUMN: usize = FIRST + ROWS + 8;
pub(super) const FIRST: usize = 8;
/// Later than any time, and with all the bits of any: none is negative.
pub(super) const FREE: i32 = i32::MAX;
const END: i32 = -1;

/// The time of each instruction token, its [`PackedStep`], the clock at the WAVE_READY before it,
/// and a column that takes the step of a WAVE_READY, which means nothing.
type Cells = [[i32; COLUMN]; 4];

/// Which columns a token is written to, as an offset among the cells.
pub(super) const INSTRUCTION_COLUMN: u32 = 0;
pub(super) const READY_COLUMN: u32 = 2 * COLUMN as u32;

#[repr(C, align(64))]
pub(super) struct Logs {
    /// The cell of each log's next instruction token. As wide words, processors would guess that
    /// each load repeats the last store, which is mostly wrong here and costs much on Zen 3.
    cursors: [u16; 64],
    cells: [Cells; LOGS],
    /// How many cycles before its clock a WAVE_READY reports.
    pub lead: i32,
}

const fn first_cell(log: usize) -> u16 {
    (log * 4 * COLUMN + FIRST) as u16
}

impl Default for Logs {
    fn default() -> Logs {
        let empty = std::array::from_fn(|cell| if cell < FIRST + ROWS { FREE } else { END });
        let mut cursors = [first_cell(CLOSED_LOG) + ROWS as u16; _];
        (CLOSED_LOG + 1..LOGS).for_each(|log| cursors[log] = first_cell(log));
        Logs { cursors, lead: 0, cells: [[empty; 4]; _] }
    }
}

impl Logs {
    /// Returns false if the log is full, or has a WAVE_READY there already.
    #[inline(always)]
    pub fn push(&mut self, step: PackedStep, is_ready: bool, time: i32) -> bool {
        let column = if is_ready { READY_COLUMN } else { INSTRUCTION_COLUMN };
        // SAFETY: the column and the advance belong together.
        unsafe { self.writer().push(step, column, (!is_ready).into(), time) }
    }

    #[inline(always)]
    pub fn writer(&mut self) -> Writer<'_> {
        Writer {
            cursors: &mut self.cursors,
            cells: self.cells.as_flattened_mut().as_flattened_mut(),
        }
    }

    #[inline(always)]
    pub fn get(&mut self, log: usize) -> Log<'_> {
        let [times, steps, ready_times, _] = &mut self.cells[log];
        Log {
            lead: self.lead,
            times,
            steps,
            ready_times,
            cursor: &mut self.cursors[log],
            first_cell: first_cell(log),
        }
    }

    pub fn clear(&mut self) {
        for number in CLOSED_LOG + 1..LOGS {
            let mut log = self.get(number);
            if !log.is_empty() {
                log.clear();
            }
        }
    }
}

pub(super) struct Writer<'a> {
    cursors: &'a mut [u16; 64],
    cells: &'a mut [i32],
}

impl Writer<'_> {
    /// [`Logs::push`] with no branch on the kind of token.
    ///
    /// # Safety
    /// `column` and `advance` are [`INSTRUCTION_COLUMN`] and 1, or [`READY_COLUMN`] and 0.
    #[inline(always)]
    pub unsafe fn push(&mut self, step: PackedStep, column: u32, advance: u32, time: i32) -> bool {
        let cursor = &mut self.cursors[step.log()];
        let (position, cell) = (u32::from(*cursor), (u32::from(*cursor) + column) as usize);
        // SAFETY: a cursor stays in its log's first column, since it only moves past a free cell.
        let cells = unsafe { self.cells.get_unchecked_mut(cell..=cell + COLUMN) };
        if cells[0] != FREE {
            return false;
        }
        (cells[0], cells[COLUMN], *cursor) = (time, step.0, (position + advance) as u16);
        true
    }
}

pub(super) struct Log<'a> {
    pub times: &'a mut [i32; COLUMN],
    pub steps: &'a mut [i32; COLUMN],
    pub ready_times: &'a mut [i32; COLUMN],
    pub lead: i32,
    cursor: &'a mut u16,
    first_cell: u16,
}

impl Log<'_> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        usize::from(*self.cursor - self.first_cell)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0 && self.ready_times[FIRST] == FREE
    }

    #[inline(always)]
    pub fn entry(&self, row: usize) -> (i32, PackedStep) {
        (self.times[FIRST + row], PackedStep(self.steps[FIRST + row]))
    }

    #[inline(always)]
    pub fn take_ready(&mut self, row: usize) -> Option<i32> {
        let time = self.ready_times[FIRST..][..ROWS].get_mut(row)?;
        Some(std::mem::replace(time, FREE))
            .filter(|&time| time != FREE)
            .map(|time| time - self.lead)
    }

    /// How many entries are no later than `time`.
    #[inline(always)]
    pub fn count_until(&self, time: i64) -> usize {
        let times = &self.times[FIRST..][..self.len()];
        times.iter().rposition(|&entry| i64::from(entry) <= time).map_or(0, |last| last + 1)
    }

    /// For the families whose WAVE_READY reports the cycle before the clock: moves each in front of
    /// the entries of its own clock.
    #[inline(always)]
    pub fn order_ready_tokens(&mut self) {
        let overtakes = |cell: usize| self.ready_times[cell + 1] == self.times[cell];
        if !(FIRST..FIRST + ROWS).fold(false, |any, cell| any | overtakes(cell)) {
            return;
        }
        let mut goes_further = false;
        for cell in FIRST..FIRST + ROWS {
            let ready_time = self.ready_times[cell + 1];
            let overtakes = ready_time == self.times[cell];
            // As arithmetic, since a choice would become a masked store, which is slow on Zen.
            self.steps[cell] |= i32::from(overtakes) * PackedStep::OVERTAKEN;
            self.ready_times[cell + 1] |= i32::from(overtakes) * FREE;
            goes_further |= ready_time == self.times[cell - 1].min(FREE - 1);
        }
        for cell in (FIRST + 1..FIRST + self.len()).rev().take_while(|_| goes_further) {
            if self.times[cell - 1] == self.times[cell] {
                self.steps[cell - 1] |= self.steps[cell] & PackedStep::OVERTAKEN;
                self.steps[cell] &= !PackedStep::OVERTAKEN;
            }
        }
    }

    /// Counts times from `cycles` later. No entry may be much older than that.
    pub fn rebase(&mut self, cycles: i64) {
        for column in [&mut *self.times, &mut *self.ready_times] {
            let times = column[FIRST..][..ROWS].iter_mut().filter(|time| **time != FREE);
            times.for_each(|time| *time = (i64::from(*time) - cycles) as i32);
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.times[FIRST..][..ROWS].fill(FREE);
        self.ready_times[FIRST..][..ROWS].fill(FREE);
        *self.cursor = self.first_cell;
    }

    /// Removes the first `count` entries, with the WAVE_READYs before them.
    #[inline(always)]
    pub fn remove_front(&mut self, count: usize) {
        let last = FIRST + count - 1;
        let applied_last = (self.times[last], self.steps[last]);
        // Whole vectors first: loading one just after a part of it was stored would stall.
        free_front(self.times, count);
        free_front(self.ready_times, count);
        (self.times[FIRST - 1], self.steps[FIRST - 1]) = applied_last;
        for (new, old) in (FIRST..).zip(FIRST + count..FIRST + ROWS.min(self.len() + 1)) {
            self.steps[new] = self.steps[old];
            self.times[new] = std::mem::replace(&mut self.times[old], FREE);
            self.ready_times[new] = std::mem::replace(&mut self.ready_times[old], FREE);
        }
        *self.cursor -= count as u16;
    }
}

/// Frees the first `count` entries, in the same few vector steps for any `count`.
#[inline(always)]
fn free_front(column: &mut [i32; COLUMN], count: usize) {
    static MASKS: [[i32; ROWS]; 2] = [[FREE; ROWS], [0; ROWS]];
    let masks = &MASKS.as_flattened()[ROWS - count..][..ROWS];
    column[FIRST..].iter_mut().zip(masks).for_each(|(cell, &mask)| *cell |= mask);
}
