//! Finds the ISSUE and INST tokens in a block of a gfx9 stream, without a branch on their kind.
//!
//! Those two and the time steps between them are nearly all of a trace. What a 16-bit word is then
//! follows from it and the word before it, so sixteen can be classified at once.

#[cfg(target_arch = "x86_64")]
mod avx2;

use crate::tokens::Field;
use crate::tokens::gfx9::{CYCLES_PER_DELTA, INST, ISSUE, MISC};

const WORDS: usize = 256;
const PREFIX_BITS: u16 = 0xf;
/// The bits that are 0 in a step of time.
const STEP_BITS: u16 =
    PREFIX_BITS | (MISC.field(Field::Type).mask() << MISC.field(Field::Type).low) as u16;

/// A block, after the word before it and with room to read a whole token at its end.
#[derive(Clone, Copy)]
pub(super) struct Window<'a>(&'a [[u8; 2]; WORDS + 2]);

/// Space for what is found in a block.
pub(super) struct Room {
    deltas: [u16; WORDS],
    issues: [u8; WORDS + 8],
    insts: [u8; WORDS + 8],
}

impl Room {
    pub const EMPTY: Room = Room { deltas: [0; _], issues: [0; _], insts: [0; _] };
}

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub window: Window<'a>,
    /// The sum of the deltas up to each word, with its own.
    pub deltas: &'a [u16; WORDS],
    /// The words at which tokens start.
    pub issues: &'a [u8],
    pub insts: &'a [u8],
    pub bytes: usize,
    pub cycles: i64,
}

/// How far a scan has got: through so many words, with the counts of what they hold.
#[derive(Clone, Copy, Default)]
struct Progress {
    words: usize,
    issues: usize,
    insts: usize,
}

#[inline(always)]
fn is_issue(word: u16) -> bool {
    word & PREFIX_BITS == ISSUE.prefix.into()
}

#[inline(always)]
fn is_inst(word: u16) -> bool {
    word & PREFIX_BITS == INST.prefix.into()
}

#[inline(always)]
fn is_common(word: u16) -> bool {
    is_issue(word) | is_inst(word) | (word & STEP_BITS == 0)
}

impl<'a> Window<'a> {
    /// The block that starts at `byte_offset`, unless it is padding, would be empty, or is near
    /// the end.
    #[inline(always)]
    pub fn at(trace: &'a [u8], byte_offset: usize) -> Option<Window<'a>> {
        let window = Window(trace.get(byte_offset - 2..)?.as_chunks().0.first_chunk()?);
        let is_padding = window.0[1..5] == [[0; 2]; 4];
        (is_common(window.word(1)) && !is_padding && !is_issue(window.word(0))).then_some(window)
    }

    #[inline(always)]
    fn word(self, index: usize) -> u16 {
        u16::from_le_bytes(self.0[index])
    }

    /// The bits of the token that starts at a word of the block.
    #[inline(always)]
    pub fn token(self, word: u8) -> u64 {
        let bytes = self.0.as_flattened()[2 + 2 * usize::from(word)..].first_chunk();
        bytes.map_or(0, |bytes| u32::from_le_bytes(*bytes).into())
    }

    /// Reads the block up to its first token of another kind.
    #[inline(always)]
    pub fn read(self, room: &'a mut Room) -> Block<'a> {
        let Progress { words, issues, insts } = self.scan_fastest(room);
        Block {
            window: self,
            deltas: &room.deltas,
            issues: &room.issues[..issues],
            insts: &room.insts[..insts],
            // It may have ended between the halves of an ISSUE.
            bytes: 2 * (words + usize::from(is_issue(self.word(words)))),
            cycles: CYCLES_PER_DELTA * i64::from(room.deltas[words - 1]),
        }
    }

    #[inline(always)]
    fn scan_fastest(self, room: &mut Room) -> Progress {
        #[cfg(target_arch = "x86_64")]
        if crate::cpu::is_recent() {
            // SAFETY: the processor has the extensions.
            return unsafe { avx2::scan(self, room) };
        }
        self.scan(room)
    }

    /// Stops at a token of another kind, and at the second half of an ISSUE that looks like an
    /// ISSUE, which would mislead the word after it.
    fn scan(self, room: &mut Room) -> Progress {
        let (mut done, mut deltas) = (Progress::default(), 0);
        while done.words < WORDS {
            let (this, starts) = (self.word(done.words + 1), !is_issue(self.word(done.words)));
            if std::hint::select_unpredictable(starts, !is_common(this), is_issue(this)) {
                break;
            }
            let step_mask =
                u16::from(this & STEP_BITS == 0) * MISC.field(Field::Delta).mask() as u16;
            let delta = this >> MISC.field(Field::Delta).low & (step_mask | 1);
            deltas += delta * u16::from(starts);
            room.deltas[done.words] = deltas;
            (room.issues[done.issues], room.insts[done.insts]) =
                (done.words as u8, done.words as u8);
            done.issues += usize::from(starts & is_issue(this));
            done.insts += usize::from(starts & is_inst(this));
            done.words += 1;
        }
        done
    }
}
