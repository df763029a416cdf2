//! The hot loops: the ISSUEs of a block into the logs, and then its INSTs.

use std::ops::Range;

use super::{CELLS, COLUMN, Cells, FREE, Logs, ROOM, log_of_inst};
use crate::Category;
use crate::tokens::Field;
use crate::tokens::gfx9::{ISSUE, code};
use crate::tokens::layout::Bits;
use crate::waves::gfx9::block::{Block, Found};
use crate::waves::gfx9::outcome::{Outcome, ShortEffects};

impl Logs {
    /// The cells from `cell` on into the next column.
    #[inline(always)]
    fn at(cells: &mut [Cells; ROOM], cell: u16) -> &mut [i32; COLUMN + 2] {
        const { assert!(u16::MAX as usize + COLUMN + 2 <= ROOM * CELLS) };
        // SAFETY: `Cells` is `CELLS` integers with no padding, and any `u16` leaves room enough.
        unsafe { &mut *cells.as_mut_ptr().cast::<i32>().add(cell.into()).cast() }
    }

    /// Logs the ISSUEs of a block from `first` on, up to a code that needs the full rules. Returns
    /// that ISSUE, and a mask for its codes from there on.
    #[inline(always)]
    pub fn push_issues(&mut self, block: &Block, first: usize) -> Option<(usize, u32)> {
        /// By code: the column that takes it, and the rows that it fills. An ISSUE with no code
        /// reads as 0, and finds a column of times, which is never free.
        static MOVES: [[u16; 4]; 2] = {
            const { assert!(code::STALLED == 1) };
            [[COLUMN as u16, 2 * COLUMN as u16, 0, 0], [0, 0, 1, 1]]
        };
        let Logs { cells: all_cells, written, latest, .. } = self;
        let (all_cells, mut issues) = (&mut **all_cells, block.issues(first));
        while let Some(Found { bits, place, time }) = issues.next() {
            const SIMD: Bits = ISSUE.field(Field::Simd);
            // The bits of the SIMD stay in their place, where they count bytes of both tables.
            let bytes = (bits & SIMD.mask() << SIMD.low) as usize;
            let codes = (bits >> ISSUE.field(Field::Codes).low) as usize;
            let mut slots = (codes | codes >> 1) & 0x5_5555;
            let rest = |slots| Some((block.issue_count() - issues.len() - 1, slots as u32 * 3));
            if time <= std::mem::replace(&mut latest[bytes / 4], time) {
                std::hint::cold_path();
                return rest(slots);
            }
            let written = &mut written[bytes / 2..][..16];
            // An ISSUE has one code or several at random, but taking several with no branch was slower.
            loop {
                let shift = slots.trailing_zeros() as usize & 30;
                let (code, written) = (codes >> shift & 3, &mut written[shift / 2]);
                let cursor = *written;
                let cells = Self::at(all_cells, cursor + MOVES[0][code]);
                if cells[0] != FREE {
                    std::hint::cold_path();
                    return rest(slots);
                }
                *written = cursor + MOVES[1][code];
                (cells[0], cells[COLUMN]) = (place | code as i32, time);
                slots &= slots - 1;
                if slots == 0 {
                    break;
                }
            }
        }
        None
    }

    /// Follows INSTs of a block, and returns the first that needs the full rules. This restates a
    /// few rules of `Wave` for speed; a property test holds the two equal.
    #[inline(always)]
    pub fn resolve_insts(
        &mut self,
        block: &Block,
        range: Range<usize>,
        phase: &mut u8,
    ) -> Option<usize> {
        let (all_cells, all_resolved) = (&mut *self.cells, &mut self.resolved);
        let mut effects = ShortEffects::at(*phase);
        let mut insts = block.insts(range.clone());
        while let Some(Found { bits, place, time }) = insts.next() {
            let unusual = || Some(range.end - insts.len() - 1);
            let resolved = &mut all_resolved[log_of_inst(bits)];
            let mut cursor = *resolved;
            // An immediate, or a free row.
            while Self::at(all_cells, cursor)[0] & 1 == 1 {
                std::hint::cold_path();
                let is_stalled = Self::at(all_cells, cursor + 2 * COLUMN as u16)[0] != FREE;
                let cells = Self::at(all_cells, cursor);
                if cells[0] > place || is_stalled {
                    return unusual();
                }
                cells[0] = Outcome::new(cells[COLUMN], 0, Category::Immed).0;
                cursor += 1;
                *resolved = cursor;
            }
            let cells = Self::at(all_cells, cursor - 1);
            let ([before, this, next, after_next], issue) =
                ([0, 1, 2, 3].map(|row| cells[row]), cells[COLUMN + 1]);
            let outcome = effects.outcomes[usize::from((bits >> 8) as u8)];
            if this > place || outcome < 0 || after_next < place {
                std::hint::cold_path();
                return unusual();
            }
            let overtaken = (next - place) >> 31;
            // The phase moves at 1% to 7% of real instructions: too seldom for branchless code to pay.
            if issue <= before | overtaken {
                std::hint::cold_path();
                *phase = phase.wrapping_add(1);
                effects = ShortEffects::at(*phase);
            }
            let last_time = issue.max(time - effects.lags[usize::from((bits >> 8) as u8)]);
            cells[1] = last_time | outcome | overtaken & Outcome::OVERTAKEN;
            *resolved = cursor + 1;
        }
        None
    }
}
