//! The ISSUE codes of each wave slot that are not applied yet.
//!
//! ISSUEs and INSTs interleave at random, so following each at once would mispredict on most. The
//! codes wait here instead. INSTs cannot wait in turn, since all waves share their estimate of the
//! phase, but each only leaves its [`Outcome`] in the place of its code.

mod follow;

use std::ops::Range;

use super::outcome::Outcome;
use crate::cpu::Cpu;
use crate::tokens::Field;
use crate::tokens::gfx9::{INST, SLOTS};
use crate::waves::columns::{ROWS, each_bit, negative_rows};

pub(super) const LOGS: usize = 64;

/// The row before it holds the outcome of the instruction applied last.
pub(super) const FIRST: usize = 8;
/// A log that has got to this row is tidied before the next block, which adds 128 codes at most.
const TIDY_FROM: usize = FIRST + 52;
/// With room to read a whole vector from any row.
const COLUMN: usize = (TIDY_FROM + 128 + 20).next_multiple_of(16);
/// The rows that [`Log::move_to_front`] can keep.
pub(super) const KEPT_ROWS: usize = 4;
/// After every place.
pub(super) const FREE: i32 = i32::MAX;
/// A free row, in which no INST finds its instruction.
const CLOSED: usize = COLUMN - 3;

/// Codes with their places, and their times.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Codes {
    pub codes: [i32; COLUMN],
    pub times: [i32; COLUMN],
}

/// A row is an issue or an immediate, and the stall before it if there is one.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Cells {
    pub instructions: Codes,
    pub stalls: Codes,
}

const CELLS: usize = 4 * COLUMN;
/// More logs than are used, so that no cursor can lead outside them and none needs a check.
const ROOM: usize = (1_usize << 16).div_ceil(CELLS) + 1;
const _: () = assert!(size_of::<Cells>() == 4 * CELLS && LOGS * CELLS <= 1 << 16);

/// Cursors count cells across all logs, and stay in the first column of their own. As wide words,
/// processors would guess that each load repeats the last store, which costs much on Zen 3.
#[repr(C)]
pub(super) struct Logs {
    written: [u16; LOGS],
    /// The row that the next INST is for, or [`CLOSED`].
    resolved: [u16; LOGS],
    applied: [u16; LOGS],
    /// The time of each SIMD's latest ISSUE. The times in a log rise strictly. It is spaced
    /// like the SIMDs in `written`, so that one offset serves both.
    latest: [i32; 32],
    cells: Box<[Cells; ROOM]>,
}

const fn cursor(log: usize, row: usize) -> u16 {
    (log * CELLS + row) as u16
}

#[inline(always)]
pub(super) fn log_of_inst(word: u64) -> usize {
    const { INST.field(Field::Slot).and(INST.field(Field::Simd)) }.of(word) as usize
}

impl Default for Logs {
    fn default() -> Logs {
        let cursors = |row| std::array::from_fn(|log| cursor(log, row));
        let empty = Codes { codes: [FREE; _], times: [0; _] };
        Logs {
            written: cursors(FIRST),
            resolved: cursors(CLOSED),
            applied: cursors(FIRST),
            latest: [-1; _],
            cells: crate::waves::boxed_array(|| Cells { instructions: empty, stalls: empty }),
        }
    }
}

impl Logs {
    /// Empties and closes every log.
    pub fn clear(&mut self) {
        for number in each_bit(self.used()) {
            let Log { cells, written, resolved, applied, origin } = self.get(number);
            let rows = FIRST..=usize::from(*written - origin);
            cells.instructions.codes[rows.clone()].fill(FREE);
            cells.stalls.codes[rows].fill(FREE);
            [*written, *applied, *resolved] = [FIRST, FIRST, CLOSED].map(|row| cursor(number, row));
        }
        self.latest = [-1; _];
    }

    /// The logs that are open or not empty, as bits.
    pub fn used(&self) -> u64 {
        (0..LOGS).filter(|&log| log % 16 < SLOTS).fold(0, |used, log| {
            let is_used = self.written[log] != cursor(log, FIRST)
                || self.resolved[log] != cursor(log, CLOSED)
                || self.cells[log].stalls.codes[FIRST] != FREE;
            used | u64::from(is_used) << log
        })
    }

