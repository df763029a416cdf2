//! What an INST says of its instruction, in one word.

use super::epoch::DELTA_SHIFT;
use super::ops::{EFFECTS, Effect};
use crate::Category;
use crate::tokens::gfx9::CYCLES_PER_DELTA;

/// From the top: the time of the instruction's last four cycles unless it issued later, whether
/// the wave's next instruction came before its INST, its op and its category.
#[derive(Clone, Copy)]
pub(super) struct Outcome(pub i32);

impl Outcome {
    pub const OVERTAKEN: i32 = 1 << (DELTA_SHIFT - 1);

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

/// Each [`Effect`] at one phase, as the outcome of an INST at time 0. The second byte of an INST
/// is the index.
pub(super) struct ShortEffects([i32; 256]);

impl ShortEffects {
    #[inline(always)]
    pub fn at(phase: u8) -> &'static ShortEffects {
        static TABLES: [ShortEffects; 4] = [
            ShortEffects::new(0),
            ShortEffects::new(1),
            ShortEffects::new(2),
            ShortEffects::new(3),
        ];
        &TABLES[usize::from(phase % 4)]
    }

    /// Negative for an op that is not ordinary, and may be for an INST at the start of an epoch.
    #[inline(always)]
    pub fn outcome(&self, inst: u64, time: i32) -> i32 {
        time + self.0[usize::from((inst >> 8) as u8)]
    }

    const fn new(phase: usize) -> ShortEffects {
        let (mut table, mut row) = (ShortEffects([0; _]), 0);
        while row < 256 {
            let Effect { category, op, is_ordinary, lag } =
                EFFECTS[phase][Effect::row((row as u64) << 8)];
            let lag = (lag as i32 / CYCLES_PER_DELTA as i32) << DELTA_SHIFT;
            table.0[row] = if is_ordinary { Outcome::new(-lag, op, category).0 } else { i32::MIN };
            row += 1;
        }
        table
    }
}
