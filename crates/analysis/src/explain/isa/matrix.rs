//! For how long a gfx9 matrix instruction holds its unit. The trace shows only its issue.

use super::operands::{mnemonic, modifier};

/// The cycles on gfx942 and gfx950, by LLVM's scheduling model. Older GPUs spell their
/// instructions differently, and so are not found.
pub(in crate::explain) fn table_cycles(text: &str, gpu: Option<&str>) -> Option<u16> {
    let name = mnemonic(text);
    let is_shape = |part: &&str| part.matches('x').count() == 2;
    let mut parts = name.split('_').skip_while(|part| !is_shape(part));
    let (shape, input) = (parts.next()?, parts.last()?);
    if name.starts_with("v_smfma") {
        return matches!((shape, input), ("16x16x32", "f16" | "bf16")).then_some(16);
    }
    // `cbsz` and `blgp` give the formats of the inputs; those below 2 have eight bits.
    let has_8_bit_input = ["cbsz", "blgp"].iter().any(|name| modifier(text, name) < Some(2));
    Some(match (shape, input) {
        ("4x4x4", "f16" | "bf16") => 8,
        ("16x16x16" | "16x16x32", "f16" | "bf16") => 16,
        ("16x16x32", "fp8" | "bf8" | "i8") | ("16x16x64", "i8") => 16,
        ("32x32x8" | "32x32x16", "f16" | "bf16") => 32,
        ("32x32x16", "fp8" | "bf8" | "i8") | ("32x32x32", "i8") | ("16x16x4", "f32") => 32,
        ("32x32x2", "f32") => 64,
        ("16x16x4", "f64") if gpu == Some("gfx942") => 32,
        ("16x16x4", "f64") if gpu == Some("gfx950") => 64,
        ("16x16x128", "f8f6f4") => 16 << u8::from(has_8_bit_input),
        ("32x32x64", "f8f6f4") => 32 << u8::from(has_8_bit_input),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycles_follow_shape_input_and_gpu() {
        for (text, cycles) in [
            ("v_mfma_f32_4x4x4_16b_f16 a[0:3], v[0:1], v[2:3], a[0:3]", Some(8)),
            ("v_mfma_f32_32x32x16_fp8_bf8 a[0:15], v[0:1], v[2:3], a[0:15]", Some(32)),
            ("v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[0:3] cbsz:4 blgp:4", Some(16)),
            ("v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[0:3] cbsz:4", Some(32)),
            ("v_mfma_f64_16x16x4_f64 a[0:7], v[0:1], v[2:3], a[0:7]", Some(64)),
            ("v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[0:3]", None),
        ] {
            assert_eq!(table_cycles(text, Some("gfx950")), cycles, "{text}");
        }
    }
}
