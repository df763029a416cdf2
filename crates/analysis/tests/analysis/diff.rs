//! Two builds whose difference is known.

use std::fs;

use wavelens_analysis::compare::{Variant, ranked};
use wavelens_analysis::decode::Family;
use wavelens_analysis::diff::{self, Basis, Fate, KernelDiff, Likeness, MismatchKind, Run};
use wavelens_analysis::{Capture, OpenOptions};
use wavelens_testkit::script::Script;

fn gfx9(source: &str) -> Script {
    Script::new(Family::Gfx9, source)
}

/// One dispatch for each script. Instruction `n` gets the source line `n + 1`.
fn saved(scripts: &[Script]) -> (tempfile::TempDir, Capture) {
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
    let capture = Capture::open(&[folder.path()], &OpenOptions::default()).unwrap();
    (folder, capture)
}

fn runs(scripts: &[Script]) -> Vec<Run> {
    Run::all(&saved(scripts).1)
}

fn by_waves(a: &[Script], b: &[Script]) -> KernelDiff {
    let (both, mut options) = ([a, b].map(saved), diff::Options::default());
    let [a, b] = both.each_ref().map(|(_, capture)| capture.map(diff::all_kernels));
    options.by_waves = true;
    diff::of_selected(&a, &b, options).kernels.remove(0)
}

fn kinds(diff: &KernelDiff) -> Vec<MismatchKind> {
    diff.mismatches.iter().map(|each| each.kind).collect()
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
    let steady = by_waves(&[stalling("988")], &[stalling("1088")]).verdict;
    assert_eq!((steady.change_share, steady.noise_share), (0.1, Some(0.0)));
    assert!(steady.is_slower_by_more_than(0.05) && !steady.is_slower_by_more_than(0.15));
    let noisy = by_waves(&[stalling("788 1188")], &[stalling("888 1288")]).verdict;
    assert!(noisy.change_share == 0.1 && !noisy.is_slower_by_more_than(0.05));
}

#[test]
fn repeated_dispatches_raise_or_lower_the_noise_floor() {
    let scattered = by_waves(&[stalling("788"), stalling("1188")], &[stalling("1088")]).verdict;
    assert!(scattered.change_share == 0.1 && !scattered.is_significant());
    let repeatable =
        by_waves(&vec![stalling("788 1188"); 5], &vec![stalling("888 1288"); 5]).verdict;
    assert!(repeatable.is_slower_by_more_than(0.05));
}

#[test]
fn waves_that_live_longer_since_more_share_a_simd_are_no_regression() {
    let alone =
        gfx9("v_add_f32 v0, v0, v0 | stall 988").waves([([0, 0, 0], 100), ([0, 0, 0], 1200)]);
    let together =
        gfx9("v_add_f32 v0, v0, v0 | stall 1188").waves([([0, 0, 0], 100), ([0, 0, 1], 100)]);
    let verdict = by_waves(&[alone], &[together]).verdict;
    assert_eq!((verdict.basis, verdict.change_share), (Basis::SimdCycles, -0.4));
}

#[test]
fn other_gpus_and_launches_are_noticed() {
    let kinds = |b: Script| kinds(&by_waves(&[gfx9("v_add_f32 v0, v0, v0")], &[b]));
    assert_eq!(kinds(gfx9("v_add_f32 v0, v0, v0")), []);
    assert!(kinds(Script::new(Family::Gfx11, "v_add_f32 v0, v0, v0")).contains(&MismatchKind::Gpu));
    assert_eq!(kinds(gfx9("v_add_f32 v0, v0, v0").launch(128, 8)), [MismatchKind::Launch]);
}

/// So many waves, one after another in one slot, each with so many additions.
fn in_turn(waves: i64, additions: i64) -> Script {
    let start = |wave| ([0; 3], 100 + wave * (4 * additions + 12));
    gfx9(&format!("{additions} * v_add_f32 v0, v0, v0")).waves((0..waves).map(start))
}

#[test]
fn half_the_waves_with_twice_the_work_are_faster_and_less_work_is_noticed() {
    let diff = compare(&[in_turn(8, 10)], &[in_turn(4, 20)]);
    let spans = [&diff.a, &diff.b].map(|side| side.figures.elapsed_cycles);
    assert_eq!((diff.verdict.basis, spans), (Basis::Elapsed, [Some(412), Some(364)]));
    assert_eq!((diff.verdict.change_share, kinds(&diff)), (-48.0 / 412.0, vec![]));
    assert!(by_waves(&[in_turn(8, 10)], &[in_turn(4, 20)]).verdict.change_share > 0.8);
    assert_eq!(kinds(&compare(&[in_turn(8, 10)], &[in_turn(4, 10)])), [MismatchKind::Work]);
}

