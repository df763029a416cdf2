use super::super::{Edit, Refusal};
use super::*;
use crate::{Conflict, Counter, Limits, Register};

fn register(name: &str) -> Register {
    Register::named(name).unwrap()
}

/// The iteration before and after, with loads that take 400 cycles.
fn iterations(code: &Code, waves: usize, edit: &Edit) -> Result<[f64; 2], Refusal> {
    let (before, conditions) =
        (workload(code, waves), Conditions { memory_latency_cycles: 400.0, ..ideal(code) });
    Ok([&before, &before.edited(edit)?].map(|workload| iteration(workload, &conditions)))
}

#[test]
fn a_load_that_moves_up_is_covered_by_the_work_that_it_passes() {
    let code =
        looped("gfx942", &format!("25 * s_nop 0; {LOAD}; s_waitcnt vmcnt(0); v_mov_b32 v9, v4"));
    let edit = Edit::Move { rows: vec![25], before: 0, is_up: true };
    assert_eq!(iterations(&code, 1, &edit), Ok([100.0 + 400.0 + 24.0, 400.0 + 24.0]));
}

#[test]
fn a_wait_that_a_load_moves_above_leaves_it_in_flight() {
    let second = "global_load_dword v8, v0, s[0:1]";
    let code = looped(
        "gfx942",
        &format!("{LOAD}; s_waitcnt vmcnt(0); 50 * s_nop 0; {second}; s_waitcnt vmcnt(0)"),
    );
    let edit = Edit::Move { rows: vec![52], before: 1, is_up: true };
    assert_eq!(
        iterations(&code, 1, &edit),
        Ok([400.0 + 200.0 + 400.0 + 20.0, 400.0 + 200.0 + 4.0 + 20.0])
    );
}

#[test]
fn edits_that_break_a_dependence_are_refused_with_it() {
    let code = looped(
        "gfx942",
        &format!("v_mov_b32 v0, 0; {LOAD}; {LOAD} offset:16; s_waitcnt vmcnt(0); v_mov_b32 v9, v5"),
    );
    let mut looser = Limits::NONE;
    looser.set(Counter::Vm, Some(1));
    for (edit, refusal) in [
        (
            Edit::Move { rows: vec![1], before: 0, is_up: true },
            Refusal::Order([0, 1], Conflict::ReadAfterWrite(register("v0"))),
        ),
        (
            Edit::Move { rows: vec![4], before: 3, is_up: true },
            Refusal::InFlight([2, 4], register("v5")),
        ),
        (Edit::Wait { row: 3, limits: looser }, Refusal::InFlight([2, 4], register("v5"))),
        (Edit::Remove(vec![3]), Refusal::InFlight([2, 4], register("v5"))),
        (Edit::Remove(vec![0]), Refusal::Needed([0, 1], register("v0"))),
        (Edit::Remove(vec![5]), Refusal::Branch(5)),
        (Edit::Move { rows: vec![4], before: 6, is_up: false }, Refusal::Branch(5)),
    ] {
        assert_eq!(iterations(&code, 1, &edit), Err(refusal), "{edit:?}");
    }
    assert!(iterations(&code, 1, &Edit::Remove(vec![4])).is_ok());
}

#[test]
fn loading_ahead_overlaps_two_iterations() {
    let code = looped(
        "gfx942",
        "buffer_load_dword v0, s[0:3], 0 offen lds; s_waitcnt vmcnt(0); 120 * s_nop 0",
    );
    assert_eq!(iterations(&code, 1, &Edit::LoadAhead(0)), Ok([400.0 + 500.0, 8.0 + 500.0]));
}

#[test]
fn halves_that_take_turns_overlap_matrix_and_other_work() {
    let code = looped("gfx942", &format!("s_barrier; 30 * {MFMA}; s_barrier; 120 * s_nop 0"));
    let [together, in_turns] = iterations(&code, 8, &Edit::TakeTurns(0)).unwrap();
    assert!(together > 3.0 * 480.0 && in_turns < 2.0 * 520.0, "{together} {in_turns}");
}
