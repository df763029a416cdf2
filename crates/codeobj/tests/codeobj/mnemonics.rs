//! Every opcode that LLVM knows gets the category that its encoding stands for.

use std::collections::BTreeSet;
use std::fmt::Write;

use wavelens_testkit::decode::{Category, classify};

use crate::*;

/// Four words for each sample: more than any instruction takes.
type Sample = [u32; 4];
const SAMPLE_BYTES: u64 = size_of::<Sample>() as u64;

/// An instruction format: its fixed bits, and where its opcode is.
struct Format {
    category: Category,
    word: u32,
    opcode_shift: u32,
    opcode_bits: u32,
    /// Operands to try, as bits of the first word and a second word. Each opcode accepts only some.
    operands: &'static [(u32, u32)],
}

const PLAIN: &[(u32, u32)] = &[(0, 0)];
const SCALAR: &[(u32, u32)] = &[(0, 0), (0x80, 0), (0x7c, 0), (0x7d, 0)];
const VECTOR: &[(u32, u32)] = &[(0, 0), (0x100, 0)];
const VECTOR_3: &[(u32, u32)] = &[
    (0, 0),
    (0, 0x100),
    (0, 0x2_0100),
    (0, 0x0402_0100),
    (0x4000, 0x1802_0100),
    (0x4000, 0x1c02_0100),
    (0x7e, 0x2_0100),
];
/// With and without a scalar base, and a returned value.
const MEMORY: &[(u32, u32)] =
    &[(0, 0), (0, 0x7c << 16), (0, 0x7d << 16), (0, 0x7f << 16), (1 << 16, 0), (1 << 14, 0)];
const MEMORY_12: &[(u32, u32)] = &[(0, 0), (0x7c, 0), (0, 1 << 20), (0x7c, 1 << 20), (0, 1 << 23)];
const IMAGE: &[(u32, u32)] = &[(0x100, 0), (0x1100, 0), (0x101, 0), (0x9f01, 0), (0x8f80, 0)];
const IMAGE_12: &[(u32, u32)] = &[(1 << 22, 0), (3 << 22, 0), (15 << 22 | 0x10, 0)];
const DATA_SHARE: &[(u32, u32)] = &[(0, 0), (1 << 16, 0), (1 << 17, 0)];

fn formats(gfxip: u32) -> Vec<Format> {
    use Category::*;
    let mut table = vec![
        (Salu, 0x8000_0000, 23, 7, SCALAR), // SOP2, and the start of the next formats
        (Salu, 0xbe80_0000, 8, 8, SCALAR),  // SOP1
        (Salu, 0xbf00_0000, 16, 7, PLAIN),  // SOPC
        (Immed, 0xbf80_0000, 16, 7, PLAIN), // SOPP
        (Valu, 0x0000_0000, 25, 6, VECTOR), // VOP2
        (Valu, 0x7e00_0000, 9, 8, VECTOR),  // VOP1
        (Valu, 0x7c00_0000, 17, 8, VECTOR), // VOPC
    ];
    if gfxip >= 10 {
        table.push((Valu, 0xd400_0000, 16, 10, VECTOR_3));
        table.push((Valu, 0xcc00_0000, 16, 8, VECTOR_3));
        table.push((Lds, 0xd800_0000, 18, 8, DATA_SHARE));
    }
    if gfxip >= 11 {
        table.push((Valu, 0xc800_0000, 17, 9, PLAIN)); // VOPD
        table.push((Valu, 0xcd00_0000, 16, 7, VECTOR_3)); // VINTERP
        table.push((Lds, 0xce00_0000, 20, 2, PLAIN)); // LDSDIR
    }
    if gfxip <= 11 {
        let segment = if gfxip == 11 { 16 } else { 14 };
        table.push((Flat, 0xdc00_0000, 18, 7, &[(0, 0), (0, 0x7c << 16), (0, 0x7d << 16)]));
        table.push((Vmem, 0xdc00_0000 | 1 << segment, 18, 7, &MEMORY[..4])); // scratch
        table.push((Vmem, 0xdc00_0000 | 2 << segment, 18, 7, &MEMORY[..4])); // global
        table.push((Vmem, 0xe000_0000, 18, 8, MEMORY)); // MUBUF
        table.push((Vmem, 0xe800_0000, 15, 4, &[(0, 0), (0, 1 << 21)])); // MTBUF
        table.push((Vmem, 0xf000_0000, 18, 8, IMAGE));
    }
    match gfxip {
        9 => table.extend([
            (Smem, 0xc000_0000, 18, 8, PLAIN),
            (Valu, 0xd000_0000, 16, 10, VECTOR_3),
            (Lds, 0xd800_0000, 17, 8, DATA_SHARE),
        ]),
        10 | 11 => table.push((Smem, 0xf400_0000, 18, 8, PLAIN)),
        _ => table.extend([
            (Smem, 0xf400_0000, 13, 8, PLAIN),
            (Flat, 0xec00_0000, 14, 8, MEMORY_12),
            (Vmem, 0xed00_0000, 14, 8, MEMORY_12), // scratch
            (Vmem, 0xee00_0000, 14, 8, MEMORY_12), // global
            (Vmem, 0xc400_0000, 14, 8, MEMORY_12), // VBUFFER
            (Vmem, 0xd000_0000, 14, 8, IMAGE_12),  // VIMAGE
            (Vmem, 0xe400_0000, 14, 8, IMAGE_12),  // VSAMPLE
        ]),
    }
    let format = |(category, word, opcode_shift, opcode_bits, operands)| Format {
        category,
        word,
        opcode_shift,
        opcode_bits,
        operands,
    };
    table.into_iter().map(format).collect()
}

