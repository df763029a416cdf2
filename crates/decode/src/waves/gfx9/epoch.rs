//! Places and times in 32 bits, counted from a recent point of the trace.

use crate::tokens::gfx9::CYCLES_PER_DELTA;

/// A time counts deltas above this many free bits.
pub(super) const DELTA_SHIFT: u32 = 10;
/// A place counts 16-bit words above three bits, which take an ISSUE code.
pub(super) const WORD_SHIFT: u32 = 3;

/// What places and times count from. None may be in use when it changes.
#[derive(Clone, Copy)]
pub(super) struct Epoch {
    pub byte_offset: usize,
    pub clock: i64,
}

impl Epoch {
    /// Both leave room for one more block.
    const BYTES: usize = 1 << 20;
    const CYCLES: i64 = CYCLES_PER_DELTA << (30 - DELTA_SHIFT);

    #[inline(always)]
    pub fn place(self, byte_offset: usize) -> Option<i32> {
        let bytes = byte_offset - self.byte_offset;
        (bytes < Self::BYTES).then_some((bytes as i32 / 2) << WORD_SHIFT)
    }

    #[inline(always)]
    pub fn time(self, clock: i64) -> Option<i32> {
        let cycles = clock.wrapping_sub(self.clock);
        (0..Self::CYCLES)
            .contains(&cycles)
            .then_some(((cycles / CYCLES_PER_DELTA) as i32) << DELTA_SHIFT)
    }

    #[inline(always)]
    pub fn byte_offset_at(self, place: i32) -> usize {
        self.byte_offset + 2 * (place >> WORD_SHIFT) as usize
    }

    #[inline(always)]
    pub fn clock_at(self, time: i32) -> i64 {
        self.clock + i64::from(cycles(time))
    }
}

/// The cycles since the epoch.
#[inline(always)]
pub(super) fn cycles(time: i32) -> i32 {
    (time >> DELTA_SHIFT) * CYCLES_PER_DELTA as i32
}
