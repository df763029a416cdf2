//! Each test is a program, what a wave issued, and the lines that this must give.

use wavelens_decode::Category::*;

use crate::*;

fn issue_all(writer: &mut TraceWriter, start: i64, categories: &[Category]) {
    for (&category, time) in categories.iter().zip((start..).step_by(8)) {
        writer.at(time).issue(PLACE, category);
    }
}

/// The lines of a wave that is cut off after `categories`.
fn lines(family: Family, program: &[&str], categories: &[Category]) -> Vec<i64> {
    let mut writer = started(family);
    issue_all(&mut writer, 120, categories);
    decode(&writer.finish(), &listing(program)).waves[0].lines()
}

#[test]
fn a_loop_is_followed_in_every_family() {
    let program =
        ["s_mov_b32 s0, 2", "v_nop", "s_delay_alu 0", "s_cbranch_scc1 65533", "ds_read_b32 v0, v0"];
    for &family in Family::ALL {
        let found = lines(family, &program, &[Salu, Valu, Jump, Valu, Jump, Valu, Next, Lds]);
        assert_eq!(found, [0, 1, 3, 1, 3, 1, 3, 4], "{family}");
    }
}

#[test]
fn a_call_and_its_return_follow_their_addresses() {
    let program = [
        "s_swappc_b64 s[30:31], s[0:1]",
        "ds_read_b32 v0, v0",
        "s_endpgm",
        "v_nop",
        "s_setpc_b64 s[30:31]",
    ];
    for &family in Family::ALL {
        let mut writer = started(family);
        writer.at(120).computed_jump(PLACE, ENTRY + 12).at(140).issue(PLACE, Valu);
        writer.at(160).computed_jump(PLACE, ENTRY + 4).at(180).issue(PLACE, Lds);
        writer.at(200).issue(PLACE, Message).end_wave(PLACE);
        assert_eq!(
            decode(&writer.finish(), &listing(&program)).waves[0].lines()[..5],
            [0, 3, 4, 1, 2],
            "{family}"
        );
    }
}

#[test]
fn a_trace_that_contradicts_a_branch_gets_no_more_addresses() {
    let program = ["v_nop", "s_cbranch_scc0 0", "v_nop"];
    assert_eq!(lines(Family::Gfx9, &program, &[Valu, Valu, Valu]), [0, -1, -1]);
}

#[test]
fn a_line_that_left_no_token_is_passed_over() {
    let program = ["v_nop", "s_setprio 1", "v_nop"];
    assert_eq!(lines(Family::Gfx9, &program, &[Valu, Valu]), [0, 2]);
}

#[test]
fn gfx9_instructions_in_the_wrong_order_are_swapped() {
    let mut writer = started(Family::Gfx9);
    issue_all(&mut writer, 120, &[Valu, Salu, Lds]);
    let code = listing(&["v_nop", "ds_read_b32 v0, v0", "s_mov_b32 s0, 0"]);
    let wave = &decode(&writer.finish(), &code).waves[0];
    assert_eq!((wave.lines(), wave.instructions[1].time), (vec![0, 1, 2], 136));
}

#[test]
fn an_immediate_stands_for_a_skipped_vector_instruction_or_scalar_load() {
    let program = ["s_mov_b32 s0, 0", "v_nop", "s_load_b32 s0, s[0:1], 0x0", "s_mov_b32 s0, 0"];
    for family in [Family::Gfx10, Family::Gfx11, Family::Gfx12, Family::Mi400] {
        assert_eq!(lines(family, &program, &[Salu, Immed, Immed, Salu]), [0, 1, 2, 3], "{family}");
    }
}

#[test]
fn an_unknown_mnemonic_or_word_in_a_loop_takes_its_instruction() {
    for (unknown, category) in
        [("frobnicate v0, v1", Valu), (".long 0xffffffff", Vmem), ("s_wait_newcnt 0", Immed)]
    {
        let program = ["s_mov_b32 s0, 0", unknown, "v_nop", "s_cbranch_scc1 65533", "s_endpgm"];
        let issued = [Salu, category, Valu, Jump, category, Valu, Next];
        for &family in Family::ALL {
            assert_eq!(
                lines(family, &program, &issued),
                [0, 1, 2, 3, 1, 2, 3],
                "{family} {unknown}"
            );
        }
    }
}

#[test]
fn an_undecodable_instruction_may_be_listed_as_two_words() {
    let program =
        ["s_mov_b32 s0, 0", ".long 0xd3ff0000", ".long 0xffffffff", "s_cbranch_scc1 65533"];
    assert_eq!(lines(Family::Gfx9, &program, &[Salu, Valu, Jump, Valu, Next]), [0, 1, 3, 1, 3]);
}