    #[inline(always)]
    pub fn get(&mut self, number: usize) -> Log<'_> {
        let (Logs { written, resolved, applied, cells, .. }, number) = (self, number % LOGS);
        Log {
            cells: &mut cells[number],
            written: &mut written[number],
            resolved: &mut resolved[number],
            applied: &mut applied[number],
            origin: cursor(number, 0),
        }
    }

    /// The logs to tidy before the next block, as bits.
    #[inline(always)]
    pub fn untidy(&self, cpu: Cpu) -> u64 {
        const { assert!(LOGS == ROWS) };
        let room = |log| i32::from(cursor(log, TIDY_FROM - 1)) - i32::from(self.written[log]);
        negative_rows(&std::array::from_fn(room), cpu)
    }
}

/// One log. While it is open, the rows from `applied` to `resolved` hold outcomes.
pub(super) struct Log<'a> {
    pub cells: &'a mut Cells,
    written: &'a mut u16,
    resolved: &'a mut u16,
    applied: &'a mut u16,
    origin: u16,
}

impl Log<'_> {
    #[inline(always)]
    fn row(&self, cursor: u16) -> usize {
        usize::from(cursor - self.origin)
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.row(*self.resolved) != CLOSED
    }

    /// The rows of an open log that have no outcome yet.
    #[inline(always)]
    pub fn unresolved_rows(&self) -> usize {
        usize::from(*self.written - *self.resolved)
    }

    /// Lets INSTs be resolved in the log, after an instruction with the outcome `before`.
    #[inline(always)]
    pub fn open(&mut self, before: Outcome) {
        let (row, Codes { codes, times }) =
            (self.row(*self.applied) - 1, &mut self.cells.instructions);
        (codes[row], times[row], *self.resolved) = (before.0, 0, *self.applied);
    }

    #[inline(always)]
    pub fn close(&mut self) {
        *self.resolved = self.origin + CLOSED as u16;
    }

    /// Counts the next batch of an open log's outcomes as applied, and returns its rows.
    #[inline(always)]
    pub fn take_outcomes(&mut self) -> Option<Range<usize>> {
        let (start, count) =
            (self.row(*self.applied), (*self.resolved - *self.applied).min(ROWS as u16));
        *self.applied += count;
        (count > 0).then_some(start..start + usize::from(count))
    }

    /// The next code of a closed log, and its time.
    #[inline(always)]
    pub fn next_code(&self) -> Option<(u32, i32)> {
        let (row, Cells { instructions, stalls }) = (self.row(*self.applied), &*self.cells);
        let column = if stalls.codes[row] != FREE { stalls } else { instructions };
        (column.codes[row] != FREE).then(|| (column.codes[row] as u32 & 3, column.times[row]))
    }

    /// The next code of a closed log and its time, if it comes before `place`.
    #[inline(always)]
    pub fn take_code(&mut self, place: i32) -> Option<(u32, i32)> {
        let (row, Cells { instructions, stalls }) = (self.row(*self.applied), &mut *self.cells);
        let is_stall = stalls.codes[row] != FREE;
        let column = if is_stall { stalls } else { instructions };
        (column.codes[row] < place).then(|| {
            *self.applied += u16::from(!is_stall);
            (std::mem::replace(&mut column.codes[row], FREE) as u32 & 3, column.times[row])
        })
    }

    /// Drops the rows that are applied. Fewer than [`KEPT_ROWS`] may follow them.
    #[inline(always)]
    pub fn move_to_front(&mut self) {
        let (start, written) = (self.row(*self.applied), self.row(*self.written));
        let Codes { codes, times } = &mut self.cells.instructions;
        (codes[FIRST - 1], times[FIRST - 1]) = (codes[start - 1], times[start - 1]);
        for Codes { codes, times } in [&mut self.cells.instructions, &mut self.cells.stalls] {
            let kept =
                |column: &[i32]| *column[start..].first_chunk::<KEPT_ROWS>().expect("it has room");
            let (kept_codes, kept_times) = (kept(codes), kept(times));
            codes[FIRST..FIRST + ROWS].fill(FREE);
            if written >= FIRST + ROWS {
                codes[FIRST + ROWS..=written].fill(FREE);
            }
            codes[FIRST..][..KEPT_ROWS].copy_from_slice(&kept_codes);
            times[FIRST..][..KEPT_ROWS].copy_from_slice(&kept_times);
        }
        let shift = (start - FIRST) as u16;
        *self.resolved -= if self.is_open() { shift } else { 0 };
        (*self.written, *self.applied) = (*self.written - shift, *self.applied - shift);
    }
}
