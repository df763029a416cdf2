//! The tables of the hot loop, derived from the token descriptions and the opcodes.

use super::log::Entry;
use super::opcodes::{Action, Settings, Step};
use super::slots::{OTHER_SIMD_LOG, SLOTS};
use crate::Family;
use crate::tokens::mi400::rank_and_delta;
use crate::tokens::{Field, Kind, format};

/// The step of every instruction token under one header, a column for each part.
///
/// Its rows are the opcodes for 32 lanes, then those for 64, then the tokens with no opcode.
pub(super) struct Steps {
    settings: Option<Settings>,
    pub heads: [u64; Self::ROWS],
    pub actions: [Action; Self::ROWS],
    /// Bits that turn a token's slot into the number of its log.
    pub log_bits: [u8; Self::ROWS],
}

impl Default for Steps {
    fn default() -> Steps {
        Steps { settings: None, heads: [0; _], actions: [Action::Unrecorded; _], log_bits: [0; _] }
    }
}

impl Steps {
    const ROWS: usize = 1024;
    /// MI400 has twice the opcodes, and no waves of 64 lanes.
    const WAVE64: u32 = 256;
    const VECTOR: u32 = 512;
    const IMMEDIATE: u32 = 514;
    const NOTHING: u32 = 515;

    pub fn configure(&mut self, settings: Settings) {
        if self.settings.replace(settings) == Some(settings) {
            return;
        }
        let opcodes = (0..Self::VECTOR).map(|row| match row.checked_sub(Self::WAVE64) {
            Some(opcode) if settings.family != Family::Mi400 => settings.step(opcode).for_wave64(),
            _ => settings.step(row),
        });
        let others = [Step::VECTOR, Step::VECTOR.for_wave64(), Step::IMMEDIATE];
        for (row, step) in opcodes.chain(others).enumerate() {
            (self.heads[row], self.actions[row]) = (Entry::head_of(step), step.action);
            self.log_bits[row] =
                if step.action == Action::OtherSimd { OTHER_SIMD_LOG as u8 } else { 0 };
        }
        self.log_bits[Self::NOTHING as usize] = SLOTS as u8;
    }
}

/// All that a token's first byte says, a column for each fact so that the byte indexes it as it is.
pub(super) struct Lanes {
    /// The length of each token that the loop logs, and 0 for the others. The second column also
    /// leaves out passive tokens, for when one of them has a loss to report.
    pub length_bits: [[u8; 256]; 2],
    /// For each 12 bits, the tokens at their front that only move the clock: the cycles that they
    /// add, above their length in bits.
    fillers: [u16; 1 << Self::FILLER_BITS],
    pub is_ready: [bool; 256],
    pub delta: [i64; 256],
    pub slot_shift: [u8; 256],
    /// MI400: the rank of a VALU token in the recency list.
    pub rank: [Option<u8>; 256],
    opcode_mask: [u32; 256],
    first_row: [u32; 256],
    opcode_shift: u8,
}

impl Lanes {
    /// No token that the loop logs is longer, so two and the start of a third fit in its window.
    const LONGEST_BITS: u8 = 24;
    const FILLER_BITS: u8 = 12;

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
        self.fillers[word as usize % (1 << Self::FILLER_BITS)].to_le_bytes()
    }

    /// The opcode of the INST token that starts `word`, and 0 for any other token.
    #[inline(always)]
    pub fn opcode(&self, word: u64) -> u32 {
        (word >> self.opcode_shift) as u32 & self.opcode_mask[word as u8 as usize]
    }

    /// The row in [`Steps`] of the token that starts `word`.
    #[inline(always)]
    pub fn row(&self, word: u64) -> usize {
        (self.opcode(word) | self.first_row[word as u8 as usize]) as usize % Steps::ROWS
    }

    const fn new(family: Family) -> Lanes {
        let mut lanes = Lanes {
            length_bits: [[0; 256]; 2],
            fillers: [0; _],
            is_ready: [false; 256],
            delta: [0; 256],
            // A token with no slot reads as slot 0 or 1.
            slot_shift: [63; 256],
            rank: [None; 256],
            opcode_mask: [0; 256],
            first_row: [Steps::NOTHING; 256],
            opcode_shift: 0,
        };
        let mut byte = 0;
        while byte < 256 {
            lanes.describe(family, byte);
            byte += 1;
        }
        let mut bits = 0;
        while bits < lanes.fillers.len() {
            lanes.fillers[bits] = Self::describe_fillers(family, bits as u64);
            bits += 1;
        }
        lanes
    }

    const fn describe_fillers(family: Family, bits: u64) -> u16 {
        let (mut length, mut cycles) = (0, 0);
        loop {
            let layout = format(family).layout_at(bits >> length);
            let is_filler =
                matches!(layout.kind, Kind::Nop | Kind::Time | Kind::AluExec | Kind::VmemExec);
            if !is_filler || length + layout.length_bits > Self::FILLER_BITS {
                return (cycles as u16) << 8 | length as u16;
            }
            cycles += layout.cycles(bits >> length);
            length += layout.length_bits;
        }
    }

    const fn describe(&mut self, family: Family, byte: usize) {
        let (layout, word) = (format(family).layout_at(byte as u64), byte as u64);
        let (delta, opcode) = (layout.field(Field::Delta), layout.field(Field::Opcode));
        let wave64 = layout.field(Field::Wave64).of(word) as u32;
        self.delta[byte] = delta.of(word) as i64 + layout.delta_bias as i64;
        self.opcode_mask[byte] = opcode.mask() as u32;
        self.is_ready[byte] = matches!(layout.kind, Kind::WaveReady);
        if layout.has(Field::Slot) {
            self.slot_shift[byte] = layout.field(Field::Slot).low;
        }
        if layout.has(Field::Index) {
            let (rank, delta) = rank_and_delta(layout.field(Field::Index).of(word));
            (self.rank[byte], self.delta[byte]) = (Some(rank), delta as i64);
        }
        match layout.kind {
            Kind::Inst => {
                (self.first_row[byte], self.opcode_shift) = (wave64 * Steps::WAVE64, opcode.low)
            }
            Kind::Valu => self.first_row[byte] = Steps::VECTOR + wave64,
            Kind::ImmedOne | Kind::ImmedMask => self.first_row[byte] = Steps::IMMEDIATE,
            _ => {}
        }

        if delta.low + delta.width > 8 || layout.length_bits > Self::LONGEST_BITS {
            return;
        }
        // A whole byte of zeros may be the start of padding, which is skipped faster elsewhere.
        let is_lone_nop = matches!(layout.kind, Kind::Nop) && byte != 0;
        if is_lone_nop
            || matches!(layout.kind, Kind::Inst | Kind::Valu | Kind::ImmedOne | Kind::Time)
        {
            self.length_bits[0][byte] = layout.length_bits;
            self.length_bits[1][byte] = layout.length_bits;
        } else if super::is_passive(layout.kind) {
            self.length_bits[0][byte] = layout.length_bits;
        }
    }
}
