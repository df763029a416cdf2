use super::super::Way;
use super::*;

fn path(source: &str, is_late: bool) -> (Vec<u32>, Vec<Way>) {
    let code = code("gfx942", source);
    let mut likely = LikelyPaths::new(&code, 0);
    let rows = likely.path(0, |_| 2, is_late, |_| true, 100);
    (rows, likely.choices().map(|choice| choice.way).collect())
}

#[test]
fn a_branch_goes_the_way_of_more_work() {
    let source =
        "s_cbranch_scc0 work; s_endpgm; work:; s_cbranch_execz out; s_nop 0; out:; s_endpgm";
    assert_eq!(path(source, false), (vec![0, 2, 3, 4], vec![Way::Taken, Way::NotTaken]));
}

#[test]
fn loops_make_their_trips_wherever_they_test_and_end_even_without_an_exit() {
    assert_eq!(path("top:; s_nop 0; s_cbranch_scc1 top; s_endpgm", false).0, [0, 1, 0, 1, 2]);
    assert_eq!(
        path("top:; s_cbranch_scc1 out; s_branch top; out:; s_endpgm", false).0,
        [0, 1, 0, 2]
    );
    assert_eq!(path("top:; s_branch top", false).0, [0, 0, 0]);
}

#[test]
fn the_halves_pass_guarded_barriers_in_turn() {
    let source = "s_cbranch_scc0 a; s_barrier; a:; s_cbranch_scc1 b; s_barrier; b:; s_endpgm";
    assert_eq!([true, false].map(|is_late| path(source, is_late).0), [[0, 1, 2, 4], [0, 2, 3, 4]]);
}
