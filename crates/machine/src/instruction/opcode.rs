//! What a mnemonic alone says. It is worked out once, however often the mnemonic occurs.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Access, Matrix, Traits, Unit, flaw, matrix, memory, scalar, starts_with_any, vector};
use crate::register::Operand;
use crate::target::Target;

/// What the operands are for, in the order of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// Only sources.
    Sources,
    /// A result, then sources.
    Result,
    /// A result and a carry, then sources.
    TwoResults,
    /// The result is added to its destination.
    Accumulates,
    /// The result replaces only part of its destination.
    Merges,
    /// Two operands change places.
    Swaps,
    /// A result, two inputs and an accumulator.
    Matrix,
    /// Two sources, after a result if there are three operands.
    Compares,
    /// A result, then the address.
    Load,
    /// A result that replaces half of its register, then the address.
    HalfLoad,
    /// Only the address.
    Address,
    /// The address, the data, and perhaps a scalar base. After a result, if it returns one.
    AddressThenData,
    /// The data, then the address. If it returns a result, that replaces the data.
    DataThenAddress,
}

#[derive(Clone, Debug)]
pub(super) struct Opcode {
    pub mnemonic: Arc<str>,
    pub unit: Unit,
    pub traits: Traits,
    pub layout: Layout,
    pub cycles: u16,
    pub access: Option<Access>,
    pub matrix: Option<Matrix>,
    pub lane_bytes: u16,
    pub lane_operations: u8,
    /// Without a literal.
    pub size_bytes: u8,
    /// Whether it ends in `_e64`.
    pub states_long_form: bool,
    pub least_operands: u8,
    /// Whether a constant is part of its encoding, as in `v_fmaak_f32`.
    pub always_has_literal: bool,
    /// Whether a constant that is not inline makes it longer.
    pub takes_literal: bool,
    /// Whether it always has a result. Other atomics have one if a modifier says so.
    pub returns: bool,
    pub implicit_reads: SmallVec<[Operand; 4]>,
    pub implicit_writes: SmallVec<[Operand; 4]>,
}

const MATRIX: &[&str] = &["v_mfma_", "v_smfmac_", "v_wmma_", "v_swmmac_"];

impl Opcode {
    pub(super) fn of(word: &str, target: &Target) -> Opcode {
        let word = word.to_ascii_lowercase();
        let (mut name, mut traits, mut size_bytes) = (&word[..], Traits::empty(), 0);
        for (suffix, encoding, bytes) in [
            ("_dpp", Traits::DPP, 8),
            ("_sdwa", Traits::SDWA, 8),
            ("_e32", Traits::empty(), 4),
            ("_e64", Traits::empty(), 8),
        ] {
            if let Some(bare) = name.strip_suffix(suffix) {
                (name, traits, size_bytes) = (bare, traits | encoding, bytes);
            }
        }
        let mut opcode = Opcode {
            mnemonic: name.into(),
            unit: Unit::Internal,
            traits,
            layout: Layout::Result,
            cycles: *target.turn_cycles as u16,
            access: Access::of(name, false, false, target),
            matrix: None,
            lane_bytes: 0,
            lane_operations: 0,
            size_bytes,
            states_long_form: word.contains("_e64"),
            least_operands: 0,
            always_has_literal: false,
            takes_literal: false,
            returns: false,
            implicit_reads: SmallVec::new(),
            implicit_writes: SmallVec::new(),
        };
        let known = match name {
            _ if starts_with_any(name, MATRIX) && !name.contains("_ld_scale") => {
                opcode.unit = Unit::Matrix;
                matrix::describe(name, target, &mut opcode)
            }
            _ if name.starts_with("v_") => vector::describe(name, target, &mut opcode),
            _ if memory::unit_of(name).is_some() => memory::describe(name, target, &mut opcode),
            _ => scalar::describe(name, &mut opcode),
        };
        opcode.traits.set(Traits::UNKNOWN, known.is_none());
        opcode.size_bytes = opcode.size_bytes.max(4);
        opcode.always_has_literal = ["ak_f", "mk_f"].iter().any(|it| opcode.mnemonic.contains(it));
        opcode.least_operands = flaw::least_operands(&opcode);
        opcode
    }
}

/// A mnemonic without its prefix and its types: `mul_hi` for `v_mul_hi_u32_u24`.
pub(super) struct Stem(String);

impl Stem {
    pub(super) fn of(name: &str) -> Stem {
        let parts = name.split('_').skip(1).filter(|part| type_bits(part).is_none());
        Stem(parts.collect::<Vec<_>>().join("_"))
    }

    /// Whether it is one of the words of `list`. A word that ends in `*` is a prefix.
    pub(super) fn is(&self, list: &str) -> bool {
        list.split_ascii_whitespace().any(|word| match word.strip_suffix('*') {
            Some(prefix) => self.0.starts_with(prefix),
            None => self.0 == word,
        })
    }

    pub(super) fn has(&self, part: &str) -> bool {
        self.0.split('_').any(|each| each == part)
    }
}

/// The size of a type such as `b32`, `bf16`, `ushort` or `dwordx4`.
pub(super) fn type_bits(part: &str) -> Option<u16> {
    let (letters, digits) = part.split_at(part.bytes().take_while(u8::is_ascii_lowercase).count());
    let count = digits.parse::<u16>().ok().filter(|count| *count <= 512);
    match letters {
        "b" | "i" | "u" | "f" | "bf" | "fp" | "iu" => count,
        "dwordx" => count.map(|count| count * 32),
        _ if !digits.is_empty() => None,
        "byte" | "ubyte" | "sbyte" => Some(8),
        "short" | "ushort" | "sshort" => Some(16),
        "dword" => Some(32),
        _ => None,
    }
}
