//! `diff` by elapsed time, and `compare`.

use std::path::{Path, PathBuf};

use serde_json::Value;
use wavelens_analysis::decode::Family;
use wavelens_testkit::script::Script;
use wavelens_testkit::shared;

use crate::examples::example;
use crate::explain::diff;
use crate::support::{Run, command, files, finish, write};

fn compare(paths: &[impl AsRef<Path>], options: &str) -> Run {
    let paths = paths.iter().map(AsRef::as_ref);
    finish(command().arg("compare").args(paths).args(options.split_whitespace()))
}

fn verdict(run: &Run) -> (String, f64) {
    let verdict = &run.json()["kernels"][0]["verdict"];
    (verdict["basis"].as_str().unwrap().to_owned(), verdict["change_share"].as_f64().unwrap())
}

fn column(ranking: &Value, member: &str) -> Value {
    ranking["variants"].as_array().unwrap().iter().map(|variant| variant[member].clone()).collect()
}

#[test]
fn real_steps_change_as_their_spans_do_and_a_gate_of_two_percent_tells_them_apart() {
    let tile = "tuning/tiles/256x128.tar.gz";
    for (a, b, spans, code) in [
        ("tuning/hoist-small/before", "tuning/hoist-small/after", [296_920, 259_072], 0),
        ("tuning/hoist-large/after", "corpus/gfx950-triton", [216_596, 231_804], 5),
        ("tuning/ping-pong/0", "tuning/ping-pong/1", [536_228, 458_940], 0),
        ("tuning/ping-pong/1", "tuning/ping-pong/2", [458_940, 449_188], 0),
        (tile, "tuning/tiles/256x256.tar.gz", [2_887_588, 3_640_164], 5),
        (tile, "tuning/tiles/256x128-persistent.tar.gz", [2_887_588, 2_867_476], 0),
        ("cases/work-per-wave/before", "cases/work-per-wave/after", [3_270, 3_070], 0),
    ] {
        let Some((before, after)) = shared(a).zip(shared(b)) else { return };
        let run = diff(&before, &after, "--fail-above 2 --format json");
        let change = f64::from(spans[1] - spans[0]) / f64::from(spans[0]);
        assert_eq!((verdict(&run), run.code), (("elapsed".to_owned(), change), code), "{b}");
        assert!(!run.out.contains("amounts of work"), "{b}");
    }
}

#[test]
fn without_a_span_the_verdict_falls_back_and_says_so() {
    let (naive, tuned) = (example("naive"), example("tuned"));
    let table = &files(&tuned, ".csv")[0];
    assert_eq!(verdict(&diff(&naive, &tuned, "--basis wave --format json")).0, "wave_cycles");
    assert_eq!(verdict(&diff(&naive, table, "--format json")).0, "wave_cycles");
    let text = diff(&naive, table, "");
    assert!(text.says("B has no elapsed time, since it has neither") && text.says("cannot see"));
}

#[test]
fn the_reason_comes_before_the_tables() {
    let folder = tempfile::tempdir().unwrap();
    for (dispatch, shape) in [(1, "32x32x8_f16 a[0:15]"), (2, "16x16x16_f16 a[0:3]")] {
        let source =
            format!("loop 8\n v_mfma_f32_{shape}, v[0:1], v[2:3], 0 | stall {dispatch}00\n end");
        Script::new(Family::Gfx9, &source).launch(64, 32 * dispatch).save(folder.path(), dispatch);
    }
    let run = diff(folder.path(), folder.path(), "--dispatch-a 1 --dispatch-b 2");
    assert!(run.says("v_mfma_f32_32x32x8_f16 became v_mfma_f32_16x16x16_f16"), "{}", run.out);
    assert!(run.says("VGPRs went from 32 to 64") && run.says("(noise: unknown)"), "{}", run.out);
    assert!(run.out.find("became") < run.out.find("Wave time"));
}

