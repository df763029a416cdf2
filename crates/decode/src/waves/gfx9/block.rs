//! Finds the ISSUE and INST tokens in a block of a gfx9 stream, without a branch.
//!
//! Those two and the time steps between them are nearly all of a trace. What a 16-bit word is then
//! follows from it and the word before it, so a whole block is classified in vector registers.

use crate::tokens::Field;
use crate::tokens::gfx9::{CYCLES_PER_DELTA, INST, ISSUE, MISC};

const WORDS: usize = 64;

/// The bytes that a block looks at: one word before it and one after it too.
pub(super) type Window = [u8; 2 * (WORDS + 2)];

/// A token, as the deltas up to and including its own above the index of its first word plus 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Found(u32);

impl Found {
    #[inline(always)]
    pub fn cycles(self) -> i64 {
        CYCLES_PER_DELTA * i64::from(self.0 >> 8)
    }

    /// Its offset from the start of the block.
    #[inline(always)]
    pub fn byte_offset(self) -> usize {
        2 * usize::from((self.0 as u8).wrapping_sub(1) % WORDS as u8)
    }

    #[inline(always)]
    pub fn word(self, window: &Window) -> u64 {
        let bytes = window[2 + self.byte_offset()..].first_chunk().copied().unwrap_or_default();
        u32::from_le_bytes(bytes).into()
    }
}

pub(super) type Room = [Found; WORDS + 1];

pub(super) struct Block<'a> {
    pub tokens: &'a [Found],
    /// How far the stream and the clock advance over the block.
    pub bytes: usize,
    pub cycles: i64,
}

#[inline(always)]
fn is_issue(word: u16) -> bool {
    word & 0xf == ISSUE.prefix.into()
}

/// Whether a token is one that blocks hold: an ISSUE, an INST or a step in time.
#[inline(always)]
pub(super) fn is_common(word: u16) -> bool {
    is_issue(word) | (word & 0xf == INST.prefix.into()) | is_step(word)
}

#[inline(always)]
fn is_step(word: u16) -> bool {
    let kind = MISC.field(Field::Type);
    word & (0xf | (kind.mask() << kind.low) as u16) == 0
}

/// Reads the block that starts two bytes into `window`, up to its first token of another kind.
#[inline(always)]
pub(super) fn read<'a>(window: &Window, room: &'a mut Room) -> Block<'a> {
    let word = |index: usize| u16::from_le_bytes([window[2 * index], window[2 * index + 1]]);
    let (mut advances, mut kept, mut ends) = ([0u16; WORDS], [0u8; WORDS], [0u8; WORDS]);
    for index in 0..WORDS {
        let (this, continues) = (word(index + 1), is_issue(word(index)) & (index != 0));
        let delta = if is_step(this) { MISC } else { INST }.field(Field::Delta).mask() as u16;
        advances[index] = if continues { 1 } else { (this >> 4 & delta) << 8 | 1 };
        kept[index] = u8::from(!continues & !is_step(this));
        // The second half of an ISSUE that looks like an ISSUE would mislead the word after it.
        let misleads = is_issue(this) & is_issue(word(index + 2));
        ends[index] = u8::from(!continues & (!is_common(this) | misleads));
    }

    let groups = ends.as_chunks::<8>().0.iter().map(|group| u64::from_le_bytes(*group));
    let end = groups.enumerate().find(|&(_, group)| group != 0);
    let words = end.map_or(WORDS, |(index, group)| 8 * index + group.trailing_zeros() as usize / 8);

    let (mut count, mut total) = (0, 0);
    for (&advance, &keep) in advances.iter().zip(&kept).take(words) {
        total += u32::from(advance);
        // SAFETY: `count` grows by at most 1 for each of at most `WORDS` words.
        unsafe { *room.get_unchecked_mut(count) = Found(total) };
        count += usize::from(keep);
    }
    let overhang = usize::from(words == WORDS && is_issue(word(WORDS)));
    Block { tokens: &room[..count], bytes: 2 * (words + overhang), cycles: Found(total).cycles() }
}
