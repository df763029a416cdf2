//! `explain`, `diff`, and the exposed cycles of `stats`.

use std::path::Path;

use serde_json::Value;

use crate::examples::example;
use crate::support::{Run, capture, command, copy, finish, stats, wavelens, write};

fn explain(path: impl AsRef<Path>, options: &str) -> Run {
    wavelens("explain", path.as_ref(), options)
}

pub fn diff(a: &Path, b: &Path, options: &str) -> Run {
    finish(command().arg("diff").args([a, b]).args(options.split_whitespace()))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn first_kernel(path: impl AsRef<Path>, options: &str) -> Value {
    explain(path, &format!("--format json {options}")).json()["dispatches"][0]["kernels"][0].take()
}

fn names<'a>(items: &'a Value, member: &str) -> Vec<&'a str> {
    list(items).iter().map(|item| item[member].as_str().unwrap()).collect()
}

#[test]
fn every_capture_is_explained_and_equals_itself() {
    // The generated captures are long, and hold one schedule four times.
    let is_copy = |folder: &Path| {
        ["gfx1030", "gfx1100", "gfx1201"]
            .iter()
            .any(|gpu| folder.ends_with(format!("generated-{gpu}")))
    };
    for folder in wavelens_testkit::corpus().into_iter().filter(|folder| !is_copy(folder)) {
        let (run, gate) =
            (explain(&folder, "--format json"), diff(&folder, &folder, "--fail-above 0"));
        if folder.ends_with("gfx950-no-waves") {
            assert_eq!((run.code, gate.code), (3, 3));
            continue;
        }
        assert_eq!((run.code, gate.code), (0, 0), "{folder:?}: {}{}", run.err, gate.err);
        assert_eq!(gate.out.matches("== ").count(), gate.out.matches("Nothing differs").count());
        let all = run.json();
        for kernel in list(&all["dispatches"]).iter().flat_map(|each| list(&each["kernels"])) {
            let parts: u64 =
                list(&kernel["parts"]).iter().map(|part| part["cycles"].as_u64().unwrap()).sum();
            assert_eq!(kernel["wave_cycles"], parts, "{folder:?}");
            let lives = &kernel["cycles_per_wave"];
            if lives["count"] == kernel["waves"] {
                let sum = lives["mean"].as_f64().unwrap() * lives["count"].as_f64().unwrap();
                assert!((sum - parts as f64).abs() < 0.5, "{folder:?}");
            }
        }
    }
}

#[test]
fn real_kernels_get_the_verdict_and_the_findings_that_their_listings_bear_out() {
    for (name, bound, expected) in [
        ("gfx950-triton", "memory_throughput", &["exposed_memory_latency"][..]),
        ("gfx950-triton-tuned", "memory_throughput", &["slow_memory"]),
        ("gfx950-counters", "launch", &["small_grid", "exposed_memory_latency"]),
        ("gfx942-loads", "memory_throughput", &["memory_pipe_full", "slow_memory"]),
        ("gfx1100-gemm", "launch", &["small_grid", "shallow_prefetch", "exposed_memory_latency"]),
    ] {
        let Some(folder) = capture(name) else { return };
        let kernel = first_kernel(folder, "");
        assert_eq!(
            (kernel["bound"]["kind"].as_str().unwrap(), &names(&kernel["findings"], "rule")[..]),
            (bound, expected),
            "{name}"
        );
    }
}

#[test]
fn an_edit_is_tried_or_refused_with_its_dependence() {
    let Some(folder) = capture("gfx950-triton") else { return };
    let kernel = first_kernel(&folder, "--what-if loosen:0x22c4:10");
    let tried = &kernel["what_if"][0];
    assert!(
        tried["name"] == "edit" && tried["predicted_gain_share"]["low"].as_f64().unwrap() > 0.03,
        "{tried}"
    );
    let refused = wavelens("explain", &folder, "--what-if move:0x26cc:0x22cc");
    assert!(
        refused.code == 1 && refused.err.contains("buffer_load_dwordx4 at 0x26cc reads "),
        "{}",
        refused.err
    );
    assert_eq!(wavelens("explain", &folder, "--what-if shuffle").code, 2);
}

#[test]
fn json_folders_give_what_raw_traces_give() {
    let Some(folder) = capture("gfx942-loads") else { return };
    let [raw, json] = [folder.clone(), folder.join("ui_output_agent_20605_dispatch_6")]
        .map(|path| first_kernel(path, ""));
    for member in ["parts", "waits", "pipes", "findings"] {
        assert_eq!(raw[member], json[member], "{member}");
    }
}

