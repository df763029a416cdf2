use super::{BoundKind, EditRequest, WhatIf};
use crate::explain::Options;
use crate::explain::lab::{explain, explain_with, families, gfx9};

const MATRIX: &str = "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]";
const LOAD_THEN_WORK: &str =
    "loop 32\n LOAD\n WAIT_LOAD | stall 400\n 50 * v_add_f32 v2, v3, v3\n v_mov_b32 v4, v1\n end";

fn on_busy_unit(source: &str, waves: u8) -> BoundKind {
    let places = (0..waves).map(|wave| ([0, wave % 4, wave / 4], 100));
    explain(&gfx9(source).waves(places)).bound.unwrap().on_busy_unit
}

#[test]
fn each_limit_gives_its_verdict() {
    for (source, waves, kind) in [
        (format!("loop 32\n 8 * {MATRIX} | stall 28\n end"), 4, BoundKind::Matrix),
        ("loop 32\n 99 * v_add_f32 v1, v2, v2 | stall 4\n end".into(), 8, BoundKind::Valu),
        ("loop 32\n 99 * s_mov_b32 s0, 0 | stall 4\n end".into(), 8, BoundKind::Scalar),
        ("loop 32\n 50 * s_mov_b32 s0, 0\n 50 * v_mov_b32 v0, 0\n end".into(), 4, BoundKind::Issue),
        ("loop 32\n 16 * ds_read_b128 v[4:7], v0 | stall 28\n end".into(), 4, BoundKind::Lds),
        (
            "loop 32\n 16 * global_load_dwordx4 v[4:7], v0, s[0:1] | stall 60\n end".into(),
            4,
            BoundKind::MemoryThroughput,
        ),
        ("loop 32\n v_mov_b32 v0, 0 | idle 900\n end".into(), 4, BoundKind::Unknown),
    ] {
        assert_eq!(on_busy_unit(&source, waves), kind, "{source}");
    }
    let kinds = families(LOAD_THEN_WORK).map(|script| explain(&script).bound.unwrap().on_busy_unit);
    assert_eq!(kinds, [BoundKind::MemoryLatency; 3]);
}

#[test]
fn sleep_is_named_for_what_it_is() {
    let waves = (0..8).map(|wave| ([0, wave % 4, 0], 100 + i64::from(wave / 4) * 5000));
    let filled = explain(&gfx9("loop 8\n s_sleep 9 | stall 540\n end").waves(waves));
    assert!(filled.bound.unwrap().reason.contains("s_sleep"));
}

#[test]
fn a_kernel_at_its_floor_is_told_so() {
    // Two rounds on the one compute unit show that the grid is not too small.
    let waves = (0..8).map(|wave| ([0, wave % 4, 0], 100 + i64::from(wave / 4) * 8400));
    let kernel = explain(&gfx9(&format!("loop 32\n 8 * {MATRIX} | stall 28\n end")).waves(waves));
    let bound = kernel.bound.unwrap();
    assert_eq!(
        (bound.kind, bound.is_at_floor, bound.floor_cycles),
        (BoundKind::Matrix, true, Some(256.0))
    );
    assert_eq!(kernel.findings, []);
}

#[test]
fn work_is_counted_for_an_iteration() {
    let source = format!(
        "loop 32\n global_load_dwordx4 v[4:7], v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 396\n ds_write_b64 v0, v[4:5]\n {MATRIX}\n 22 * v_fma_f32 v8, v8, v8, v8\n end"
    );
    let work = explain(&gfx9(&source)).work.unwrap();
    assert_eq!([work.memory_bytes, work.lds_bytes], [1024.0, 512.0]);
    assert_eq!(
        [work.matrix_operations, work.valu_operations],
        [2.0 * 32.0 * 32.0 * 8.0, 22.0 * 128.0]
    );
    // From the load to the end of its wait, 404 of an iteration's 504 cycles pass.
    let (bytes, none) = (work.bytes_in_flight.unwrap(), work.cycles_with_none_in_flight.unwrap());
    assert!(
        (bytes - 1024.0 * 404.0 / 504.0).abs() < 10.0 && (none - 100.0).abs() < 5.0,
        "{work:?}"
    );
}

fn what_if(edits: &[&str]) -> [Vec<WhatIf>; 3] {
    let edits = edits.iter().map(|edit| edit.parse().unwrap()).collect();
    let options = Options { edits, ..Options::default() };
    families(LOAD_THEN_WORK).map(|script| explain_with(&script, &options).what_if)
}

#[test]
fn faster_memory_gains_half_of_the_wait_and_no_barriers_nothing() {
    let [all, ..] = what_if(&[]);
    let gain =
        |name| all.iter().find(|each| each.name == name).unwrap().predicted_gain_share.unwrap();
    assert!((gain("memory_twice_as_fast").middle() - 200.0 / 612.0).abs() < 0.03, "{all:?}");
    assert!(gain("one_more_wave").high > 0.45 && gain("half_the_valu_work").low > 0.08, "{all:?}");
    assert_eq!([gain("no_barriers").high, gain("lds_without_conflicts").high], [0.0; 2]);
}

#[test]
fn a_wait_can_move_down_to_the_first_use_and_no_further() {
    for all in what_if(&["move 0x1004 before 0x10d0"]) {
        assert!(all[0].predicted_gain_share.unwrap().low > 0.03, "{all:?}");
    }
    for edit in ["move 0x1004 after 0x10d0", "drop 0x1004", "loosen 0x1004 1"] {
        for all in what_if(&[edit]) {
            let refusal = all[0].refusal.as_deref().unwrap();
            assert!(
                refusal.starts_with("v_mov_b32 at 0x10d0 would use v1 while global_load_"),
                "{refusal}"
            );
        }
    }
    let [all, ..] = what_if(&["remove 0x1008-0x1040", "remove 0x1000"]);
    assert_eq!(
        all[0].refusal.as_deref(),
        Some("v_mov_b32 at 0x10d0 reads v1, which global_load_dword at 0x1000 writes")
    );
}

#[test]
fn edits_are_read_as_people_type_them() {
    let read = |text: &str| text.parse::<EditRequest>().map(|edit| (edit.addresses, edit.change));
    assert_eq!(read(" Move 0X10 – 0x20  before 8"), read("move:0x10-0x20:0x8"));
    assert_eq!(read("loosen 0x10 to vmcnt(2)"), read("loosen 16=vmcnt(0x2)"));
    for bad in ["", "drop", "drop x", "remove 9-3", "loosen 4", "loosen 4 64", "move 4", "swap 4 8"]
    {
        assert!(read(bad).is_err(), "{bad}");
    }
}
