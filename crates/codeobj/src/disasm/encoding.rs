//! What an instruction's format tells without its opcode, for words that LLVM cannot read.

use crate::gpu::Gpu;

const LITERAL: u32 = 0xff;
const LITERAL_64: u32 = 0xfe;
const SDWA: u32 = 0xf9;
/// First operands that announce a word of DPP or SDWA controls.
const EXTENSIONS: [u32; 4] = [0xe9, 0xea, SDWA, 0xfa];

/// Whether `code` starts with one of the invalid encodings on which LLVM faults instead of
/// refusing. No compiler emits them, but data among the code or a damaged file can.
pub(super) fn crashes_llvm(code: &[u8], gpu: &Gpu) -> bool {
    let &[first, second, ..] = code.as_chunks::<4>().0 else { return false };
    let (first, second) = (u32::from_le_bytes(first), u32::from_le_bytes(second));
    let field = |shift: u32, width: u32| (second >> shift) & ((1 << width) - 1);
    let is_reserved_selector = |shift| field(shift, 3) == 7;
    match (first >> 24, gpu.generation) {
        (0x00..=0x7f, ..=10) if first & 0x1ff == SDWA => {
            let is_comparison = first >> 25 == 0x3e;
            let bad_destination = !is_comparison && (is_reserved_selector(8) || field(11, 2) == 3);
            bad_destination || is_reserved_selector(16) || is_reserved_selector(24)
        }
        // A literal where gfx9 allows none: in 64-bit vector arithmetic, and as a buffer offset.
        (0xd0, ..=9) if first & 0xff == LITERAL => true, // a comparison's destination
        (0xd0..=0xd3, ..=9) => [0, 9, 18].into_iter().any(|shift| field(shift, 9) == LITERAL),
        (0xe0..=0xe3 | 0xe8..=0xeb, ..=9) => field(24, 8) == LITERAL,
        // A literal as the id of a gfx12 barrier.
        (0xbe, 12..) if first >> 23 == 0x17d => {
            matches!(first.to_le_bytes(), [0xff, 0x4e..=0x52 | 0x57, ..])
        }
        _ => false,
    }
}

/// The instruction that `code` starts with as a data directive, and its size.
///
/// New opcodes arrive in old formats, and the format gives the size. Stepping by one word instead
/// would read an instruction's operands as further instructions.
pub(super) fn raw_words(code: &[u8], gpu: &Gpu) -> (String, usize) {
    let (words, tail) = code.as_chunks::<4>();
    let words: Vec<_> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let Some(&first) = words.first() else {
        let bytes: Vec<_> = tail.iter().map(|byte| format!("{byte:#04x}")).collect();
        return (format!(".byte {}", bytes.join(", ")), tail.len());
    };
    let count = word_count(first, words.get(1).copied().unwrap_or(0), gpu);
    let texts: Vec<_> = words.iter().take(count).map(|word| format!("{word:#010x}")).collect();
    (format!(".long {}", texts.join(", ")), texts.len() * 4)
}

fn word_count(first: u32, second: u32, gpu: &Gpu) -> usize {
    let constant = |operand| match operand {
        LITERAL => 1,
        LITERAL_64 if gpu.is_gfx125x() => 2,
        _ => 0,
    };
    let vector = |operand| if EXTENSIONS.contains(&operand) { 1 } else { constant(operand) };
    let scalar = |shift: u32| constant((first >> shift) & 0xff);
    let three_sources = || {
        let source = |index: u32| (second >> (9 * index)) & 0x1ff;
        vector(source(0)).max(constant(source(1))).max(constant(source(2)))
    };
    match first >> 23 {
        0x000..=0x0ff => 1 + vector(first & 0x1ff), // VOP1, VOP2, VOPC
        0x17d => 1 + scalar(0),                     // SOP1
        0x100..=0x15f | 0x17e => 1 + scalar(0).max(scalar(8)), // SOP2, SOPC
        0x160..=0x17f => 1,                         // SOPK, SOPP
        _ => match (first >> 24, gpu.generation) {
            (0xd3, 9) if first >> 16 == 0xd3ac => 4, // a matrix product with its scales
            (0xc0..=0xc7 | 0xd0..=0xd3 | 0xd8..=0xe3 | 0xe8..=0xeb | 0xf0..=0xf3, ..=9) => 2,
            (0xcc | 0xd4..=0xd7, 10..) => 2 + three_sources(), // VOP3P, VOP3
            (0xc8..=0xcb, 11..) => 2 + constant(first & 0x1ff).max(constant(second & 0x1ff)), // VOPD
            (0xc4..=0xc7 | 0xcf..=0xd3 | 0xe4..=0xe7 | 0xec..=0xef, 12..) => 3,
            (0xcd | 0xd8..=0xe3 | 0xe8..=0xeb | 0xf0..=0xfb, 10..) => 2,
            _ => 1,
        },
    }
}

#[cfg(test)]
mod tests {
    use wavelens_testkit::kernels;

    use super::*;
    use crate::CodeObject;

    #[test]
    fn inferred_sizes_are_those_of_compiled_code() {
        for name in kernels::GPUS {
            let Some(path) = kernels::build(name, kernels::DebugInfo::None) else { return };
            let (object, gpu) = (CodeObject::open(path).unwrap(), Gpu::from_target(name).unwrap());
            let listings =
                object.symbols().iter().map(|symbol| object.instructions(symbol).unwrap());
            for instruction in listings.flatten() {
                // These carry a constant by their opcode, which no format can tell.
                if ["fmaak", "fmamk", "imm32"].iter().any(|part| instruction.text.contains(part)) {
                    continue;
                }
                let offset = object.file_offset(instruction.address).unwrap() as usize;
                let (_, size) = raw_words(&object.image()[offset..][..32], &gpu);
                assert_eq!(size, instruction.size as usize, "{name}: {}", instruction.text);
            }
        }
    }
}
