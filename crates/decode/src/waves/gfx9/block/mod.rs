//! Finds the ISSUE and INST tokens in a block of a gfx9 stream, without a branch on their kind.
//!
//! Those two and the time steps between them are nearly all of a trace. What a 16-bit word is then
//! follows from it and the word before it, so sixteen can be classified at once.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::ops::Range;

use super::epoch::{DELTA_SHIFT, WORD_SHIFT};
use crate::cpu::Cpu;
use crate::tokens::Field;
use crate::tokens::gfx9::{INST, ISSUE, MISC, SLOTS, WAVE_END, WAVE_START};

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
    bystanders: [u8; WORDS],
    found: Progress,
    place: i32,
}

/// A token of a block.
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
        bystanders: [0; _],
        found: Progress { words: 0, time: 0, issues: 0, insts: 0, bystanders: 0 },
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
    pub fn issues(&self, first: usize) -> impl ExactSizeIterator<Item = Found> {
        self.tokens(&self.issues[first..self.found.issues])
    }

    #[inline(always)]
    pub fn insts(&self, range: Range<usize>) -> impl ExactSizeIterator<Item = Found> {
        self.tokens(&self.insts[range])
    }

    #[inline(always)]
    pub fn issue(&self, index: usize) -> Found {
        self.token(self.place, self.issues[index])
    }

    #[inline(always)]
    pub fn inst(&self, index: usize) -> Found {
        self.token(self.place, self.insts[index])
    }

    /// The starts and ends of waves on other compute units.
    #[inline(always)]
    pub fn bystanders(&self) -> impl Iterator<Item = Found> {
        self.tokens(&self.bystanders[..self.found.bystanders])
    }

    #[inline(always)]
    fn tokens<'a>(&'a self, words: &'a [u8]) -> impl ExactSizeIterator<Item = Found> {
        let first_place = self.place;
        words.iter().map(move |&word| self.token(first_place, word))
    }

    #[inline(always)]
    fn token(&self, first_place: i32, word: u8) -> Found {
        let bytes = self.words.as_flattened()[2 * usize::from(word)..].first_chunk();
        Found {
            bits: bytes.map_or(0, |bytes| u32::from_le_bytes(*bytes).into()),
            place: (first_place as usize + (usize::from(word) << WORD_SHIFT)) as i32,
            time: self.times[usize::from(word)],
        }
    }

    /// The place and the time at which it ends.
    #[inline(always)]
    pub fn end(&self) -> (i32, i32) {
        (self.place + ((self.found.words as i32) << WORD_SHIFT), self.found.time)
    }
}

/// How far a scan has got: through so many words, with the counts of what they hold.
#[derive(Clone, Copy, Default)]
struct Progress {
    words: usize,
    time: i32,
    issues: usize,
    insts: usize,
    bystanders: usize,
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

    /// Reads the block, which starts at `place` and `time`, up to a token that may bear on how
    /// those after it are read.
    #[inline(always)]
    pub fn read(self, block: &mut Block, place: i32, time: i32, traced_cu: u8, cpu: Cpu) {
        let mut done = Progress { time, ..Progress::default() };
        loop {
            done = self.scan_fastest(block, done, cpu);
            if is_issue(self.word(done.words)) {
                // It ended between the halves of an ISSUE.
                block.words[done.words] = self.0[done.words + 1];
                done.words += 1;
                break;
            }
            let Some(words) = self.bystander_at(done.words, traced_cu) else { break };
            let delta = WAVE_END.cycles(self.word(done.words + 1).into()) as i32;
            done.time += delta << DELTA_SHIFT;
            block.words[done.words..][..2].copy_from_slice(&self.0[done.words + 1..][..2]);
            (block.times[done.words], block.bystanders[done.bystanders]) =
                (done.time, done.words as u8);
            (done.words, done.bystanders) = (done.words + words, done.bystanders + 1);
        }
        (block.place, block.found) = (place, done);
    }

    /// The length of the token at a word, if it starts or ends a wave that is not traced.
    #[inline(always)]
    fn bystander_at(self, index: usize, traced_cu: u8) -> Option<usize> {
        let word = u64::from(self.word(Some(index).filter(|&index| index < WORDS - 2)? + 1));
        let get = |field| WAVE_END.field(field).of(word);
        let words = [WAVE_START, WAVE_END]
            .map(|layout| (layout.matches(word as u8), usize::from(layout.length_bits / 16)));
        let (_, words) = words.into_iter().find(|&(matches, _)| matches)?;
        let is_traced = get(Field::Sa) == 0 && get(Field::Cu) == traced_cu.into();
        // Its last word must not mislead the one after it.
        (!is_traced && get(Field::Slot) < SLOTS as u64 && !is_issue(self.word(index + words)))
            .then_some(words)
    }

    #[inline(always)]
    fn scan_fastest(self, block: &mut Block, done: Progress, cpu: Cpu) -> Progress {
        #[cfg(target_arch = "x86_64")]
        if cpu.is_recent() {
            // SAFETY: the processor has the extensions.
            return unsafe { avx2::scan(self, block, done) };
        }
        self.scan(block, done)
    }

    /// Stops at a token of another kind, and at the second half of an ISSUE that looks like an
    /// ISSUE, which would mislead the word after it.
    fn scan(self, block: &mut Block, mut done: Progress) -> Progress {
        while done.words < WORDS {
            let (this, starts) = (self.word(done.words + 1), !is_issue(self.word(done.words)));
            if std::hint::select_unpredictable(starts, !is_common(this), is_issue(this)) {
                break;
            }
            let step_mask =
                u16::from(this & STEP_BITS == 0) * MISC.field(Field::Delta).mask() as u16;
            let delta = this >> MISC.field(Field::Delta).low & (step_mask | 1);
            done.time += i32::from(delta * u16::from(starts)) << DELTA_SHIFT;
            (block.times[done.words], block.words[done.words]) = (done.time, this.to_le_bytes());
            (block.issues[done.issues], block.insts[done.insts]) =
                (done.words as u8, done.words as u8);
            done.issues += usize::from(starts & is_issue(this));
            done.insts += usize::from(starts & is_inst(this));
            done.words += 1;
        }
        done
    }
}
