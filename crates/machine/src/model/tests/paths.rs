use super::super::Way;
use super::*;

fn path(source: &str, is_late: bool) -> (Vec<u32>, Vec<Way>) {
    let code = code("gfx942", source);
    let mut likely = LikelyPaths::new(&code);
    let rows = likely.path(0, |_| [2; 2], is_late, |_| true, 100);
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
    assert_eq!(path("top:; s_branch top", false).0, [0, 0]);
}

#[test]
fn the_halves_pass_guarded_barriers_in_turn() {
    let source = "s_cbranch_scc0 a; s_barrier; a:; s_cbranch_scc1 b; s_barrier; b:; s_endpgm";
    assert_eq!([true, false].map(|is_late| path(source, is_late).0), [[0, 1, 2, 4], [0, 2, 3, 4]]);
}

#[test]
fn counts_outweigh_work() {
    let code = code("gfx942", "s_cbranch_execz out; s_nop 0; out:; s_endpgm");
    let mut likely = LikelyPaths::new(&code);
    likely.hits = &[10, 1, 10];
    assert_eq!(likely.path(0, |_| [1; 2], false, |_| true, 100), [0, 2]);
}

#[test]
fn a_call_is_followed_and_recursion_once() {
    let call = "s_swappc_b64 s[30:31], s[0:1]";
    let code = code("gfx942", &format!("{call}; s_endpgm; {call}; s_setpc_b64 s[30:31]"));
    let mut likely = LikelyPaths::new(&code);
    likely.calls = &[(0, 2), (2, 2)];
    assert_eq!(likely.path(0, |_| [1; 2], false, |_| true, 100), [0, 2, 2, 3, 3, 1]);
}