#[test]
fn the_tables_compare_equal_work() {
    let Some(case) = shared("cases/work-per-wave") else { return };
    let (before, after) = (case.join("before"), case.join("after"));
    let run = diff(&before, &after, "");
    assert!(run.says("A wave of B does 2.00 times the work of one of A"), "{}", run.out);
    assert!(run.says("-5 9 5 exit") && !run.says("v_fmac"), "{}", run.out);
    assert!(diff(&after, &before, "").says("does 50.0% of the work"));
    assert!(diff(&before, &after, "--basis wave").says("+100 101 201 issue"));
}

#[test]
fn an_unrolled_loop_is_not_called_slower() {
    let folder = tempfile::tempdir().unwrap();
    for (dispatch, trips, additions) in [(1, 16, 4), (2, 8, 8)] {
        let source = format!("loop {trips}\n s_nop 0\n {additions} * v_add_f32 v0, v0, v0\n end");
        Script::new(Family::Gfx9, &source).save(folder.path(), dispatch);
    }
    let run = diff(folder.path(), folder.path(), "--dispatch-a 1 --dispatch-b 2");
    assert!(run.says("cycles for 2.00 times the work; the largest fall is in"), "{}", run.out);
}

#[test]
fn the_engines_of_two_gpus_do_not_pass_for_different_work() {
    let both = shared("corpus/gfx1100-gemm").zip(shared("corpus/gfx1200-gemm"));
    let Some((a, b)) = both else { return };
    let (diff, ranking) = (diff(&a, &b, ""), compare(&[&a, &b], ""));
    assert!(diff.says("A ran on gfx11 and B on gfx12"), "{}", diff.out);
    assert!(!diff.says("amounts of work") && !diff.says("waves of an engine"), "{}", diff.out);
    assert!(
        ranking.says("warning: 2: It ran on gfx12, and the first on gfx11."),
        "{}",
        ranking.out
    );
}

#[test]
fn each_side_can_choose_its_own_kernel() {
    let kernel = |adds, start| {
        Script::new(Family::Gfx9, &format!("{adds} * v_add_f32 v0, v0, v0"))
            .waves([([0; 3], start)])
    };
    let folder = tempfile::tempdir().unwrap();
    Script::save_together(&[kernel(23, 100), kernel(48, 1000)], folder.path(), 1);
    let run = diff(folder.path(), folder.path(), "--kernel-a k --kernel-b k1 --format json");
    assert_eq!(verdict(&run), ("elapsed".to_owned(), 1.0));
}

#[test]
fn builds_are_ranked_and_a_broken_one_does_not_stop_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let broken = write(&folder.path().join("1_1_shader_engine_0_1.att"), "abc");
    let table = files(&example("tuned"), ".csv").remove(0);
    let paths: [PathBuf; _] = [table, example("naive"), broken, example("tuned")];
    let run = compare(&paths, "--format json");
    let ranking = run.json();
    assert_eq!((run.code, &ranking["schema"]), (4, &"wavelens.compare".into()));
    assert_eq!(column(&ranking, "elapsed_cycles"), serde_json::json!([117_848, 156_056, null]));
    assert!(ranking["variants"][1]["location"].as_str().unwrap().contains("gemm-naive"));
    assert_eq!(ranking["failures"][0]["path"], paths[2].to_str().unwrap());
    assert!(run.err.contains("is left out"), "{}", run.err);

    let text = compare(&[&paths[1], &paths[3]], "");
    assert!(text.code == 0 && text.says("2 gemm-naive 156,056 +32.4%"), "{}", text.out);
    assert_eq!(compare(&paths[2..3], "").code, 1);
}

#[test]
fn a_name_in_the_csv_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    Script::new(Family::Gfx9, "s_nop 0").save(folder.path(), 1);
    let table = &files(folder.path(), ".csv")[0];
    write(table, std::fs::read_to_string(table).unwrap().replace("; k", "; =1,2"));
    let run = compare(&[folder.path()], "--format csv");
    assert!(
        run.out.starts_with("location,name,") && run.out.contains(",\"'=1,2\",1,1,12,"),
        "{}",
        run.out
    );
}
