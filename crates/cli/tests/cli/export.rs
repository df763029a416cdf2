//! `wavelens export`. Outside readers check Perfetto and Parquet, in `crates/python/tests`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, STATS, capture, command, files, finish, stats, write};

fn export(path: &Path, format: &str, to: &Path) -> Run {
    finish(command().arg("export").arg(path).args(["--to", format, "-o"]).arg(to))
}

fn read_json(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

/// Hits, latency, stall and idle of all kernels together.
fn totals(path: &Path) -> [u64; 4] {
    let document = stats(path, "--by kernel --format json").json();
    let kernels = || {
        let dispatches = document["dispatches"].as_array().unwrap().iter();
        dispatches.flat_map(|dispatch| dispatch["kernels"].as_array().unwrap())
    };
    ["hits", "total_latency_cycles", "total_stall_cycles", "total_idle_cycles"]
        .map(|name| kernels().map(|kernel| kernel["total"][name].as_u64().unwrap()).sum())
}

#[test]
fn rcv_files_are_byte_for_byte_those_of_rocprofv3() {
    for name in ["gfx942-loads", "gfx942-loads-narrow", "gfx950-counters", "gfx950-pytorch"] {
        let (Some(theirs), ours) = (capture(name), tempfile::tempdir().unwrap()) else { return };
        assert_eq!(export(&theirs, "rcv", ours.path()).code, 0);
        for part in ["_wv", "wstates", "code.json", "stats_"] {
            let [expected, written] = [&theirs, ours.path()].map(|root| {
                // That dispatch was published without its waves.
                let has_waves = |file: &_| !format!("{file:?}").contains("dispatch_7/wstates");
                let named = |file: std::path::PathBuf| {
                    (file.strip_prefix(root).unwrap().to_owned(), fs::read(&file).unwrap())
                };
                files(root, part).into_iter().filter(has_waves).map(named).collect::<Vec<_>>()
            });
            assert!(!expected.is_empty(), "{name} has no {part}");
            assert_eq!(written.len(), expected.len(), "{name}: {part}");
            for (written, expected) in written.iter().zip(&expected) {
                assert!(written == expected, "{name}: {}", expected.0.display());
            }
        }
    }
}

#[test]
fn rcv_lists_the_waves_and_occupancy_that_rocprofv3_does() {
    let (Some(root), out) = (capture("gfx950-counters"), tempfile::tempdir().unwrap()) else {
        return;
    };
    export(&root, "rcv", out.path());
    let both = |name| [&root, out.path()].map(|root| read_json(&files(root, name)[0]));
    let [theirs, mut ours] = both("filenames.json");
    let added = ours.as_object_mut().unwrap().remove("wavelens").unwrap();
    assert_eq!((&added["format_version"], &added["partial"]), (&json!(1), &json!(false)));
    assert_eq!(ours, theirs);
    let [theirs, ours] = both("occupancy.json");
    assert_eq!(ours["0"], theirs["0"]);
    assert_eq!(ours["dispatches"]["1"], "gemm_prefetch");
    let [theirs, ours] = both("se0_perfcounter.json");
    assert_eq!(ours, theirs);
}

#[test]
fn the_rcv_folder_of_every_capture_reads_back_with_the_same_totals() {
    for folder in wavelens_testkit::corpus() {
        let out = tempfile::tempdir().unwrap();
        let run = export(&folder, "rcv", out.path());
        assert_eq!(run.code, stats(&folder, "").code, "{}: {}", folder.display(), run.err);
        if run.code == 0 {
            assert_eq!(totals(out.path()), totals(&folder), "{}", folder.display());
        }
    }
}

#[test]
fn rcv_keeps_runs_apart_and_carries_their_sources() {
    let folder = tempfile::tempdir().unwrap();
    let (runs, out) = (folder.path().join("runs"), folder.path().join("out"));
    for run in ["a", "b"] {
        write(&runs.join(run).join("stats_ui_output_agent_7_dispatch_2.csv"), STATS);
    }
    let tree = json!({"/": {"a,b": {"k.hip": "source_0_k.hip"}}});
    let ui = "ui_output_agent_7_dispatch_2";
    write(&runs.join("a").join(ui).join("snapshots.json"), tree.to_string());
    write(&runs.join("a").join(ui).join("filenames.json"), r#"{"gfxip": 9}"#);
    write(&runs.join("a").join(ui).join("source_0_k.hip"), "// kernel");

    let run = export(&runs, "rcv", &out);
    assert_eq!(run.code, 0, "{}", run.err);
    assert_eq!(read_json(&out.join(ui).join("snapshots.json")), tree);
    assert_eq!(fs::read(out.join(ui).join("source_0_k.hip")).unwrap(), b"// kernel");
    let code = read_json(&out.join("run_2").join(ui).join("code.json"));
    assert_eq!(code["code"][0], json!(["; _Z4demov", 0, 0, "demo()", 2, 4096, 0, 0, 0, 0]));
}

#[test]
fn a_write_that_fails_leaves_nothing() {
    let example = wavelens_testkit::checkout().join("examples/gemm-naive");
    for format in ["perfetto", "parquet", "rcv"] {
        let folder = tempfile::tempdir().unwrap();
        let mut limited = Command::new("sh");
        limited.args(["-c", r#"trap '' XFSZ; ulimit -f 64; exec "$@""#, "sh"]);
        limited.arg(command().get_program()).arg("export").arg(&example).args(["--to", format]);
        let run = finish(limited.arg("-o").arg(folder.path().join("out")));
        assert_eq!(run.code, 1, "{format}");
        assert!(run.err.contains("/out: File too large"), "{}", run.err);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

#[test]
fn bad_requests_are_refused_and_nothing_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let csv = write(&folder.path().join("stats_ui_output_agent_1_dispatch_1.csv"), STATS);
    let (other, out) = (write(&folder.path().join("other.json"), "{"), folder.path().join("out"));

    let into_full_folder = export(&csv, "parquet", folder.path());
    assert!(into_full_folder.code == 1 && into_full_folder.err.contains("not an empty folder"));
    let broken = export(&other, "perfetto", &out);
    assert!(
        broken.code == 1 && broken.err.contains("other.json: not a HIP trace"),
        "{}",
        broken.err
    );
    assert!(!broken.err.contains("cannot write"), "{}", broken.err);
    assert_eq!(export(&other, "rcv", &out).code, 2);
    assert_eq!(export(&csv, "perfetto", &csv).code, 2);
    assert_eq!(fs::read_to_string(&csv).unwrap(), STATS);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn an_rcv_folder_of_a_later_format_is_refused() {
    let (example, out) =
        (wavelens_testkit::checkout().join("examples"), tempfile::tempdir().unwrap());
    export(&example.join("gemm-naive"), "rcv", out.path());
    assert_eq!(stats(out.path(), "").code, 0);
    let later = json!({"wave_filenames": 7, "wavelens": {"format_version": 2}});
    write(&files(out.path(), "filenames.json")[0], later.to_string());
    let run = stats(out.path(), "");
    assert_eq!((run.code, &*run.out), (1, ""));
    assert!(run.err.contains("filenames.json: export format 2 needs a newer"), "{}", run.err);
}
