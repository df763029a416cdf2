//! The hot loop's tables of what a token's first byte says, derived from the token descriptions.

use super::log::{INSTRUCTION_COLUMN, READY_COLUMN};
use super::steps::Steps;
use crate::Family;
use crate::tokens::layout::Layout;
use crate::tokens::mi400::{Recency, rank_and_delta};
use crate::tokens::{Field, Kind, format};

/// A column for each fact, so that the byte indexes it as it is.
pub(super) struct Lanes {
    /// Four bits for each first four bits of a common token: its length in units of four bits.
    lengths: u64,
    is_common: [bool; 256],
    /// For each 12 bits, the tokens at their front that only move the clock: their length in bits,
    /// and the cycles that they add.
    fillers: [[u8; 2]; 1 << Self::FILLER_BITS],
    /// Only on MI400 does a delta reach into the second byte.
    deltas: [i32; 1 << Self::DELTA_BITS],
    /// MI400: what it does to the recency list, which is nothing unless it is a VALU token.
    pub orders: [[u8; 8]; 256],
    /// MI400: how many opcodes move the list, which is none unless it is an INST.
    pub moving_opcodes: [u8; 256],
    /// Where its rows start in [`Steps`].
    pub pages: [u32; 256],
    /// The bits after the first byte that choose a row.
    pub row_masks: [u32; 256],
    /// The column of a log that takes it, and the entries that it fills there.
    pub columns: [u32; 256],
    pub advances: [u32; 256],
}

/// The bits of an instruction token that decide its step and its log.
const fn deciding_bits(layout: &Layout) -> u32 {
    let (mut fields, mut bits): (&[Field], u64) = (&[Field::Slot, Field::Wave64, Field::Opcode], 0);
    while let [field, rest @ ..] = fields {
        (fields, bits) = (rest, bits | layout.field(*field).mask() << layout.field(*field).low);
    }
    bits as u32
}

impl Lanes {
    /// No token that the loop logs is longer, so two and the start of a third fit in its window.
    const LONGEST_BITS: u8 = 24;
    const FILLER_BITS: u8 = 12;
    const DELTA_BITS: u8 = 10;

