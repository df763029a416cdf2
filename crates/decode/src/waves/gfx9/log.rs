//! The ISSUE codes of each wave slot that are not applied yet.
//!
//! ISSUEs and INSTs interleave at random, so following each at once would mispredict on most. The
//! codes wait here instead. INSTs cannot wait in turn, since all waves share their estimate of the
//! phase, but each only leaves its [`Outcome`] in the place of its code.

use std::ops::Range;

use super::block::{Block, Found};
use super::epoch::DELTA_SHIFT;
use super::ops::{EFFECTS, Effect};
use crate::Category;
use crate::cpu::Cpu;
use crate::tokens::Field;
use crate::tokens::gfx9::{CYCLES_PER_DELTA, INST, ISSUE, code};
use crate::waves::columns::{ROWS, negative_rows};

pub(super) const LOGS: usize = 64;

/// A row of a log is two cells: one for a stall, which may stay free, and one for an instruction.
pub(super) const ROW: usize = 2;
/// The row before it holds the outcome of the instruction applied last.
pub(super) const FIRST: usize = 16;
/// A log that has got to this cell is tidied before the next block, which adds 128 codes at most.
const TIDY_FROM: usize = FIRST + 48 * ROW;
/// With room to read a whole batch from any row.
const COLUMN: usize = TIDY_FROM + (128 + 24) * ROW;
/// What [`Log::move_to_front`] can keep.
pub(super) const KEPT_CELLS: usize = 8;
/// After every place.
pub(super) const FREE: i32 = i32::MAX;
/// A free cell, at which no INST finds its instruction.
const CLOSED: usize = COLUMN - 3 * ROW + 1;

/// A resolved instruction: from the top, the time of its last four cycles, whether the wave's next
/// instruction came before its INST, its op and its category.
#[derive(Clone, Copy)]
pub(super) struct Outcome(pub i32);

impl Outcome {
    const OVERTAKEN: i32 = 1 << 9;

    #[inline(always)]
    pub const fn new(last_time: i32, op: u8, category: Category) -> Outcome {
        Outcome(last_time | (op as i32) << 4 | category as i32)
    }

    #[inline(always)]
    pub fn category_number(self) -> i32 {
        self.0 & 15
    }

    #[inline(always)]
    pub fn op(self) -> usize {
        self.0 as usize >> 4 & 31
    }

    #[inline(always)]
    pub fn is_overtaken(self) -> bool {
        self.0 & Self::OVERTAKEN != 0
    }

    #[inline(always)]
    pub fn is(self, category: Category) -> bool {
        self.category_number() == category as i32
    }
}

/// For each [`Effect`] at one phase: its lag as a time, and its [`Outcome`] at time 0, which is
/// negative if it is special.
type ShortEffects = [[i32; 128]; 2];

static SHORT_EFFECTS: [ShortEffects; 4] = {
    let (mut table, mut index) = ([[[0; 128]; 2]; 4], 0);
    while index < 4 * 128 {
        let Effect { category, op, is_ordinary, lag } = EFFECTS[index / 128][index % 128];
        let [lags, outcomes] = &mut table[index / 128];
        lags[index % 128] = (lag as i32 / CYCLES_PER_DELTA as i32) << DELTA_SHIFT;
        outcomes[index % 128] = if is_ordinary { Outcome::new(0, op, category).0 } else { -1 };
        index += 1;
    }
    table
};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Cells {
    /// A code with its place, until an outcome replaces it.
    pub codes: [i32; COLUMN],
    pub times: [i32; COLUMN],
}

/// Cursors count cells across all logs. As wide words, processors would guess that each load
/// repeats the last store, which is mostly wrong here and costs much on Zen 3.
pub(super) struct Logs {
    written: [u16; LOGS],
    /// The instruction cell that the next INST is for, or [`CLOSED`].
    resolved: [u16; LOGS],
    applied: [u16; LOGS],
    /// The time of each SIMD's latest ISSUE. The times in a log rise strictly.
    latest: [i32; 4],
    cells: Box<[Cells; LOGS]>,
}

const fn cursor(log: usize, cell: usize) -> u16 {
    (log * 2 * COLUMN + cell) as u16
}

const _: () = assert!(size_of::<Cells>() == 8 * COLUMN && LOGS * 2 * COLUMN <= 1 << 16);

