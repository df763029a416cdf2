//! The length of an instruction, as an assembler would encode its text.

use super::opcode::{Layout, Opcode};
use super::operands::Operands;
use super::{Traits, Unit};
use crate::register::{File, Register};
use crate::target::{Isa, Target};

pub(super) fn of(opcode: &Opcode, operands: &Operands<'_>, target: &Target) -> u8 {
    let is_short = opcode.unit == Unit::Valu && opcode.size_bytes == 4;
    let own = if is_short && !fits_short_form(opcode, operands) { 8 } else { opcode.size_bytes };
    let name = &*opcode.mnemonic;
    let takes_wide_literal = target.isa > Isa::Rdna4 && own == 4 && name.ends_with("64");
    own + match () {
        _ if operands.has_wide_literal && takes_wide_literal => 8,
        _ if opcode.always_has_literal => 4 << u8::from(takes_wide_literal),
        _ if opcode.takes_literal && operands.has_literal => 4,
        // The lanes' selectors follow the long form.
        _ if opcode.traits.contains(Traits::DPP) && opcode.states_long_form => 4,
        _ if name.starts_with("image_") && target.isa < Isa::Rdna4 => {
            4 * operands.listed_registers.saturating_sub(1).div_ceil(4).min(3)
        }
        _ => 0,
    }
}

/// That form has no modifiers, a VGPR as its second source, and VCC as its mask.
fn fits_short_form(opcode: &Opcode, operands: &Operands<'_>) -> bool {
    let at = |place| operands.registers.iter().find(|it| it.0 == place).map(|it| it.1.first);
    let is_vcc = |place| place >= operands.count || at(place) == Some(Register::VCC_LO);
    let is_vector =
        |place| place >= operands.count || at(place).is_some_and(|it| it.file() == File::Vector);
    let name = &*opcode.mnemonic;
    let takes_them = match opcode.layout {
        _ if opcode.always_has_literal || name.contains("interp") => {
            return true;
        }
        Layout::Compares if operands.count == 2 => is_vector(1),
        Layout::Compares => is_vcc(0) && is_vector(2),
        Layout::TwoResults => is_vcc(1) && is_vector(3) && is_vcc(4),
        _ => is_vector(2) && is_vcc(3),
    };
    takes_them && operands.modifiers.is_empty() && !operands.is_decorated
}