    #[inline(always)]
    pub fn of(family: Family) -> &'static Lanes {
        static LANES: [Lanes; 4] = [
            Lanes::new(Family::Gfx10),
            Lanes::new(Family::Gfx11),
            Lanes::new(Family::Gfx12),
            Lanes::new(Family::Mi400),
        ];
        &LANES[(family as usize).wrapping_sub(Family::Gfx10 as usize) % 4]
    }

    /// The length in bits and the cycles of up to three fillers at the front of `word`.
    #[inline(always)]
    pub fn fillers(&self, word: u64) -> [u8; 2] {
        self.fillers[word as usize % (1 << Self::FILLER_BITS)]
    }

    /// The cycles that the common token at the front of `word` adds.
    #[inline(always)]
    pub fn delta(&self, word: u64) -> i32 {
        self.deltas[word as usize % (1 << Self::DELTA_BITS)]
    }

    /// Whether the hot loop may log a token that starts with `byte`.
    #[inline(always)]
    pub fn is_common(&self, byte: u8) -> bool {
        self.is_common[usize::from(byte)]
    }

    /// The length of the common token that starts `word`. Each token waits for the length of the
    /// one before, and a table in a register answers sooner than one in memory.
    #[inline(always)]
    pub fn length_bits(&self, word: u64) -> u32 {
        (self.lengths << 2).wrapping_shr(4_u32.wrapping_mul(word as u32)) as u32 & 0b11100
    }

    const fn new(family: Family) -> Lanes {
        let mut lanes = Lanes {
            lengths: 0,
            is_common: [false; 256],
            fillers: [[0; 2]; _],
            deltas: [0; _],
            orders: [Recency::order(None); 256],
            moving_opcodes: [0; 256],
            pages: [Steps::CLOSED; 256],
            row_masks: [0; 256],
            columns: [INSTRUCTION_COLUMN; 256],
            advances: [1; 256],
        };
        let (mut byte, mut rows) = (0, Steps::PASSIVE + 1);
        while byte < 256 {
            lanes.describe(family, byte, &mut rows);
            byte += 1;
        }
        assert!(rows as usize <= Steps::ROWS && lanes.lengths.leading_zeros() >= 2);
        let mut bits = 0;
        while bits < lanes.fillers.len() {
            lanes.fillers[bits] = Self::describe_fillers(family, bits as u64);
            bits += 1;
        }
        lanes
    }

    const fn describe_fillers(family: Family, bits: u64) -> [u8; 2] {
        let (mut length, mut cycles) = (0, 0);
        loop {
            let layout = format(family).layout_at(bits >> length);
            let is_filler =
                matches!(layout.kind, Kind::Nop | Kind::Time | Kind::AluExec | Kind::VmemExec);
            if !is_filler || length + layout.length_bits > Self::FILLER_BITS {
                return [length, cycles as u8];
            }
            cycles += layout.cycles(bits >> length);
            length += layout.length_bits;
        }
    }

    /// `rows` counts those that the pages so far take.
    const fn describe(&mut self, family: Family, byte: usize, rows: &mut u32) {
        let (word, layout) = (byte as u64, format(family).layout_at(byte as u64));
        let delta = layout.field(Field::Delta);
        let known_bits = if matches!(family, Family::Mi400) { Self::DELTA_BITS } else { 8 };
        let has_simple_delta = delta.mask() << delta.low >> known_bits == 0;
        let (length, shift) = (layout.length_bits as u64 / 4, byte % 16 * 4);
        let is_as_long = self.lengths >> shift & 15 == 0 || self.lengths >> shift & 15 == length;
        if !has_simple_delta || layout.length_bits > Self::LONGEST_BITS || !is_as_long {
            return;
        }
        let (rank, ranked_delta) = rank_and_delta(layout.field(Field::Index).of(word));
        let mut front = byte;
        while front < self.deltas.len() {
            let cycles = layout.cycles(front as u64) as i32;
            self.deltas[front] =
                if layout.has(Field::Index) { ranked_delta as i32 } else { cycles };
            front += 256;
        }
        if layout.has(Field::Index) {
            self.orders[byte] = Recency::order(Some(rank));
        } else if matches!(layout.kind, Kind::Inst) {
            self.moving_opcodes[byte] = Recency::OPCODES.end - Recency::OPCODES.start;
        }
        self.pages[byte] = match layout.kind {
            Kind::Inst | Kind::Valu | Kind::ImmedOne => self.page_of(family, byte, rows),
            Kind::WaveReady => {
                self.row_masks[byte] = layout.field(Field::Mask).mask() as u32;
                (self.columns[byte], self.advances[byte]) = (READY_COLUMN, 0);
                0
            }
            // A whole byte of zeros may be the start of padding, which is skipped faster elsewhere.
            Kind::Nop | Kind::Time if byte != 0 => Steps::FILLER,
            kind if super::is_passive(kind) => Steps::PASSIVE,
            _ => return,
        };
        (self.is_common[byte], self.lengths) = (true, self.lengths | length << shift);
    }

    /// Instruction tokens share a page if their first bytes differ only in time.
    const fn page_of(&mut self, family: Family, byte: usize, rows: &mut u32) -> u32 {
        let layout = format(family).layout_at(byte as u64);
        let bits = deciding_bits(layout);
        self.row_masks[byte] = (1 << (32 - (bits >> 8).leading_zeros())) - 1;
        let mut earlier = 0;
        while earlier < byte {
            let is_alike = format(family).layout_at(earlier as u64).kind as u8 == layout.kind as u8;
            if is_alike && (earlier ^ byte) as u32 & bits == 0 {
                return self.pages[earlier];
            }
            earlier += 1;
        }
        *rows += self.row_masks[byte] + 1;
        *rows - self.row_masks[byte] - 1
    }
}
