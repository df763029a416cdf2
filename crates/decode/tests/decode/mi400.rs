use wavelens_decode::Category::*;
use wavelens_decode::State::*;

use crate::*;

#[test]
fn literal_tokens_have_their_times_and_fields() {
    let trace = hex("91 02 00 00 00 00 00 00  d1 00 64  0d 0c");
    let tokens: Vec<_> = tokens::read(&trace).unwrap().collect();
    let heads: Vec<_> = tokens.iter().map(|t| (t.kind(), t.bit_offset(), t.time())).collect();
    assert_eq!(heads, [(Kind::Header, 0, 0), (Kind::Misc, 64, 1), (Kind::ImmedOne, 88, 1)]);
    assert_eq!([Field::ClusterFirst, Field::ClusterId].map(|field| tokens[1].get(field)), [1, 6]);
    assert_eq!(tokens[2].get(Field::Slot), 3);
}

#[test]
fn one_byte_vector_tokens_name_their_wave_by_recency() {
    let mut writer = TraceWriter::new(Family::Mi400);
    for slot in 1..=6 {
        writer.issue_opcode(Place { slot, ..PLACE }, 10);
    }
    let mut trace = writer.take_bytes();
    // Ranks 0, 1, 4, 2 and 3 of the list 6 5 4 3 2, each of which moves to its front.
    trace.extend([0x33, 0x43, 0xf3, 0x93, 0xc3]);
    let vectors = tokens::read(&trace).unwrap().filter(|token| token.kind() == Kind::Valu);
    let found: Vec<_> = vectors.map(|token| (token.get(Field::Slot), token.time())).collect();
    assert_eq!(found, [(6, 4), (5, 5), (2, 7), (6, 9), (4, 10)]);
}

#[test]
fn a_scale_load_is_the_first_cycle_of_the_next_instruction() {
    let mut writer = started(Family::Mi400);
    writer.at(109).issue_opcode(PLACE, 183).at(110).issue_opcode(PLACE, 178);
    assert_eq!(finish(writer).waves[0].timing(), [(Valu, 109, 0, 9)]);
}

#[test]
fn a_replay_turns_the_first_attempt_into_a_stall() {
    let mut writer = started(Family::Mi400);
    writer.at(110).issue(PLACE, Salu).at(120).issue(PLACE, Vmem).at(125).issue(PLACE, Immed);
    writer.at(130).issue_opcode(PLACE, 79).at(140).stall(PLACE).at(150).issue(PLACE, Vmem);
    let wave = &finish(writer).waves[0];
    assert_eq!(wave.timing(), [(Salu, 110, 0, 1), (Vmem, 119, 31, 32)]);
    assert_eq!(wave.timeline, [(Idle, 10), (Exec, 9), (Stall, 31)]);
}

#[test]
fn a_context_switch_is_an_instruction() {
    let mut writer = started(Family::Mi400);
    switch_context(writer.at(110), 66);
    switch_context(writer.at(200), 68).at(209).issue_opcode(PLACE, 117);
    let wave = &finish(writer).waves[0];
    assert_eq!((wave.timing(), wave.head.contexts), (vec![(Context, 110, 0, 100)], 2));
}

#[test]
fn launches_take_the_current_cluster() {
    let mut writer = TraceWriter::new(Family::Mi400);
    for flag in [Field::ClusterFirst, Field::ClusterLast] {
        writer
            .token(Kind::Misc, &[(flag, 1), (Field::ClusterId, 6)])
            .start_wave(PLACE)
            .start_wave(PLACE);
    }
    let clusters: Vec<_> = finish(writer).occupancy.iter().map(|o| o.launch.cluster).collect();
    assert_eq!(clusters, [6, 6, 6, 0]);
}

#[test]
fn a_wide_move_takes_two_cycles() {
    let mut writer = started(Family::Mi400);
    writer.at(110).issue(PLACE, Salu).at(111).issue(PLACE, Valu);
    let decoded = decode(&writer.finish(), &listing(&["s_mov_b32 s0, 0", "v_mov_b64 v[0:1], 0"]));
    assert_eq!(decoded.waves[0].timing()[1], (Valu, 111, 0, 2));
}
