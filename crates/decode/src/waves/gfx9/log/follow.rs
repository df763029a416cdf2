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
    /// The cells from the one before `cursor`, to the last column and a few rows on.
    #[inline(always)]
    fn around(cells: &mut [Cells; ROOM], cursor: u16) -> &mut [i32; CELLS] {
        const { assert!(u16::MAX as usize + CELLS <= ROOM * CELLS) };
        debug_assert!(cursor > 0);
        // SAFETY: `Cells` is `CELLS` integers with no padding. No cursor is before the row `FIRST`,
        // and any `u16` leaves room enough after it.
        unsafe { &mut *cells.as_mut_ptr().cast::<i32>().add(usize::from(cursor) - 1).cast() }
    }

    /// Logs the ISSUEs of a block from `first` on, up to a code that needs the full rules. Returns
    /// that ISSUE, and its codes from there on.
    #[inline(always)]
    pub fn push_issues(&mut self, block: &Block, first: usize) -> Option<(usize, u32)> {
        /// By code, the column that takes it. An ISSUE with no code reads as 0, and finds a column
        /// of times, which is never free.
        static COLUMNS: [u8; 4] = {
            const { assert!(code::STALLED == 1) };
            [COLUMN as u8 / 2, COLUMN as u8, 0, 0]
        };
        let Logs { cells: all_cells, written, latest, .. } = self;
        let (all_cells, mut issues) = (&mut **all_cells, block.issues(first));
        while let Some(Found { bits, place, time }) = issues.next() {
            const SIMD: Bits = ISSUE.field(Field::Simd);
            // The bits of the SIMD stay in their place, where they count bytes of both tables.
            let bytes = (bits & SIMD.mask() << SIMD.low) as usize;
            let mut codes = ISSUE.field(Field::Codes).of(bits) as u32;
            let rest = |codes| Some((block.issue_count() - issues.len() - 1, codes));
            if time <= std::mem::replace(&mut latest[bytes / 4], time) {
                std::hint::cold_path();
                return rest(codes);
            }
            let written = &mut written[bytes / 2..][..16];
            // An ISSUE has one code or several at random, but taking several with no branch was slower.
            loop {
                let shift = codes.trailing_zeros() as usize & 30;
                let (code, written) = (codes >> shift & 3, &mut written[shift / 2]);
                let cursor = *written;
                let column = 2 * usize::from(COLUMNS[code as usize]);
                let cells = &mut Self::around(all_cells, cursor)[1 + column..];
                if cells[0] != FREE {
                    std::hint::cold_path();
                    return rest(codes);
                }
                // A stall fills no row.
                *written = cursor + code as u16 / 2;
                (cells[0], cells[COLUMN]) = (place | code as i32, time);
                codes ^= code << shift;
                if codes == 0 {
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
            while Self::around(all_cells, cursor)[1] & 1 == 1 {
                std::hint::cold_path();
                let cells = &mut Self::around(all_cells, cursor)[1..];
                if cells[0] > place || cells[2 * COLUMN] != FREE {
                    return unusual();
                }
                cells[0] = Outcome::new(cells[COLUMN], 0, Category::Immed).0;
                cursor += 1;
                *resolved = cursor;
            }
            let cells = Self::around(all_cells, cursor);
            let ([before, this, next, after_next], issue) =
                ([0, 1, 2, 3].map(|row| cells[row]), cells[COLUMN + 1]);
            let mut outcome = effects.outcome(bits, time);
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
                outcome = effects.outcome(bits, time);
            }
            cells[1] = outcome | overtaken & Outcome::OVERTAKEN;
            *resolved = cursor + 1;
        }
        None
    }
}
