//! Finds the ISSUE and INST tokens in a block of a gfx9 stream, without a branch on their kind.
//!
//! Those two and the time steps between them are nearly all of a trace. What a 16-bit word is then
//! follows from it and the word before it, so sixteen can be classified at once.

#[cfg(target_arch = "x86_64")]
mod avx2;

use super::epoch::{DELTA_SHIFT, WORD_SHIFT};
use crate::cpu::Cpu;
use crate::tokens::Field;
use crate::tokens::gfx9::{INST, ISSUE, MISC};

const WORDS: usize = 256;
const PREFIX_BITS: u16 = 0xf;
/// The bits that are 0 in a step of time.
const STEP_BITS: u16 =
    PREFIX_BITS | (MISC.field(Field::Type).mask() << MISC.field(Field::Type).low) as u16;

/// A block, after the word before it and with room to read a whole token at its end.
#[derive(Clone, Copy)]
pub(super) struct Window<'a>(&'a [[u8; 2]; WORDS + 2]);

/// What was found in a block, in one place so that the hot loops need one pointer to it.
#[repr(C, align(32))]
pub(super) struct Block {
    /// The time at each word, with its own delta.
    times: [i32; WORDS],
    words: [[u8; 2]; WORDS + 1],
    /// The words at which tokens start.
    issues: [u8; WORDS + 8],
    insts: [u8; WORDS + 8],
    found: Progress,
    place: i32,
}

/// An ISSUE or an INST.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub bits: u64,
    pub place: i32,
    pub time: i32,
}

impl Block {
    pub const EMPTY: Block = Block {
        times: [0; _],
        words: [[0; 2]; _],
        issues: [0; _],
        insts: [0; _],
        found: Progress { words: 0, issues: 0, insts: 0 },
        place: 0,
    };

    #[inline(always)]
    pub fn issue_count(&self) -> usize {
        self.found.issues
    }

    #[inline(always)]
    pub fn inst_count(&self) -> usize {
        self.found.insts
    }

    #[inline(always)]
    pub fn issue(&self, index: usize) -> Found {
        self.token(self.issues[index % WORDS])
    }

    #[inline(always)]
    pub fn inst(&self, index: usize) -> Found {
        self.token(self.insts[index % WORDS])
    }

    #[inline(always)]
    fn token(&self, word: u8) -> Found {
        let bytes = self.words.as_flattened()[2 * usize::from(word)..].first_chunk();
        Found {
            bits: bytes.map_or(0, |bytes| u32::from_le_bytes(*bytes).into()),
            place: self.place + (i32::from(word) << WORD_SHIFT),
            time: self.times[usize::from(word)],
        }
    }

    /// The place and the time at which it ends.
    #[inline(always)]
    pub fn end(&self) -> (i32, i32) {
        let last = self.found.words - 1;
        // It may have ended between the halves of an ISSUE.
        let words = self.found.words + usize::from(is_issue(u16::from_le_bytes(self.words[last])));
        (self.place + ((words as i32) << WORD_SHIFT), self.times[last])
    }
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

    /// Reads the block, which starts at `place` and `time`, up to its first token of another kind.
    #[inline(always)]
    pub fn read(self, block: &mut Block, place: i32, time: i32, cpu: Cpu) {
        block.place = place;
        #[cfg(target_arch = "x86_64")]
        if cpu.is_recent() {
            // SAFETY: the processor has the extensions.
            block.found = unsafe { avx2::scan(self, block, time) };
            return;
        }
        block.found = self.scan(block, time);
    }

    /// Stops at a token of another kind, and at the second half of an ISSUE that looks like an
    /// ISSUE, which would mislead the word after it.
    fn scan(self, block: &mut Block, mut time: i32) -> Progress {
        block.words.copy_from_slice(&self.0[1..]);
        let mut done = Progress::default();
        while done.words < WORDS {
            let (this, starts) = (self.word(done.words + 1), !is_issue(self.word(done.words)));
            if std::hint::select_unpredictable(starts, !is_common(this), is_issue(this)) {
                break;
            }
            let step_mask =
                u16::from(this & STEP_BITS == 0) * MISC.field(Field::Delta).mask() as u16;
            let delta = this >> MISC.field(Field::Delta).low & (step_mask | 1);
            time += i32::from(delta * u16::from(starts)) << DELTA_SHIFT;
            block.times[done.words] = time;
            (block.issues[done.issues], block.insts[done.insts]) =
                (done.words as u8, done.words as u8);
            done.issues += usize::from(starts & is_issue(this));
            done.insts += usize::from(starts & is_inst(this));
            done.words += 1;
        }
        done
    }
}
