//! The shape of a matrix instruction, and for how long it holds its unit.

use serde::Serialize;

use super::Traits;
use super::opcode::{Layout, Opcode};
use crate::register::Operand;
use crate::target::{Isa, Target};

/// The type of a matrix instruction's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named as in assembly")]
pub enum Format {
    F64,
    F32,
    Xf32,
    F16,
    Bf16,
    F8,
    I8,
    F6,
    F4,
    I4,
}

/// A matrix instruction multiplies `blocks` pairs of an m × k and a k × n matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matrix {
    /// m, n and k.
    pub shape: [u8; 3],
    /// How many products it forms.
    pub blocks: u8,
    /// The wider of its inputs.
    pub input: Format,
    /// For how long it keeps other vector arithmetic out.
    pub valu_cycles: u8,
}

impl Matrix {
    /// Its multiplications and additions, as if a sparse input were dense.
    pub fn operations(&self) -> u64 {
        2 * u64::from(self.blocks) * self.shape.iter().map(|size| u64::from(*size)).product::<u64>()
    }
}

/// Describes `v_mfma_*`, `v_smfmac_*`, `v_wmma_*` and `v_swmmac_*`.
pub(super) fn describe(name: &str, target: &Target, opcode: &mut Opcode) -> Option<()> {
    let is_sparse = name.starts_with("v_s");
    opcode.traits.set(Traits::SPARSE, is_sparse);
    opcode.traits.set(Traits::SCALED, name.contains("_scale"));
    opcode.layout = if is_sparse { Layout::Accumulates } else { Layout::Matrix };
    opcode.size_bytes = if opcode.traits.contains(Traits::SCALED) { 16 } else { 8 };
    opcode.implicit_reads.push(Operand::EXEC);

    let mut parts = name.split('_').skip_while(|part| part.matches('x').count() < 2);
    let mut sizes = parts.next()?.splitn(3, 'x');
    let (m, n, rest) = (sizes.next()?.parse().ok()?, sizes.next()?.parse().ok()?, sizes.next()?);
    // Before gfx942 the type follows the shape at once, and the blocks are not stated.
    let (k, joined_type) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let k: u8 = k.parse().ok()?;
    let stated_blocks = parts.clone().find_map(|part| part.strip_suffix('b')?.parse().ok());
    let input = std::iter::once(joined_type).chain(parts).find_map(format)?;
    let blocks = stated_blocks.unwrap_or_else(|| unstated_blocks(name, m, k, input, joined_type));
    let mut matrix = Matrix { shape: [m, n, k], blocks, input, valu_cycles: 0 };
    opcode.cycles = time(&mut matrix, name, target);
    opcode.matrix = Some(matrix);
    Some(())
}

fn format(name: &str) -> Option<Format> {
    Some(match name {
        "f64" => Format::F64,
        "f32" => Format::F32,
        "xf32" => Format::Xf32,
        "f16" => Format::F16,
        "bf16" => Format::Bf16,
        "fp8" | "bf8" | "f8f6f4" => Format::F8,
        "i8" | "iu8" => Format::I8,
        "f4" => Format::F4,
        "iu4" => Format::I4,
        _ => return None,
    })
}

/// In the old spelling, each lane holds a fixed number of inputs, which blocks share out.
fn unstated_blocks(name: &str, m: u8, k: u8, input: Format, joined_type: &str) -> u8 {
    let lane_inputs = match input {
        _ if joined_type.is_empty() => return 1,
        Format::F64 | Format::F32 => 1,
        Format::Bf16 if !name.ends_with("_1k") => 2,
        _ => 4,
    };
    (64 * lane_inputs / (u32::from(m) * u32::from(k)).max(1)).clamp(1, 16) as u8
}

/// The inputs of an `f8f6f4` instruction are as its modifiers say: 0 and 1 have eight bits, 2 and
/// 3 six, and 4 four.
pub(super) fn narrowed(matrix: &mut Matrix, widest: i64, name: &str, target: &Target) -> u16 {
    matrix.input = match widest {
        ..2 => Format::F8,
        2 | 3 => Format::F6,
        _ => Format::F4,
    };
    time(matrix, name, target)
}

/// Sets the hold on the VALU, and gives the length.
fn time(matrix: &mut Matrix, name: &str, target: &Target) -> u16 {
    let Matrix { shape: [m, _, k], blocks, input, .. } = *matrix;
    let is_sparse = name.starts_with("v_s");
    let has_own_unit = target.isa <= Isa::Cdna4;
    let cycles = match input {
        Format::F64 if has_own_unit && m == 4 => 16,
        Format::F64 if has_own_unit => *target.double_matrix_cycles,
        _ if has_own_unit => {
            let is_slow = target.isa < Isa::Cdna3 || blocks > 1 || input == Format::F32;
            let is_wide = input == Format::F8 && name.ends_with("f8f6f4");
            (u16::from(m) << u8::from(is_slow || is_wide)).clamp(8, 64)
        }
        Format::I4 if target.isa <= Isa::Rdna3 => 16,
        _ if target.isa <= Isa::Rdna3 => 32,
        Format::F16 | Format::Bf16 if target.isa == Isa::Rdna4 => 16,
        _ if target.isa == Isa::Rdna4 => 8,
        Format::F32 | Format::I8 => 16,
        Format::F8 if k <= 64 || is_sparse => 4,
        _ => 8,
    };
    let holds_valu = !has_own_unit || input <= Format::F32;
    // The VALU is kept out while the inputs are read: two turns, where one has four registers.
    let lane_inputs = u32::from(m) * u32::from(k) * u32::from(blocks) / 64;
    let is_wide = lane_inputs >= if input <= Format::Bf16 { 8 } else { 16 };
    matrix.valu_cycles =
        if holds_valu { cycles as u8 } else { 4 << u8::from(is_sparse || is_wide) };
    cycles
}
