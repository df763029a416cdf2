//! What the op of a gfx9 INST token says of an issued instruction.

use crate::Category;
use crate::tokens::Field;
use crate::tokens::gfx9::INST;

pub(crate) const PC_WRITE: u8 = 7;
pub(crate) const MESSAGE: u8 = 15;
pub(crate) const TRAP: u8 = 29;

/// What an INST token does at one phase.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub(super) struct Effect {
    /// [`Category::None`] for an op whose instruction is removed.
    pub category: Category,
    pub op: u8,
    /// Whether it does no more than give an instruction its kind and length.
    pub is_ordinary: bool,
    /// The cycles that the token waited for its SIMD's turn.
    pub lag: u8,
}

/// By phase, and then by [`Effect::row`].
pub(super) static EFFECTS: [[Effect; 128]; 4] = {
    let mut tables = [[Effect::new(0, 0, 0); 128]; 4];
    let mut index = 0;
    while index < 4 * 128 {
        let (phase, row) = (index / 128, index % 128);
        tables[phase][row] = Effect::new(row as u8 / 4, row as u8 % 4, phase as u8);
        index += 1;
    }
    tables
};

impl Effect {
    pub const fn new(op: u8, simd: u8, phase: u8) -> Effect {
        let (category, phase_offset) = match op {
            0 | 16 => (Category::Smem, 5),
            1 | 17 => (Category::Salu, 5),
            2 | 3 => (Category::Vmem, 0),
            4 | 14 => (Category::Flat, 0),
            6 => (Category::Lds, 1),
            5 | 18 | 28 => (Category::Valu, 2),
            12 => (Category::Jump, 1),
            13 => (Category::Next, 1),
            PC_WRITE => (Category::Salu, 0),
            TRAP => (Category::Context, 0),
            MESSAGE => (Category::Message, 1),
            _ => (Category::None, 0),
        };
        let is_special =
            matches!(category, Category::None) || matches!(op, PC_WRITE | TRAP | MESSAGE);
        let lag = (phase.wrapping_add(simd) % 4 + phase_offset) / 4 * 4;
        Effect { category, op, is_ordinary: !is_special, lag }
    }

    /// The op and the SIMD of the INST token that starts `word`.
    #[inline(always)]
    pub const fn row(word: u64) -> usize {
        const { INST.field(Field::Simd).and(INST.field(Field::Opcode)) }.of(word) as usize
    }

    /// The length of an instruction that issued `cycles` before its INST came.
    #[inline(always)]
    pub fn duration(self, cycles: i64) -> i64 {
        4 + (cycles - i64::from(self.lag)).max(0)
    }
}

/// The memory op that `op` issues again.
pub(super) fn replayed_by(op: u8) -> Option<u8> {
    match op {
        19 => Some(0),
        20 => Some(16),
        21 => Some(2),
        22 => Some(3),
        23 => Some(4),
        24 => Some(14),
        _ => None,
    }
}
