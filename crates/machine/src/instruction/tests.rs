use super::*;

fn on(gpu: &str, text: &str) -> Descriptor {
    Descriptor::parse(text, Target::named(gpu).unwrap())
}

#[test]
fn reads_and_writes_include_what_the_text_leaves_out() {
    for (gpu, text, expected) in [
        ("gfx942", "v_addc_co_u32_e32 v7, vcc, 0, v6, vcc", "v7 vcc <- v6 vcc exec"),
        ("gfx942", "v_fmac_f32_e32 v4, -v3, |s0|", "v4 <- v4 v3 s0 exec"),
        ("gfx942", "v_cmpx_eq_u32_e64 s[0:1], v19, s73", "s[0:1] exec <- v19 s73 exec"),
        ("gfx1100", "image_load v0, v1, s[0:7] dmask:0x1 a16", "v0 <- v1 s[0:7] exec"),
        ("gfx1100", "v_cmpx_eq_u32_e32 0, v0", "exec <- v0 exec"),
        ("gfx942", "v_mad_u64_u32 v[0:1], s[0:1], v2, s6, 0", "v[0:1] s[0:1] <- v2 s6 exec"),
        ("gfx950", "v_permlane32_swap_b32_e32 v0, v1", "v0 v1 <- v0 v1 exec"),
        ("gfx942", "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf", "v0 <- v0 v1 exec"),
        ("gfx942", "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bound_ctrl:1", "v0 <- v1 exec"),
        (
            "gfx942",
            "v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[2:5], v6",
            "a[0:3] <- a[0:3] v[0:1] v[2:5] v6 exec",
        ),
        (
            "gfx1100",
            "v_dual_mov_b32 v1, s0 :: v_dual_cndmask_b32 v4, v2, v3",
            "v1 v4 <- s0 v2 v3 exec vcc_lo",
        ),
        ("gfx1250", "v_mov_b32_e32 v0 /*v256*/, v1", "v256 <- v1 exec"),
        ("gfx942", "s_and_saveexec_b64 s[14:15], vcc", "s[14:15] exec scc <- vcc exec"),
        ("gfx942", "s_addc_u32 s3, s7, sym@rel32@hi+12 ; s9", "s3 scc <- s7 scc"),
        ("gfx942", "s_cbranch_vccnz .LBB0_2", " <- vcc"),
        ("gfx950", "buffer_load_dwordx4 v0, s[4:7], 0 offen lds", " <- v0 s[4:7] exec m0"),
        (
            "gfx942",
            "buffer_atomic_cmpswap v[0:1], v2, s[4:7], 0 offen sc0",
            "v0 <- v[0:1] v2 s[4:7] exec",
        ),
        ("gfx942", "global_atomic_add v1, v0, v2, s[0:1] sc0", "v1 <- v0 v2 s[0:1] exec"),
        ("gfx942", "global_store_dword v0, v2, s[0:1] sc0", " <- v0 v2 s[0:1] exec"),
        ("gfx942", "ds_read_u16_d16_hi v1, v0", "v1 <- v1 v0 exec"),
        ("gfx1100", "image_load v[0:3], [v4, v9], s[0:7] dmask:0xf", "v[0:3] <- v4 v9 s[0:7] exec"),
    ] {
        let one = on(gpu, text);
        let names =
            |all: &[Operand]| all.iter().map(Operand::to_string).collect::<Vec<_>>().join(" ");
        assert_eq!(format!("{} <- {}", names(&one.writes), names(&one.reads)), expected, "{text}");
        assert!(one.is_known(), "{text}");
    }
}

#[test]
fn what_is_not_understood_depends_on_everything() {
    let other = on("gfx942", "s_mov_b32 s0, 0");
    for text in [
        "v_frobnicate_b32 v0, v1",
        ".long 0xd0310000",
        "v_mov_b32 v[base+1], 0",
        "v_mov_b32 v2000, 0",
        "",
    ] {
        let unknown = on("gfx942", text);
        assert!(!unknown.is_known(), "{text}");
        assert_eq!(unknown.conflict_with(&other), Some(Conflict::Opaque), "{text}");
    }
}

#[test]
fn matrix_instructions_have_a_length_a_hold_on_the_valu_and_operations() {
    for (gpu, text, expected) in [
        ("gfx950", "v_mfma_f32_4x4x4_16b_f16", (8, 4, 2048)),
        ("gfx950", "v_mfma_f32_32x32x16_fp8_bf8", (32, 4, 32_768)),
        ("gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3] cbsz:4 blgp:4", (16, 8, 65_536)),
        ("gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3] cbsz:4", (32, 8, 65_536)),
        ("gfx950", "v_mfma_f64_16x16x4_f64", (64, 64, 2048)),
        ("gfx942", "v_mfma_f64_16x16x4_f64", (32, 32, 2048)),
        ("gfx942", "v_smfmac_f32_32x32x16_f16", (32, 8, 32_768)),
        ("gfx90a", "v_mfma_f32_16x16x16f16", (32, 4, 8192)),
        ("gfx90a", "v_mfma_f32_32x32x4bf16_1k", (64, 4, 16_384)),
        ("gfx1100", "v_wmma_f32_16x16x16_f16", (32, 32, 8192)),
    ] {
        let one = on(gpu, text);
        assert_eq!(
            (one.cycles, one.matrix.unwrap().valu_cycles, one.operations(64)),
            expected,
            "{text}"
        );
    }
}

#[test]
fn accesses_have_bytes() {
    for (text, bytes) in [
        ("global_load_ushort v3, v2, s[14:15]", 128),
        ("ds_write2st64_b64 v0, v[2:3], v[4:5] offset1:1", 1024),
        ("ds_read_b64_tr_b16 v[0:1], v2", 512),
        ("global_load_lds_dwordx4 v[0:1], off", 1024),
        ("buffer_load_format_xyz v[0:2], v3, s[0:3], 0 idxen", 768),
        ("global_atomic_pk_add_bf16 v0, v1, s[0:1]", 256),
        ("s_load_dwordx4 s[4:7], s[0:1], 0x0", 16),
        ("buffer_inv sc1", 0),
    ] {
        assert_eq!(on("gfx950", text).bytes(64), bytes, "{text}");
    }
}

#[test]
fn the_sequencers_instructions_have_their_fields() {
    let delay = Delay { first: Hold::Valu(2), skip: 2, second: Hold::SaluCycles(1) };
    for (text, action) in [
        ("s_nop 7", Action::Nop(7)),
        ("s_setprio 3", Action::Priority(3)),
        ("s_clause 0x1", Action::Clause(2)),
        (
            "s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)",
            Action::Delay(delay),
        ),
        ("s_delay_alu 0x4a2", Action::Delay(delay)),
    ] {
        assert_eq!(on("gfx1100", text).action, action, "{text}");
    }
}
