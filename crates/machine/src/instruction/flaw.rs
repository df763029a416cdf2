//! Slips in an instruction that a person typed. It is far from all that an assembler refuses.

use std::fmt;

use super::opcode::{Layout, Opcode, Stem, type_bits};
use super::operands::Operands;
use super::{Traits, Unit};
use crate::register::File;
use crate::target::{Isa, Target};
use crate::text::number;

/// Why an instruction cannot be what its author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// Its mnemonic is not known.
    Opcode,
    /// It is a matrix instruction of another family.
    OtherFamily,
    /// It has fewer operands than these.
    TooFewOperands(u8),
    /// It names a register that cannot be read, or that the GPU lacks.
    Register,
    /// What it waits for, or for how long, cannot be read.
    Count,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Flaw::Opcode => f.write_str("is not a known instruction"),
            Flaw::OtherFamily => f.write_str("is an instruction of another GPU"),
            Flaw::TooFewOperands(1) => f.write_str("needs an operand"),
            Flaw::TooFewOperands(least) => write!(f, "needs at least {least} operands"),
            Flaw::Register => f.write_str("names a register that does not exist"),
            Flaw::Count => f.write_str("has a count that cannot be read"),
        }
    }
}

const TWO_SOURCES: &str = "add* sub* mul* min* max* and* or* xor* xnor nand nor lshl* lshr* ashr* \
    cndmask cselect ldexp bfe bfm mac* fmac* dot* pk_* readlane writelane";
const THREE_SOURCES: &str = "fma mad fmaak fmamk add3 or3 xor3 min3 max3 med3 lshl_add lshl_or \
    add_lshl and_or perm bfi alignbit pk_fma pk_mad";

const TYPE_BITS: [u16; 15] = [1, 2, 3, 4, 6, 8, 16, 24, 32, 48, 64, 96, 128, 256, 512];

/// `rest` is the text after the mnemonic.
pub(super) fn find(opcode: &Opcode, rest: &str, target: &Target) -> Option<Flaw> {
    let operands = Operands::of(rest);
    let mut types = opcode.mnemonic.split('_').filter_map(type_bits);
    let is_cdna = target.isa <= Isa::Cdna4;
    let lacks = |file, end| match file {
        File::Vector => end > 256 && target.isa <= Isa::Rdna4,
        File::Accumulation => !is_cdna,
        _ => false,
    };
    let mut registers = operands.registers.iter().map(|(_, register)| register);
    let is_arithmetic = matches!(opcode.unit, Unit::Valu | Unit::Salu | Unit::Matrix);
    if opcode.traits.contains(Traits::UNKNOWN) || types.any(|bits| !TYPE_BITS.contains(&bits)) {
        Some(Flaw::Opcode)
    } else if opcode.unit == Unit::Matrix && opcode.mnemonic.contains("mfma") != is_cdna {
        Some(Flaw::OtherFamily)
    } else if operands.count < opcode.least_operands {
        Some(Flaw::TooFewOperands(opcode.least_operands))
    } else if !counts_are_readable(&opcode.mnemonic, rest) {
        Some(Flaw::Count)
    } else {
        (operands.is_unreadable && opcode.unit != Unit::Branch
            || operands.has_stray_name && is_arithmetic && !opcode.mnemonic.contains("interp")
            || registers.any(|it| lacks(it.first.file(), it.first.number() + u32::from(it.count))))
        .then_some(Flaw::Register)
    }
}

fn counts_are_readable(mnemonic: &str, rest: &str) -> bool {
    let is_limit = |limit: &str| {
        limit.trim_start_matches([' ', '&', ',']).split_once('(').is_some_and(|(counter, count)| {
            ["vmcnt", "expcnt", "lgkmcnt"].contains(&counter.trim())
                && number(count).is_some_and(|count| (0..64).contains(&count))
        })
    };
    match mnemonic {
        _ if number(rest).is_some() => true,
        "s_waitcnt" => rest.strip_suffix(')').is_some_and(|all| all.split(')').all(is_limit)),
        "s_nop" | "s_sleep" | "s_setprio" | "s_clause" => false,
        _ => !(mnemonic.starts_with("s_wait_") && mnemonic.ends_with("cnt")),
    }
}

pub(super) fn least_operands(opcode: &Opcode) -> u8 {
    let name = &*opcode.mnemonic;
    let stem =
        Stem::of(name.strip_prefix("v_").filter(|it| it.starts_with("dual_")).unwrap_or(name));
    match (opcode.unit, opcode.layout) {
        (Unit::Matrix, _) => 4,
        (Unit::Salu, _) if opcode.traits.contains(Traits::COMPARE) => 2,
        (Unit::Valu | Unit::Salu, Layout::Sources) => 0,
        (Unit::Salu, _) if stem.is("get*") => 1,
        (Unit::Salu, _) if stem.is("addk* mulk") || stem.has("saveexec") || stem.has("wrexec") => 2,
        (Unit::Valu, _) if stem.is(THREE_SOURCES) => 4,
        (Unit::Valu | Unit::Salu, _) => 2 + u8::from(stem.is(TWO_SOURCES)),
        (Unit::Branch, _) => 1,
        (Unit::Internal, _) => u8::from(stem.is("nop waitcnt* setprio sleep delay_alu clause")),
        _ if stem.has("addtid") || stem.has("lds") || stem.is("param_load direct_load") => 0,
        _ => 2 * u8::from(opcode.traits.intersects(Traits::LOAD | Traits::STORE)),
    }
}
