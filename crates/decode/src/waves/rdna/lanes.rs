//! The tables of the hot loop, derived from the token descriptions and the opcodes.

use super::log::{
    CLOSED_LOG, FILLER_LOG, FIRST_SLOT_LOG, INSTRUCTION_COLUMN, OTHER_SIMD_LOG, PackedStep,
    READY_COLUMN,
};
use super::opcodes::{Action, Settings, Step};
use crate::Family;
use crate::tokens::gfx10::WAVE_READY;
use crate::tokens::layout::Layout;
use crate::tokens::mi400::rank_and_delta;
use crate::tokens::{Field, Kind, format};

/// The step and the log of every token under one header.
///
/// A token's first byte names a page, and its other bits a row in it. The first page is that of
/// WAVE_READY. It is large, but only the rows with one slot are ever touched.
pub(super) struct Steps {
    settings: Option<Settings>,
    rows: Box<[i32; Self::ROWS]>,
}

impl Default for Steps {
    fn default() -> Steps {
        const { assert!(CLOSED_LOG == 0) };
        let rows = vec![0; Self::ROWS].try_into().expect("the length is the same");
        Steps { settings: None, rows }
    }
}

impl Steps {
    /// The row of a WAVE_READY for no slot, whose log is closed.
    const CLOSED: u32 = 0;
    const FILLER: u32 = 1 << WAVE_READY.field(Field::Mask).width;
    const PASSIVE: u32 = Self::FILLER + 1;
    const ROWS: usize = Self::FILLER as usize + 17_000;

    pub fn configure(&mut self, settings: Settings) {
        if self.settings.replace(settings) == Some(settings) {
            return;
        }
        let mut set = |row: u32, step, log| self.rows[row as usize] = PackedStep::new(step, log).0;
        for slot in 0..WAVE_READY.field(Field::Mask).width {
            set(1 << slot, Step::VECTOR, FIRST_SLOT_LOG + usize::from(slot));
        }
        set(Self::FILLER, Step::VECTOR, FILLER_LOG);
        let (lanes, mut last_page) = (Lanes::of(settings.family), Self::PASSIVE);
        for byte in 0..256 {
            let (layout, page) =
                (format(settings.family).layout_at(byte), lanes.pages[byte as usize]);
            if page <= last_page {
                continue;
            }
            last_page = page;
            let opcode = layout.field(Field::Opcode);
            let (rows, slot) = (lanes.row_masks[byte as usize] + 1, layout.field(Field::Slot));
            let rows_per_opcode = if opcode.width == 0 { rows } else { 1 << (opcode.low - 8) };
            for first in (0..rows).step_by(rows_per_opcode as usize) {
                let word = |row| u64::from(row) << 8 | byte;
                let step = settings.step_of(layout, word(first));
                for row in first..first + rows_per_opcode {
                    let own_log = FIRST_SLOT_LOG + slot.of(word(row)) as usize;
                    set(
                        page + row,
                        step,
                        if step.action == Action::OtherSimd { OTHER_SIMD_LOG } else { own_log },
                    );
                }
            }
        }
    }

    /// Closes the log to passive tokens while one of them has a loss to report.
    #[inline(always)]
    pub fn table(&mut self, has_loss_to_report: bool) -> StepTable<'_> {
        let log = if has_loss_to_report { CLOSED_LOG } else { FILLER_LOG };
        self.rows[Self::PASSIVE as usize] = PackedStep::new(Step::VECTOR, log).0;
        StepTable(&self.rows)
    }
}

#[derive(Clone, Copy)]
pub(super) struct StepTable<'a>(&'a [i32; Steps::ROWS]);

impl StepTable<'_> {
    /// The step of the token that starts `word`, whose first byte is `byte`.
    #[inline(always)]
    pub fn get(self, lanes: &Lanes, byte: usize, word: u64) -> PackedStep {
        let row = (word as u32 >> 8 & lanes.row_masks[byte]) + lanes.pages[byte];
        // SAFETY: `Lanes::new` asserts that all its pages fit, and gives the single rows no mask.
        PackedStep(unsafe { *self.0.get_unchecked(row as usize) })
    }
}

/// All that a token's first byte says, a column for each fact so that the byte indexes it as it is.
pub(super) struct Lanes {
    /// Four bits for each first four bits of a common token: its length in units of four bits.
    lengths: u64,
    is_common: [bool; 256],
    /// For each 12 bits, the tokens at their front that only move the clock: their length in bits,
    /// and the cycles that they add.
    fillers: [[u8; 2]; 1 << Self::FILLER_BITS],
    pub deltas: [i32; 256],
    /// MI400: the bits of the second byte that go on with a delta from the first one's last bit.
    pub high_delta_masks: [u8; 256],
    /// MI400: the rank of a VALU token in the recency list.
    pub ranks: [Option<u8>; 256],
    /// Where its rows start in [`Steps`].
    pages: [u32; 256],
    row_masks: [u32; 256],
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
            deltas: [0; 256],
            high_delta_masks: [0; 256],
            ranks: [None; 256],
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
        assert!(rows as usize <= Steps::ROWS);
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
        let high_delta_mask = (delta.mask() << delta.low >> 8) as u8;
        let has_simple_delta =
            high_delta_mask == 0 || matches!(family, Family::Mi400) && delta.low == 7;
        let (length, shift) = (layout.length_bits as u64 / 4, byte % 16 * 4);
        let is_as_long = self.lengths >> shift & 15 == 0 || self.lengths >> shift & 15 == length;
        if !has_simple_delta || layout.length_bits > Self::LONGEST_BITS || !is_as_long {
            return;
        }
        (self.deltas[byte], self.high_delta_masks[byte]) =
            (layout.cycles(word) as i32, high_delta_mask);
        if layout.has(Field::Index) {
            let (rank, delta) = rank_and_delta(layout.field(Field::Index).of(word));
            (self.ranks[byte], self.deltas[byte]) = (Some(rank), delta as i32);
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
