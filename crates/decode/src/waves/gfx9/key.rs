//! A token's place in the stream and its time, in one word that orders tokens.

use crate::tokens::gfx9::CYCLES_PER_DELTA;

/// From the top: deltas since the epoch, 16-bit words since the epoch, and two bits for a code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(pub u64);

impl Key {
    /// What one delta adds to a key, as a shift.
    pub const DELTA_SHIFT: u32 = 16;
    /// What one word of the stream adds to a key.
    pub const WORD: u32 = 4;
    /// After every token.
    pub const LAST: Key = Key(u64::MAX);

    #[inline(always)]
    pub fn plus(self, increment: u32) -> Key {
        Key(self.0 + u64::from(increment))
    }

    #[inline(always)]
    pub fn code(self) -> u32 {
        self.0 as u32 % Self::WORD
    }
}

/// What keys count from. No key may be in use when it changes.
#[derive(Clone, Copy)]
pub(super) struct Epoch {
    pub byte_offset: usize,
    pub clock: i64,
}

impl Epoch {
    /// Keys reach this far past the epoch, with room for one more block.
    pub const BYTES: usize = (1 << Key::DELTA_SHIFT) / Key::WORD as usize * 2 - 1024;

    #[inline(always)]
    pub fn key(self, byte_offset: usize, time: i64) -> Key {
        let deltas = (time - self.clock) as u64 / CYCLES_PER_DELTA as u64;
        Key((deltas << Key::DELTA_SHIFT)
            | ((byte_offset - self.byte_offset) as u64 / 2 * u64::from(Key::WORD)))
    }

    #[inline(always)]
    pub fn time(self, key: Key) -> i64 {
        self.clock + CYCLES_PER_DELTA * (key.0 >> Key::DELTA_SHIFT) as i64
    }

    #[inline(always)]
    pub fn byte_offset(self, key: Key) -> usize {
        self.byte_offset + usize::from(key.0 as u16) / Key::WORD as usize * 2
    }
}
