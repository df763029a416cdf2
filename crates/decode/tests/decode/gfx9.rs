use wavelens_decode::Category::*;
use wavelens_decode::State::*;

use crate::*;

fn worked_example() -> (Vec<u8>, Listing) {
    let trace = hex("11a00f0000000000 051810000000 051a00000000
         9001 03000400 5000 0d010000 2000 0d020000 1000 0a28 1000 0d020000
         2000 0a78 8000 0d030000 3000 0d020000 1000 0a78 5000 0600");
    (trace, listing(&["v_mov_b32 v0, 0", "s_barrier", "s_endpgm"]))
}

#[test]
fn the_worked_example() {
    let (trace, listing) = worked_example();
    let decoded = decode(&trace, &listing);
    let wave = &decoded.waves[0];
    assert_eq!((wave.head.begin, wave.head.end), (100, 212));
    assert_eq!(wave.timing(), [(Valu, 120, 8, 12), (Immed, 136, 44, 44), (Message, 180, 0, 12)]);
    assert_eq!(wave.lines(), [0, 1, 2]);
    let timeline =
        [(Idle, 20), (Stall, 8), (Exec, 8), (Wait, 44), (Exec, 0), (Wait, 12), (Idle, 20)];
    assert_eq!(wave.timeline, timeline);
    let occupancy: Vec<_> = decoded.occupancy.iter().map(|o| (o.time, o.start, o.entry)).collect();
    assert_eq!(occupancy, [(100, true, Pc::new(0, ENTRY)), (212, false, Pc::new(0, ENTRY))]);
}

#[test]
fn the_worked_example_with_the_timing_of_0_2() {
    let (trace, listing) = worked_example();
    let decoded = decode_as_0_2(&trace, &listing);
    let wave = &decoded.waves[0];
    assert_eq!((wave.head.begin, wave.head.end), (100, 216));
    let timing =
        [(Valu, 120, 8, 12), (Message, 136, 0, 8), (Immed, 144, 36, 36), (Message, 188, 0, 4)];
    assert_eq!(wave.timing(), timing);
    assert_eq!(wave.lines(), [0, 1, 1, 2]);
    assert_eq!(
        wave.timeline,
        [(Idle, 20), (Stall, 8), (Exec, 16), (Wait, 36), (Exec, 8), (Exec, 28)]
    );
    assert_eq!(decoded.occupancy[1].time, 212);
}

#[test]
fn a_time_reset_takes_the_next_stamp() {
    let mut writer = TraceWriter::new(Family::Gfx9);
    for (time, stamp) in [(400, 10_000), (400, 20_000)] {
        writer.at(time).token(Kind::Misc, &[(Field::Type, 1)]).shader_data(PLACE, 0);
        writer.token(Kind::Timestamp, &[(Field::Value, stamp)]);
    }
    // The first stamp sets the origin, and moves the clock back by 4.
    let times: Vec<_> = finish(writer).shader_data.iter().map(|data| data.time).collect();
    assert_eq!(times, [396, 10_396]);
}

#[test]
fn a_replay_stretches_the_access_and_leaves_no_instruction() {
    let mut writer = started(Family::Gfx9);
    writer.at(120).issue(PLACE, Vmem).at(124).issue(PLACE, Valu);
    writer.at(200).issue_opcode(PLACE, 21).at(240).end_wave(PLACE);
    assert_eq!(finish(writer).waves[0].timing(), [(Vmem, 120, 80, 84), (Valu, 124, 0, 4)]);
}

#[test]
fn a_context_switch_hides_its_code_and_resumes_at_the_new_pc() {
    let mut writer = started(Family::Gfx9);
    writer.at(120).issue(PLACE, Valu).token(Kind::Misc, &[(Field::Type, 6)]);
    switch_context(writer.at(140), 66).at(160).issue(PLACE, Salu).end_wave(PLACE);
    switch_context(writer.at(400), 68).at(500).computed_jump(PLACE, ENTRY + 4);
    writer.at(520).issue(PLACE, Lds).at(540).end_wave(PLACE);
    let decoded = decode(&writer.finish(), &listing(&["v_nop", "ds_read_b32 v0, v1"]));
    let wave = &decoded.waves[0];
    assert_eq!(wave.timing(), [(Valu, 120, 0, 4), (Context, 140, 0, 364), (Lds, 520, 0, 4)]);
    assert_eq!((wave.lines(), wave.head.contexts), (vec![0, -1, 1], 1));
}

#[test]
fn a_scaled_matrix_instruction_gains_its_scale_load() {
    let mut writer = started(Family::Gfx9);
    for time in [120, 140, 160] {
        writer.at(time).issue(PLACE, Valu);
    }
    let code = listing(&["v_nop", "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3]", "v_nop"]);
    assert_eq!(decode(&writer.finish(), &code).waves[0].timing()[1], (Valu, 136, 0, 12));
}

#[test]
fn counters_get_the_zero_samples_that_hardware_leaves_out() {
    let mut writer = TraceWriter::new(Family::Gfx9);
    for word in [0x434f_5200, 6 | 1 << 8 | 40 << 12] {
        writer.token(Kind::Reg, &[(Field::Address, 0xc342), (Field::Data, word)]);
    }
    for time in [108, 148, 308] {
        writer.at(time).token(Kind::Perf, &[(Field::Cu, 2), (Field::Counter1, 7)]);
    }
    let samples: Vec<_> = finish(writer).counters.iter().map(|s| (s.time, s.values[1])).collect();
    assert_eq!(samples, [(100, 7), (140, 7), (300, 0), (300, 7), (340, 0)]);
}

#[test]
fn a_bad_slot_is_reported_and_the_rest_is_kept() {
    let mut writer = started(Family::Gfx9);
    writer.at(120).issue(PLACE, Valu).token(Kind::Inst, &[(Field::Slot, 12)]);
    writer.at(140).issue(PLACE, Salu).at(160).end_wave(PLACE);
    let decoded = finish(writer);
    assert!(matches!(decoded.warnings[..], [Warning::Damaged { .. }]));
    assert_eq!(decoded.waves[0].instructions.len(), 2);
}
