//! A step as the logs hold it.

use super::opcodes::{Action, Step};
use crate::Category;

/// A [`Step`] and the number of its log, in one word. From the bottom: its category, its action,
/// its cycles, [`OVERTAKEN`](Self::OVERTAKEN) and the log.
#[derive(Clone, Copy)]
pub(super) struct PackedStep(pub i32);

impl PackedStep {
    /// A WAVE_READY of the cycle before was moved in front of it.
    pub const OVERTAKEN: i32 = 1 << 25;

    #[inline(always)]
    pub fn new(step: Step, log: usize) -> PackedStep {
        let Step { action, category, cycles } = step;
        PackedStep(
            category as i32 | (action as i32) << 4 | (cycles << 8 | (log as u32) << 26) as i32,
        )
    }

    /// The same step for `slot`, of one that was made for slot 0.
    #[inline(always)]
    pub fn for_slot(self, slot: u8) -> PackedStep {
        PackedStep(self.0.wrapping_add(i32::from(slot) << 26))
    }

    #[inline(always)]
    pub fn category_number(self) -> i32 {
        self.0 & 15
    }

    #[inline(always)]
    pub fn action_number(self) -> i32 {
        self.0 >> 4 & 15
    }

    #[inline(always)]
    pub fn cycles(self) -> i32 {
        self.0 >> 8 & 0x1_ffff
    }

    #[inline(always)]
    pub fn is_overtaken(self) -> bool {
        self.0 & Self::OVERTAKEN != 0
    }

    #[inline(always)]
    pub fn log(self) -> usize {
        (self.0 as u32 >> 26) as usize
    }

    #[inline]
    pub fn unpack(self) -> Step {
        Step {
            action: Action::ALL[self.action_number() as usize],
            category: Category::from_number(self.category_number() as u8).unwrap_or(Category::None),
            cycles: self.cycles() as u32,
        }
    }
}
