use super::*;
use crate::{Action, Register, Traits};

fn code(gpu: &str, text: &str) -> Code {
    Code::from_lines(Target::named(gpu).unwrap(), text.lines())
}

const NESTED: &str = "
    v_mov_b32 v1, 0
    outer:
    global_load_dword v2, v0, s[0:1]
    inner:
    v_add_f32 v1, v1, v2
    s_cbranch_scc1 inner
    v_add_u32 v0, 4, v0
    s_cbranch_vccnz outer
    global_store_dword v0, v1, s[2:3]
    s_endpgm";

#[test]
fn loops_nest() {
    let code = code("gfx942", NESTED);
    let loops = code.loops().iter().map(|one| (one.header, one.parent, one.latches.clone()));
    assert_eq!(loops.collect::<Vec<_>>(), [(1, None, vec![5]), (2, Some(0), vec![3])]);
    assert_eq!(code.loop_instructions(0), [1, 2, 3, 4, 5]);
    assert_eq!((code.loop_instructions(1), code.loops()[0].instruction_count), (vec![2, 3], 5));
    assert_eq!([0, 1, 2, 4].map(|index| code.loop_of(index)), [None, Some(0), Some(1), Some(0)]);
    assert_eq!(code.successors(5), [Some(6), Some(1)]);
}

#[test]
fn a_loop_may_be_entered_at_its_end_or_closed_by_a_far_jump() {
    let rotated =
        code("gfx942", "s_branch test\nbody:\ns_nop 0\ntest:\ns_cbranch_scc1 body\ns_endpgm");
    assert_eq!((rotated.loops()[0].header, rotated.loops()[0].span.clone()), (2, 1..3));
    for distance in ["(top-.Lpost_getpc0)&4294967295", "-8"] {
        let jump = format!(
            "top:\ns_nop 0\ns_getpc_b64 s[0:1]\ns_add_u32 s0, s0, {distance}\ns_setpc_b64 s[0:1]"
        );
        let far = code("gfx942", &jump);
        assert_eq!((far.loop_instructions(0).len(), far[3].action), (4, Action::Jump));
    }
}

#[test]
fn values_are_followed_around_loops() {
    let code = code("gfx942", NESTED);
    let [v0, v1] = ["v0", "v1"].map(|name| Register::named(name).unwrap());
    let plain =
        |all: &[Reach]| all.iter().map(|one| (one.index, one.is_carried)).collect::<Vec<_>>();
    let address = code.producers(1, v0);
    assert_eq!((plain(&address.producers), address.from_entry), (vec![(4, true)], true));
    assert_eq!(plain(&code.producers(2, v1).producers), [(0, false), (2, true)]);
    assert_eq!(plain(&code.consumers(2, v1)), [(2, true), (6, false)]);

    let links = code.links_along(&[1, 2, 4], true);
    let links = links.iter().map(|link| (link.producer, link.consumer, link.is_carried));
    assert_eq!(
        links.collect::<Vec<_>>(),
        [(2, 0, true), (1, 1, true), (0, 1, false), (2, 2, true)]
    );
}

#[test]
fn live_registers_include_those_that_only_pass_through_a_loop() {
    let code = code("gfx942", NESTED);
    let live = code.liveness(0);
    assert_eq!(live.before(2).to_string(), "s[0:3] vcc scc exec v[0:2]");
    assert_eq!(live.peak(&code.loop_instructions(0), &[File::Vector]), Some((3, 2)));
    assert_eq!(code.least_vgprs(0..8), [3, 0]);
}

#[test]
fn spills_through_buffers_are_told_from_other_accesses() {
    let text = "buffer_store_dword v1, off, s[0:3], 0 offset:4
        buffer_load_dword v1, off, s[0:3], 0 offset:4
        buffer_load_dword v2, off, s[4:7], 0
        buffer_store_dword v2, v0, s[4:7], 0 offen";
    let spills = |gpu| {
        code(gpu, text)
            .instructions()
            .iter()
            .map(|one| one.has(Traits::SCRATCH))
            .collect::<Vec<_>>()
    };
    assert_eq!(spills("gfx90a"), [true, true, false, false]);
    assert_eq!(spills("gfx942"), [false; 4]);
}

#[test]
fn loops_nested_twenty_thousand_deep_take_no_room() {
    let depth = 20_000;
    let heads = (0..depth).map(|level| format!("l{level}:\ns_nop 0\n"));
    let latches = (0..depth).rev().map(|level| format!("s_cbranch_scc1 l{level}\n"));
    let code = code("gfx942", &heads.chain(latches).collect::<String>());
    assert_eq!(
        (code.loops()[0].nested.clone(), code.loops()[0].instruction_count),
        (0..depth, 2 * depth)
    );
}

#[test]
fn no_text_makes_a_panic() {
    let lines = [
        NESTED,
        "v_dual_fmac_f32 v2, -|v46|, v32 :: v_dual_cndmask_b32 v5 /*v261*/, v35, v27
        v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[4:7], a[0:3] cbsz:4 blgp:4
        s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1)
        s_waitcnt vmcnt(3) lgkmcnt(0)
        image_load v[0:3], [v4, v9], s[0:7] dmask:0xf
        s_getpc_b64 s[0:1]
        s_add_u32 s0, s0, -8
        s_setpc_b64 s[0:1]
        ds_read2_b64 v[0:3], v4 offset:16
        s_branch 65530",
    ];
    let pieces = [
        "[",
        "]",
        ":",
        "(",
        ")",
        ",",
        " ",
        "\n",
        "_",
        "x",
        "9",
        "255",
        "99999999999999999999",
        "é",
        "-",
        "::",
    ];
    for seed in 0..300 {
        let (mut random, mut text) = (fastrand::Rng::with_seed(seed), lines.join("\n"));
        for _ in 0..random.usize(..40) {
            let [from, to] = [0, random.usize(..3)].map({
                let at = random.usize(..text.len());
                let text = &text;
                move |more| text.floor_char_boundary(at + more)
            });
            text.replace_range(from..to, pieces[random.usize(..pieces.len())]);
        }
        let code =
            Code::from_lines(&Target::all()[random.usize(..Target::all().len())], text.lines());
        for (index, one) in code.instructions().iter().enumerate() {
            let live = code.liveness(index).before(index);
            assert!(one.reads.iter().all(|read| live.contains(read.first)), "seed {seed}");
        }
    }
}

#[test]
fn a_copy_to_lds_has_the_stride_of_its_address() {
    let stride = |load: &str, step: &str| {
        let text = format!(
            "s_mov_b64 s[8:9], 32\n top:\n s_add_u32 s0, s4, s5\n {load}\n ds_write_b128 v9, v[4:7]
             {step}\n s_cbranch_scc1 top"
        );
        let code = code("gfx942", &text);
        (code.stride_bytes(2), code.line_factor(2))
    };
    let buffer = "buffer_load_dwordx4 v[4:7], v0, s[0:3], 0 offen";
    assert_eq!(stride(buffer, "s_addk_i32 s5, 0x40"), (Some(64), 2));
    assert_eq!(stride(buffer, "v_add_u32 v0, 0x100, v0"), (Some(256), 1));
    assert_eq!(stride(buffer, "s_add_u32 s5, s5, s6"), (None, 1));
    let step = "v_lshl_add_u64 v[0:1], v[0:1], 0, s[8:9]";
    assert_eq!(stride("global_load_dwordx4 v[4:7], v[0:1], off", step), (Some(32), 4));
    assert_eq!(stride("global_load_dwordx4 v[12:15], v[0:1], off", step), (None, 1));
}