fn samples(gfxip: u32) -> Vec<(Category, Sample)> {
    const SOPP: u32 = 0x17f;
    let mut samples = Vec::new();
    for format in formats(gfxip) {
        for opcode in 0..1 << format.opcode_bits {
            let word = format.word | opcode << format.opcode_shift;
            let category = if word >> 23 == SOPP { Category::Immed } else { format.category };
            let sample = |&(first, second)| (category, [word | first, second, 0, 0]);
            samples.extend(format.operands.iter().map(sample));
        }
    }
    samples
}

/// Where the category is knowingly not that of the encoding, by the start of the mnemonic.
const ODDITIES: &[(Category, &str)] = &[
    (Category::Jump, "s_branch s_cbranch_"),
    (Category::Bvh, "image_bvh ds_bvh_stack_push"),
    // These leave no token.
    (Category::None, "s_delay_alu s_wait_alu s_set_vgpr_msb"),
    // The vendor goes by the name, and these are named like waits and messages.
    (Category::Immed, "s_barrier_ s_sendmsg_rtn s_setvskip s_sleep_var s_version"),
    (Category::Immed, "s_waitcnt_ s_wakeup_barrier"),
    // The vendor's table says so.
    (Category::Salu, "s_denorm_mode s_round_mode s_setprio_inc_wg"),
    // The vendor's table lacks these, and so takes them for arithmetic.
    (Category::Salu, "s_code_end s_get_waveid_in_workgroup s_gl1_inv s_memtime s_set_gpr_idx_"),
];

fn expected(mnemonic: &str, encoded: Category) -> Category {
    let covers = |starts: &str| starts.split(' ').any(|start| mnemonic.starts_with(start));
    ODDITIES.iter().find(|(_, starts)| covers(starts)).map_or(encoded, |(category, _)| *category)
}

#[test]
fn every_mnemonic_has_the_category_of_its_encoding() {
    let targets = [
        ("gfx90a", 9),
        ("gfx942", 9),
        ("gfx950", 9),
        ("gfx1010", 10),
        ("gfx1030", 10),
        ("gfx1100", 11),
        ("gfx1151", 11),
        ("gfx1201", 12),
        ("gfx1250", 12),
    ];
    let mut wrong = BTreeSet::new();
    for (gpu, gfxip) in targets {
        let (samples, mut body) = (samples(gfxip), String::new());
        for (_, [a, b, c, d]) in &samples {
            writeln!(body, ".long {a}, {b}, {c}, {d}").unwrap();
        }
        let Some(object) = assemble(gpu, &body) else { return };
        let addresses = (symbol(&object, "code").address..).step_by(SAMPLE_BYTES as usize);
        let mut mnemonics = BTreeSet::new();
        for ((encoded, _), address) in samples.iter().zip(addresses) {
            let instruction = object.instruction_at(address).unwrap();
            if !instruction.is_decoded {
                continue;
            }
            let mnemonic = instruction.text.split(' ').next().unwrap();
            let found = classify(&instruction.text, gfxip);
            if found != expected(mnemonic, *encoded) {
                wrong.insert(format!("gfx{gfxip} {mnemonic}: {found:?}, encoded as {encoded:?}"));
            }
            mnemonics.insert(mnemonic.to_owned());
        }
        assert!(mnemonics.len() > 1400, "{gpu}: only {} mnemonics", mnemonics.len());
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
