//! The hot loop's table of what each token does, derived from the opcodes.

use super::lanes::Lanes;
use super::log::{CLOSED_LOG, FILLER_LOG, FIRST_SLOT_LOG, OTHER_SIMD_LOG};
use super::opcodes::{Action, Settings, Step};
use super::packed_step::PackedStep;
use crate::tokens::gfx10::WAVE_READY;
use crate::tokens::{Field, format};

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
    pub const CLOSED: u32 = 0;
    pub const FILLER: u32 = 1 << WAVE_READY.field(Field::Mask).width;
    pub const PASSIVE: u32 = Self::FILLER + 1;
    pub const ROWS: usize = Self::FILLER as usize + 17_000;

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
