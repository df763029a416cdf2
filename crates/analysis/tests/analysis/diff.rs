//! Two builds whose difference is known.

use std::fs;

use wavelens_analysis::decode::Family;
use wavelens_analysis::diff::{self, Basis, KernelDiff, Likeness, MismatchKind, Run};
use wavelens_analysis::{Capture, OpenOptions};
use wavelens_testkit::script::Script;

fn gfx9(source: &str) -> Script {
    Script::new(Family::Gfx9, source)
}

/// One dispatch for each script. Instruction `n` gets the source line `n + 1`.
fn runs(scripts: &[Script]) -> Vec<Run> {
    let folder = tempfile::tempdir().unwrap();
    for (dispatch, script) in (1..).zip(scripts) {
        script.save(folder.path(), dispatch);
        let table = folder.path().join(format!("stats_ui_output_agent_1_dispatch_{dispatch}.csv"));
        let text = fs::read_to_string(&table).unwrap();
        let with_line = |(at, row): (usize, &str)| match at.checked_sub(2) {
            Some(n) => row.replace(",\"\"", &format!(",\"k.hip:{}\"", n + 1)) + "\n",
            None => format!("{row}\n"),
        };
        fs::write(table, text.lines().enumerate().map(with_line).collect::<String>()).unwrap();
    }
    Run::all(&Capture::open(&[folder.path()], &OpenOptions::default()).unwrap())
}

fn compare(a: &[Script], b: &[Script]) -> KernelDiff {
    diff::compare(&runs(a), &runs(b)).kernels.remove(0)
}

#[test]
fn instructions_loops_and_lines_are_paired_although_addresses_and_registers_moved() {
    let a = gfx9(
        "s_mov_b32 s0, 0\n loop 4\n global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 400\n v_mul_f32 v2, v1, v1\n v_add_f32 v3, v3, v2\n s_add_i32 s2, s2, 1\n end",
    );
    let b = gfx9(
        "s_mov_b32 s7, 0\n loop 2\n ds_write_b32 v0, v0\n end\n loop 4\n s_add_i32 s9, s9, 1\n global_load_dword v11, v10, s[4:5]\n s_waitcnt vmcnt(1)\n v_mul_f32 v12, v11, v11\n v_add_f32 v13, v13, v12\n end",
    );
    let diff = compare(&[a], &[b]);
    use Likeness::*;
    let likenesses: Vec<_> = diff.instructions.iter().map(|each| each.likeness).collect();
    assert_eq!(likenesses, [Same, Added, Added, Moved, Same, Changed, Same, Same, Same, Same]);
    assert_eq!(diff.instructions[5].change.cycles(), -1600.0);
    let numbers = diff
        .loops
        .iter()
        .map(|each| [&each.a, &each.b].map(|side| side.as_ref().map(|one| one.number)));
    assert_eq!(numbers.collect::<Vec<_>>(), [[Some(1), Some(2)], [None, Some(1)]]);
    let multiply =
        diff.lines.iter().find(|line| line.a.as_ref().is_some_and(|a| a.line == Some(4)));
    assert_eq!(multiply.unwrap().b.as_ref().unwrap().line, Some(7));
    assert!(
        diff.findings
            .iter()
            .any(|each| each.b.is_none() && each.a.as_ref().unwrap().rule == "one_load_at_a_time")
    );
    let by_instruction: f64 = diff.instructions.iter().map(|each| each.change.cycles()).sum();
    assert_eq!(by_instruction, diff.b.cycles_per_wave - diff.a.cycles_per_wave);
}

/// Four waves on four SIMDs, which live for 12 cycles more than their stalls.
fn stalling(stalls: &str) -> Script {
    gfx9(&format!("v_add_f32 v0, v0, v0 | stall {stalls}"))
        .waves((0..4).map(|simd| ([0, simd, 0], 100)))
}

#[test]
fn a_change_must_exceed_both_the_limit_and_the_spread_between_waves() {
    let steady = compare(&[stalling("988")], &[stalling("1088")]).verdict;
    assert_eq!((steady.change_share, steady.noise_share), (0.1, Some(0.0)));
    assert!(steady.is_slower_by_more_than(0.05) && !steady.is_slower_by_more_than(0.15));
    let noisy = compare(&[stalling("788 1188")], &[stalling("888 1288")]).verdict;
    assert!(noisy.change_share == 0.1 && !noisy.is_slower_by_more_than(0.05));
}

#[test]
fn repeated_dispatches_raise_or_lower_the_noise_floor() {
    let scattered = compare(&[stalling("788"), stalling("1188")], &[stalling("1088")]).verdict;
    assert!(scattered.change_share == 0.1 && !scattered.is_significant());
    let repeatable =
        compare(&vec![stalling("788 1188"); 5], &vec![stalling("888 1288"); 5]).verdict;
    assert!(repeatable.is_slower_by_more_than(0.05));
}

#[test]
fn waves_that_live_longer_since_more_share_a_simd_are_no_regression() {
    let alone =
        gfx9("v_add_f32 v0, v0, v0 | stall 988").waves([([0, 0, 0], 100), ([0, 0, 0], 1200)]);
    let together =
        gfx9("v_add_f32 v0, v0, v0 | stall 1188").waves([([0, 0, 0], 100), ([0, 0, 1], 100)]);
    let verdict = compare(&[alone], &[together]).verdict;
    assert_eq!((verdict.basis, verdict.change_share), (Basis::SimdCycles, -0.4));
}

#[test]
fn other_gpus_and_launches_are_noticed() {
    let kinds = |b: Script| {
        let diff = compare(&[gfx9("v_add_f32 v0, v0, v0")], &[b]);
        diff.mismatches.iter().map(|each| each.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(gfx9("v_add_f32 v0, v0, v0")), []);
    assert_eq!(kinds(Script::new(Family::Gfx11, "v_add_f32 v0, v0, v0")), [MismatchKind::Gpu]);
    assert_eq!(kinds(gfx9("v_add_f32 v0, v0, v0").launch(128, 8)), [MismatchKind::Launch]);
}