#[test]
fn noise_is_unknown_until_something_repeats() {
    let once = compare(&[stalling("788 1188")], &[stalling("888 1308")]).verdict;
    assert_eq!((once.change_share, once.noise_share), (0.1, None));
    assert!(once.is_slower_by_more_than(0.05) && !once.is_slower_by_more_than(0.15));
    let workgroup = |stalls| [stalling(stalls).launch(256, 8)];
    assert_eq!(by_waves(&workgroup("988"), &workgroup("1088")).verdict.noise_share, None);

    let twice = compare(&[stalling("888"), stalling("1088")], &[stalling("1088")]).verdict;
    // Each dispatch has a variance of 20,000, and there are two against one.
    assert_eq!(twice.noise_share, Some(2.0 * 30_000f64.sqrt() / 1000.0));
    assert!(twice.change_share == 0.1 && !twice.is_slower_by_more_than(0.05));
    assert_eq!(compare(&[in_turn(8, 10)], &[in_turn(8, 11)]).verdict.noise_share, Some(0.0));
}

#[test]
fn a_finding_that_stops_firing_keeps_the_cycles_that_are_left() {
    let waiting = |cycles| {
        let work = "global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0)";
        [gfx9(&format!("{work} | stall {cycles}\n 400 * v_add_f32 v2, v1, v1"))]
    };
    for (left, fate) in [(296, Fate::Lingers), (0, Fate::Went)] {
        let diff = compare(&waiting(996), &waiting(left));
        let rule = Some("exposed_memory_latency");
        let own = diff.findings.iter().find(|it| it.a.as_ref().map(|it| it.rule) == rule).unwrap();
        assert_eq!((own.fate, own.change.cycles()), (fate, f64::from(left - 996)));
    }
}

#[test]
fn repeats_of_one_code_and_launch_are_one_variant() {
    let repeats = ["988", "1188", "1088"].map(stalling);
    let others = [in_turn(8, 10), in_turn(16, 10), in_turn(8, 11), stalling("88").launch(128, 8)];
    let all = [&repeats[..], &others, &repeats].concat();
    let (_folder, capture) = saved(&all);
    let variants = ranked(Variant::all(&capture));
    let rows = variants.iter().map(|it| (it.figures.elapsed_cycles.unwrap(), &it.dispatches[..]));
    let expected: [(_, &[u64]); _] =
        [(100, &[7]), (412, &[4]), (444, &[6]), (828, &[5]), (1100, &[1, 2, 3, 8, 9, 10])];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    assert_eq!((variants[0].change_share, variants[4].change_share), (Some(0.0), Some(10.0)));
}

#[test]
fn details_compare_equal_work_when_the_tile_changes_but_not_when_the_problem_does() {
    let diff = compare(&[in_turn(8, 10)], &[in_turn(4, 20)]);
    let sums = |diff: &KernelDiff| {
        let additions = diff.instructions.iter().filter(|it| {
            it.a.as_ref().or(it.b.as_ref()).unwrap().site.instruction.starts_with("v_add")
        });
        additions.fold([0.0; 2], |[a, b], it| [a + it.change.a_cycles, b + it.change.b_cycles])
    };
    // A wave is idle for 4 cycles before its first one.
    assert_eq!((diff.b_waves_per_a_wave, sums(&diff)), (0.5, [44.0, 84.0]));
    assert_eq!(sums(&diff.for_equal_work()), [44.0, 42.0]);
    assert_eq!(compare(&[in_turn(8, 10)], &[in_turn(4, 10)]).b_waves_per_a_wave, 1.0);
    assert_eq!(by_waves(&[in_turn(8, 10)], &[in_turn(4, 20)]).b_waves_per_a_wave, 1.0);
}

#[test]
fn only_a_median_run_is_modelled_and_only_among_repeats_is_it_read_again() {
    let repeats = ["988", "1188", "1088"].map(stalling);
    let (folder, _) = saved(&[&repeats[..], &[in_turn(8, 10)]].concat());
    let options = OpenOptions::default();
    let capture = Capture::open(&[folder.path()], &options).unwrap();
    capture.profiles();
    let before = options.progress.bytes_read();
    let variants = ranked(Variant::with_runs(&capture));
    let modelled = |variant: &Variant| {
        let runs = variant.runs.iter().filter(|run| run.kernel.bound.is_some());
        runs.filter_map(|run| run.dispatch).collect::<Vec<_>>()
    };
    assert_eq!(variants.iter().map(modelled).collect::<Vec<_>>(), [[4], [3]]);
    let again = capture.dispatches()[2].input_bytes();
    assert_eq!(options.progress.bytes_read() - before, before + again);
}