#[inline(always)]
pub(super) fn log_of_inst(word: u64) -> usize {
    const { INST.field(Field::Slot).and(INST.field(Field::Simd)) }.of(word) as usize
}

impl Default for Logs {
    fn default() -> Logs {
        let cursors = |cell| std::array::from_fn(|log| cursor(log, cell));
        Logs {
            written: cursors(FIRST),
            resolved: cursors(CLOSED),
            applied: cursors(FIRST),
            latest: [-1; 4],
            cells: crate::waves::boxed_array(|| Cells { codes: [FREE; _], times: [0; _] }),
        }
    }
}

impl Logs {
    /// Empties and closes every log.
    pub fn clear(&mut self) {
        for number in 0..LOGS {
            let Log { cells, written, resolved, applied, origin } = self.get(number);
            cells.codes[FIRST..usize::from(*written - origin)].fill(FREE);
            [*written, *applied, *resolved] =
                [FIRST, FIRST, CLOSED].map(|cell| cursor(number, cell));
        }
        self.latest = [-1; 4];
    }

    #[inline(always)]
    pub fn get(&mut self, number: usize) -> Log<'_> {
        let Logs { written, resolved, applied, cells, .. } = self;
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
        let room = std::array::from_fn(|log| {
            i32::from(cursor(log, TIDY_FROM - 1)) - i32::from(self.written[log])
        });
        negative_rows(&room, cpu)
    }

    /// The cells from `cursor` on, which is one of the cursors.
    #[inline(always)]
    fn at(cells: &mut [Cells; LOGS], cursor: usize) -> &mut [i32; COLUMN + ROW + 1] {
        debug_assert!(cursor % (2 * COLUMN) <= CLOSED && cursor / (2 * COLUMN) < LOGS);
        // SAFETY: `Cells` is two columns with no padding. No cursor gets past `CLOSED` in the first:
        // each log is tidied between blocks, and no INST is resolved at a free cell.
        unsafe { &mut *cells.as_mut_ptr().cast::<i32>().add(cursor).cast() }
    }

    /// Logs the ISSUEs of a block from `first` on, up to a code that needs the full rules. Returns
    /// that ISSUE, and its codes from there on.
    #[inline(always)]
    pub fn push_issues(&mut self, block: &Block, first: usize) -> Option<(usize, u32)> {
        let (all_cells, all_written, latest) =
            (&mut *self.cells, &mut self.written, &mut self.latest);
        for index in first..block.issue_count().min(128) {
            let Found { bits, place, time } = block.issue(index);
            let simd = ISSUE.field(Field::Simd).of(bits) as usize;
            let mut codes = ISSUE.field(Field::Codes).of(bits) as u32;
            if time <= std::mem::replace(&mut latest[simd], time) {
                return Some((index, codes));
            }
            while codes != 0 {
                let slot = codes.trailing_zeros() / 2;
                let (code, written) =
                    (codes >> (2 * slot) & 3, &mut all_written[simd << 4 | slot as usize]);
                // An odd cursor is after a stall, and only an issue, which is even, may follow that.
                const _: () =
                    assert!(code::STALLED == 1 && code::ISSUED == 2 && code::IMMEDIATE == 3);
                if u32::from(*written) & code & 1 == 1 {
                    return Some((index, codes));
                }
                let cell = u32::from(*written) | code >> 1;
                let cells = Self::at(all_cells, cell as usize);
                (cells[0], cells[COLUMN], *written) = (place | code as i32, time, cell as u16 + 1);
                codes &= !3 << (2 * slot);
            }
        }
        None
    }

    /// Follows INSTs of a block, and returns the first that needs the full rules. This restates a
    /// few rules of [`Wave`](super::wave::Wave) for speed; a property test holds the two equal.
    #[inline(always)]
    pub fn resolve_insts(
        &mut self,
        block: &Block,
        insts: Range<usize>,
        phase: &mut u8,
    ) -> Option<usize> {
        let (all_cells, all_resolved) = (&mut *self.cells, &mut self.resolved);
        let mut effects = &SHORT_EFFECTS[usize::from(*phase % 4)];
        let mut index = insts.start;
        while index < insts.end.min(256) {
            let Found { bits, place, time } = block.inst(index);
            let resolved = &mut all_resolved[log_of_inst(bits)];
            let cursor = usize::from(*resolved);
            let cells = Self::at(all_cells, cursor - ROW);
            let [before, this, next, after_next] = [0, 1, 2, 3].map(|row| cells[row * ROW]);
            let issue = cells[COLUMN + ROW];
            if this > place {
                return Some(index);
            }
            if this & 1 == 1 {
                std::hint::cold_path();
                (cells[ROW], *resolved) =
                    (Outcome::new(issue, 0, Category::Immed).0, (cursor + ROW) as u16);
                continue;
            }
            let outcome = effects[1][Effect::row(bits)];
            if outcome < 0 || after_next < place {
                return Some(index);
            }
            let overtaken = (next - place) >> 31;
            if issue <= before | overtaken {
                std::hint::cold_path();
                *phase = phase.wrapping_add(1);
                effects = &SHORT_EFFECTS[usize::from(*phase % 4)];
            }
            let last_time = issue.max(time - effects[0][Effect::row(bits)]);
            cells[ROW] = last_time | outcome | overtaken & Outcome::OVERTAKEN;
            (*resolved, index) = ((cursor + ROW) as u16, index + 1);
        }
        None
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
    pub fn written(&self) -> usize {
        usize::from(*self.written - self.origin)
    }

    #[inline(always)]
    pub fn applied(&self) -> usize {
        usize::from(*self.applied - self.origin)
    }

    #[inline(always)]
    pub fn set_applied(&mut self, cell: usize) {
        *self.applied = self.origin + cell as u16;
    }

    /// Where the first row without an outcome starts, if the log is open.
    #[inline(always)]
    pub fn resolved(&self) -> Option<usize> {
        let cell = usize::from(*self.resolved - self.origin);
        (cell != CLOSED).then(|| cell - 1)
    }

    /// Lets INSTs be resolved in the log, after an instruction with the outcome `before`.
    #[inline(always)]
    pub fn open(&mut self, before: Outcome) {
        let row_start = self.applied() / ROW * ROW;
        self.set_applied(row_start);
        (self.cells.codes[row_start - 1], *self.resolved) = (before.0, *self.applied + 1);
    }

    #[inline(always)]
    pub fn close(&mut self) {
        *self.resolved = self.origin + CLOSED as u16;
    }

    /// Gives the first row without an outcome one, if it is an immediate that came before the INST
    /// of the row before. The full rules could not tell that any more.
    #[inline(always)]
    pub fn resolve_overtaking_immediate(&mut self) {
        let (Some(row_start), Cells { codes, times }) = (self.resolved(), &mut *self.cells) else {
            return;
        };
        if Outcome(codes[row_start - 1]).is_overtaken() && codes[row_start + 1] & 1 == 1 {
            codes[row_start + 1] = Outcome::new(times[row_start + 1], 0, Category::Immed).0;
            *self.resolved += ROW as u16;
        }
    }

    /// The next cell that holds a code.
    #[inline(always)]
    pub fn next_code(&self) -> Option<usize> {
        (self.applied()..self.written()).find(|&cell| self.cells.codes[cell] != FREE)
    }

    /// Drops the rows that are applied. No more than `KEPT_CELLS` may follow them.
    #[inline(always)]
    pub fn move_to_front(&mut self) {
        let (start, written) = (self.applied() / ROW * ROW, self.written());
        let Cells { codes, times } = &mut *self.cells;
        let kept = |column: &[i32]| -> [i32; KEPT_CELLS] {
            std::array::from_fn(|cell| column[start + cell])
        };
        let (before, kept_codes, kept_times) = (codes[start - 1], kept(codes), kept(times));
        codes[FIRST..].as_chunks_mut::<16>().0[..(written - FIRST).div_ceil(16)].fill([FREE; 16]);
        codes[FIRST - 1] = before;
        codes[FIRST..][..KEPT_CELLS].copy_from_slice(&kept_codes);
        times[FIRST..][..KEPT_CELLS].copy_from_slice(&kept_times);

        let shift = (start - FIRST) as u16;
        *self.resolved -= if self.resolved().is_some() { shift } else { 0 };
        (*self.written, *self.applied) = (*self.written - shift, *self.applied - shift);
    }
}
