use wavelens_decode::Category::*;

use crate::*;

#[test]
fn lines_have_the_vendors_classes() {
    let cases = [
        ("s_incperflevel 1", Immed),
        ("s_waitcnt_depctr 0xfff", Immed),
        ("s_barrier", Immed),
        ("s_setprio 1", Immed),
        ("s_wait_xcnt 0x0", Immed),
        ("s_setprio_inc_wg 1", Salu),
        ("s_memtime s[0:1]", Salu),
        ("s_buffer_load_dword s0, s[0:3], 0x0", Smem),
        ("lds_param_load v0, attr0.x", Lds),
        ("cluster_load_b32 v0, v1, off", Vmem),
        ("scratch_store_dword off, v0, s0", Vmem),
        ("flat_load_dword v0, v[0:1]", Flat),
        ("image_bvh_intersect_ray v[0:3], v[4:14], s[0:3]", Bvh),
        ("v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0", Valu),
        ("v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3]", Valu),
        ("s_cbranch_execz 12", Jump),
        ("s_delay_alu instid0(VALU_DEP_1)", None),
        ("s_set_vgpr_msb 0x40", None),
        ("exp mrt0 v0, v1, v2, v3", None),
        ("", None),
    ];
    for (text, category) in cases {
        for gfxip in 9..=12 {
            assert_eq!(wavelens_decode::classify(text, gfxip), category, "{text}");
        }
    }
    assert_eq!(
        [11, 12].map(|gfxip| wavelens_decode::classify("ds_bvh_stack_rtn_b32", gfxip)),
        [Lds, Bvh]
    );
}

#[test]
fn branch_targets_are_signed_words_from_the_next_address() {
    let target = |text| branch_target(Pc::new(3, 0x100), text).map(|pc| pc.address);
    assert_eq!(target("s_branch 2"), Some(0x10c));
    assert_eq!(target("s_cbranch_scc1 65534"), Some(0xfc));
    assert_eq!(target("s_branch -2"), Some(0xfc));
    for text in ["s_branch .LBB0_1", "s_branch 2 ", "s_branch 99999999999", "s_nop 2"] {
        assert_eq!(target(text), Option::None, "{text}");
    }
}