#[test]
fn totals_and_bare_traces_say_what_they_cannot_tell() {
    for (kept, caveat, loops) in [(".csv", "totals_only", 1), (".att", "no_code", 0)] {
        let folder = tempfile::tempdir().unwrap();
        copy(&example("naive"), &[kept], folder.path());
        let kernel = first_kernel(folder.path(), "");
        assert_eq!(
            (names(&kernel["caveats"], "kind"), list(&kernel["loops"]).len()),
            (vec![caveat, "assumed_gpu"], loops)
        );
        assert_eq!(kernel["exposed_cycles"].is_null(), kept == ".csv");
        assert!(explain(folder.path(), "").says("16 waves of 38,9"));
        assert!(diff(folder.path(), &example("tuned"), "").says("faster"));
    }
}

#[test]
fn the_example_goes_from_a_finding_to_a_gain() {
    let (naive, tuned) = (example("naive"), example("tuned"));
    let text = explain(&naive, "");
    assert!(
        text.says("2. Loads can be issued earlier")
            && text.says("Matrix efficiency of the main loop: 43.4%")
    );
    assert!(text.out.find("Findings") < text.out.find("Loops") && text.out.lines().count() < 60);
    let (better, worse) =
        (diff(&naive, &tuned, "--fail-above 5%"), diff(&tuned, &naive, "--fail-above 5"));
    assert!(better.says("24.5% faster") && better.says("went Loads can be issued earlier"));
    assert_eq!((better.code, worse.code), (0, 5));
    assert!(worse.err.contains("gemm is 32.4% slower"), "{}", worse.err);
    let lenient = diff(&tuned, &naive, "--fail-above 40 --format json");
    assert_eq!(
        (lenient.code, &lenient.json()["kernels"][0]["verdict"]["fails_gate"]),
        (0, &false.into())
    );
    assert_eq!(diff(&tuned, &naive, "--fail-above NaN").code, 2);
}

#[test]
fn drilling_down_shows_one_thing_or_says_that_it_is_absent() {
    let naive = example("naive");
    assert_eq!(list(&first_kernel(&naive, "--loop 1")["rows"]).len(), 101);
    assert_eq!(
        first_kernel(&naive, "--wait 0x18a0")["waits"][0]["operations"][0]["address"],
        0x1818
    );
    assert_eq!(
        list(&first_kernel(&naive, "--wave 3")["wave_details"][0]["loops"][0]["boundaries"]).len(),
        17
    );
    for (options, words) in [
        ("--loop 1", "per iteration address"),
        ("--wait 0x18a0", "Charged to vmcnt 100%"),
        ("--wait 1:0x18f8", "The last wave comes"),
        ("--wave 3", "cycles of its 16 iterations"),
    ] {
        assert!(explain(&naive, options).says(words), "{options}");
    }
    for options in ["--loop 2", "--wait 0x1600", "--wave 16"] {
        let run = explain(&naive, options);
        assert!(
            run.code == 1 && run.out.is_empty() && run.err.contains("no traced kernel"),
            "{options}"
        );
    }
    assert_eq!(explain(&naive, "--loop 1 --wave 0").code, 2);
}

#[test]
fn a_stats_file_of_other_timing_conventions_is_noticed() {
    let (naive, folder) = (example("naive"), tempfile::tempdir().unwrap());
    for (timing, is_noticed) in [("0.1", false), ("0.2", true)] {
        let table = write(
            &folder.path().join("stats.csv"),
            stats(&naive, &format!("--format csv --timing {timing}")).out,
        );
        assert_eq!(
            diff(&naive, &table, "").says("conventions of 0.1, and B under those of 0.2"),
            is_noticed
        );
    }
}

#[test]
fn stats_sorts_by_exposed_cycles() {
    let rows = |options: &str| {
        stats(example("tuned"), &format!("--format json {options}")).json()["dispatches"][0]["kernels"][0]["rows"].take()
    };
    let exposed = |rows: &Value| {
        list(rows)
            .iter()
            .map(|row| row["total_exposed_cycles"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    let sorted = exposed(&rows("--sort exposed"));
    assert!(sorted.is_sorted_by(|a, b| a >= b) && sorted != exposed(&rows("")));
    assert_eq!(exposed(&rows("--by line")).iter().sum::<u64>(), sorted.iter().sum::<u64>());
    assert_eq!(stats(example("tuned"), "--sort exposed --format csv").code, 2);
}