#[test]
fn a_jump_out_of_the_code_is_reported_and_the_wave_is_kept() {
    let mut writer = started(Family::Gfx11);
    issue_all(&mut writer, 120, &[Valu, Jump, Valu]);
    writer.at(137).end_wave(PLACE);
    let decoded = decode(&writer.finish(), &listing(&["v_nop", "s_branch 100"]));
    assert_eq!(
        (decoded.waves[0].lines(), decoded.warnings),
        (vec![0, 1, -1], vec![Warning::StitchIncomplete])
    );
}

fn with_silent_barriers(categories: &[Category]) -> Vec<i64> {
    let mut writer =
        start(TraceWriter::with_header(Family::Gfx12, &[(Field::ExcludeBarrierWait, 1)]));
    issue_all(&mut writer, 120, categories);
    writer.at(400).end_wave(PLACE);
    let code = listing(&["v_nop", "s_barrier_signal -1", "s_barrier_wait -1", "v_nop", "s_endpgm"]);
    decode(&writer.finish(), &code).waves[0].lines()
}

#[test]
fn a_barrier_wait_is_put_back_only_where_it_was_silent() {
    assert_eq!(with_silent_barriers(&[Valu, Message, Valu]), [0, 1, 2, 3, 4]);
    assert_eq!(with_silent_barriers(&[Valu, Message, Immed, Valu]), [0, 1, 2, 3, 4]);
}

/// Answers every address with the same text, and notes what it was asked.
struct Endless(&'static str, Vec<u64>);

impl Code for Endless {
    fn line(&mut self, pc: Pc) -> Option<Line<'_>> {
        self.1.push(pc.address);
        Some(Line { text: self.0, size: 0 })
    }
}

#[test]
fn endless_code_ends_the_walk_and_nothing_is_asked_after_the_end_of_a_program() {
    let mut writer = started(Family::Gfx11);
    issue_all(&mut writer, 120, &[Immed, Valu, Valu]);
    let trace = writer.finish();
    for (text, most) in [("", 3000), ("s_delay_alu 0", 3000), ("s_endpgm", 1)] {
        let mut code = Endless(text, Vec::new());
        Decoder::default().decode(&trace, &mut code, &mut |_| {}).unwrap();
        assert!((1..=most).contains(&code.1.len()), "{text}: {}", code.1.len());
    }
}

#[test]
fn an_anchor_out_of_order_is_followed_when_the_one_before_leads_nowhere() {
    let mut writer = started(Family::Gfx9);
    writer.at(104).issue(PLACE, Category::Valu);
    for time in [108, 112, 116] {
        writer.at(time).token(Kind::Issue, &[(Field::Codes, 2)]);
    }
    writer.token(Kind::NewPc, &[(Field::Pc, 0x9000 / 4)]).token(Kind::Inst, &[(Field::Opcode, 7)]);
    writer.token(Kind::NewPc, &[(Field::Pc, ENTRY / 4 + 5)]);
    writer.token(Kind::Inst, &[(Field::Opcode, 5)]).token(Kind::Inst, &[(Field::Opcode, 5)]);
    writer.at(140).issue(PLACE, Category::Valu);
    let mut lines = ["v_nop"; 8];
    lines[1] = "s_setpc_b64 s[0:1]";
    assert_eq!(decode(&writer.finish(), &listing(&lines)).waves[0].lines(), [0, 1, 5, 3, 4]);
}

#[test]
fn an_unknown_word_needs_no_record_of_the_end() {
    let program = [".long 0xffffffff", "s_cbranch_scc1 65534", "v_nop", "s_endpgm"];
    for family in [Family::Gfx9, Family::Gfx11, Family::Mi400] {
        let mut writer = started(family);
        let categories = [Vmem, Jump, Vmem, Next];
        for (time, category) in (120..).step_by(8).zip(categories) {
            writer.at(time).issue(PLACE, category);
        }
        writer.at(160).issue(PLACE, Valu).end_wave(PLACE);
        let waves = decode(&writer.finish(), &listing(&program)).waves;
        assert_eq!(waves[0].lines(), [0, 1, 0, 1, 2], "{family}");
    }
}

#[test]
fn a_flat_prefetch_may_show_as_either_kind_of_vector_memory() {
    let program = ["flat_prefetch_b8 v[0:1]", "flat_prefetch_b8 v[0:1]", "v_nop", "s_endpgm"];
    assert_eq!(lines(Family::Mi400, &program, &[Vmem, Flat, Valu]), [0, 1, 2]);
}
