//! What the op of a gfx9 INST token says of an issued instruction.

use crate::Category;

pub(crate) const PC_WRITE: u8 = 7;
pub(crate) const MESSAGE: u8 = 15;
pub(crate) const TRAP: u8 = 29;

#[derive(Clone, Copy)]
pub(crate) struct Op {
    /// [`Category::None`] for an op whose instruction is removed.
    pub category: Category,
    /// How far into the four-cycle round of the SIMDs the token is sent.
    pub phase_offset: u8,
}

pub(crate) static OPS: [Op; 32] = {
    let mut ops = [Op { category: Category::None, phase_offset: 0 }; 32];
    let mut op = 0;
    while op < 32 {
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
        ops[op as usize] = Op { category, phase_offset };
        op += 1;
    }
    ops
};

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
