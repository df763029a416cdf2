use wavelens_decode::Category::*;
use wavelens_decode::State::*;

use crate::*;

#[test]
fn the_worked_example() {
    let mut trace = hex("91 01 00 00 00 00 00 00  09 80 0c 00 10 00 00 00
         0c 40 00 00 52 22 80 df  11 74 04 00 32 62 31 12  28 15 00 01");
    trace.extend([0; 16]);
    let decoded = decode(&trace, &Listing::default());
    let wave = &decoded.waves[0];
    assert_eq!((wave.head.begin, wave.head.end, wave.head.place.slot), (0, 41, 2));
    let timing = [
        (Smem, 5, 0, 1),
        (Immed, 6, 19, 20),
        (Valu, 27, 4, 8),
        (Valu, 35, 0, 1),
        (Message, 36, 0, 5),
    ];
    assert_eq!(wave.timing(), timing);
    assert_eq!(
        wave.timeline,
        [(Idle, 5), (Exec, 1), (Wait, 20), (Exec, 1), (Stall, 4), (Exec, 10)]
    );
    let entries: Vec<_> = decoded.occupancy.iter().map(|record| record.entry).collect();
    assert_eq!(entries, [Pc::new(0, ENTRY); 2]);
}

#[test]
fn real_headers_name_their_family_and_simd() {
    for (word, family) in [(0x6890_0191, Family::Gfx11), (0x0913_1008_6870_0211, Family::Gfx12)] {
        let header = Header::read(&u64::to_le_bytes(word)).unwrap();
        assert_eq!((header.family, header.traced_cu, header.traced_simds), (family, 0, 1));
    }
}

#[test]
fn a_ready_token_goes_before_the_issue_of_the_next_cycle() {
    let mut writer = started(Family::Gfx11);
    writer.at(110).issue(PLACE, Valu).at(120).issue(PLACE, Valu);
    writer.token(Kind::WaveReady, &[(Field::Mask, 1), (Field::Delta, 0)]);
    writer.at(130).issue(PLACE, Valu);
    assert_eq!(finish(writer).waves[0].timing()[1..], [(Valu, 119, 1, 2), (Valu, 130, 0, 1)]);
}

#[test]
fn barriers_and_double_precision_follow_the_chosen_timing() {
    let mut writer = start(TraceWriter::with_header(Family::Gfx11, &[(Field::DpRate, 6)]));
    writer
        .at(110)
        .issue_opcode(PLACE, 15)
        .at(150)
        .issue_opcode(PLACE, 19)
        .at(200)
        .issue(PLACE, Salu);
    let (trace, code) = (writer.finish(), Listing::default());
    assert_eq!(
        decode(&trace, &code).waves[0].timing()[..2],
        [(Valu, 110, 0, 16), (Immed, 126, 24, 25)]
    );
    let later = decode_as_0_2(&trace, &code);
    assert_eq!(later.waves[0].timing()[..2], [(Valu, 110, 0, 32), (Message, 142, 8, 58)]);
}

#[test]
fn a_trap_hides_its_handler() {
    let mut writer = started(Family::Gfx12);
    writer.at(110).issue(PLACE, Valu).at(120).issue_opcode(PLACE, 6).at(130).issue(PLACE, Smem);
    writer.at(140).issue_opcode(PLACE, 117).token(Kind::NewPc, &[(Field::Pc, ENTRY / 4 + 2)]);
    writer.at(150).issue(PLACE, Lds);
    let decoded = decode(&writer.finish(), &listing(&["v_nop", "s_trap 1", "ds_load_b32 v0, v0"]));
    assert_eq!(decoded.waves[0].lines(), [0, 2]);
}

#[test]
fn a_jump_that_is_answered_after_the_wave_ends_is_followed() {
    let mut writer = started(Family::Gfx11);
    writer.at(110).issue_opcode(PLACE, 5).at(120).issue(PLACE, Valu).at(121).end_wave(PLACE);
    writer.at(130).token(Kind::NewPc, &[(Field::Pc, ENTRY / 4 + 2)]);
    let decoded = decode(&writer.finish(), &listing(&["s_setpc_b64 s[0:1]", "v_nop", "v_nop"]));
    assert_eq!(decoded.waves[0].lines(), [0, 2]);
}

#[test]
fn an_extended_start_is_a_start_and_its_extension_bytes_are_skipped() {
    let mut writer = TraceWriter::new(Family::Gfx12);
    writer.at(8).token(Kind::WaveStartExt, &[(Field::Workgroup, 9)]);
    let mut trace = writer.take_bytes();
    trace.extend([0xff, 0x81]);
    trace.extend(hex("0800 0300"));
    let decoded = decode(&trace, &Listing::default());
    assert_eq!(decoded.waves[0].head.launch.workgroup, Some(9));
    assert_eq!(decoded.waves[0].head.begin, 8);
}

#[test]
fn the_last_token_is_read_even_with_no_padding() {
    let mut writer = started(Family::Gfx12);
    writer.at(110).issue(PLACE, Valu).issue(PLACE, Valu);
    writer
        .token(Kind::NewPc, &[(Field::Pc, ENTRY / 4 + 3)])
        .at(112)
        .issue(PLACE, Valu)
        .issue(PLACE, Valu);
    let decoded = decode(&writer.take_bytes(), &listing(&["v_nop"; 5]));
    assert_eq!(decoded.waves[0].lines(), [0, 1, 3, 4]);
}

#[test]
fn the_neighbouring_simd_gives_records_of_its_own() {
    let mut writer = started(Family::Gfx11);
    writer.at(110).issue_opcode(PLACE, 82);
    let decoded = finish(writer);
    assert_eq!(decoded.other_simd, [OtherSimd::new(110, 3, 0, Lds)]);
    assert!(decoded.waves[0].instructions.is_empty());
}
