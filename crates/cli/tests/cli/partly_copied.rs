//! Captures that lost files, or gained copies of them, on their way from the server.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde_json::Value;

use crate::support::*;

fn dispatches(json: &Value) -> &[Value] {
    json["dispatches"].as_array().unwrap()
}

/// The instructions and their latency, over all dispatches.
fn totals(json: &Value) -> [u64; 2] {
    let kernels = || dispatches(json).iter().flat_map(|one| one["kernels"].as_array().unwrap());
    ["hits", "total_latency_cycles"]
        .map(|name| kernels().map(|it| it["total"][name].as_u64().unwrap()).sum())
}

fn info(folder: &Path) -> Run {
    wavelens("info", folder, "--format json")
}

fn duplicate(path: &Path, mark: &str) {
    if path.is_dir() {
        return copy(path, &[""], Path::new(&format!("{}{mark}", path.display())));
    }
    let (stem, extension) = path.to_str().unwrap().rsplit_once('.').unwrap();
    fs::copy(path, format!("{stem}{mark}.{extension}")).unwrap();
}

#[test]
fn whatever_is_deleted_emptied_or_copied_a_short_count_is_never_whole() {
    let mut seen = [0; 3];
    for (name, rounds) in [("gfx942-loads", 90), ("gfx950-triton", 30)] {
        let Some(original) = capture(name) else { return };
        let whole = totals(&info(&original).json());
        for seed in 0..rounds {
            let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(seed));
            copy(&original, &[".att", ".csv", ".json"], folder.path());
            // Files of a kind tend to share their fate.
            for kind in [".att", ".csv", "_wv", "code.json", "filenames.json", "occupancy.json"] {
                let chance = [0.0, 0.0, 0.3, 1.0][random.usize(..4)];
                for file in files(folder.path(), kind) {
                    if random.f32() < 0.2 {
                        duplicate(&file, [" (1)", " copy", " - Copy"][random.usize(..3)]);
                    }
                    match (random.f32() < chance, random.bool()) {
                        (true, true) => fs::remove_file(file).unwrap(),
                        (true, false) => fs::write(file, "").unwrap(),
                        _ => {}
                    }
                }
            }
            let below: Vec<_> =
                fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
            below
                .iter()
                .filter(|path| path.is_dir() && random.f32() < 0.2)
                .for_each(|it| duplicate(it, " copy"));

            let saved = ["stats_", "att_output", "code.json"]
                .map(|part| files(folder.path(), part))
                .concat();
            if saved.iter().all(|file| file.metadata().unwrap().len() == 0) {
                continue;
            }
            let run = info(folder.path());
            let case = format!("{name}, seed {seed}: {}{:#?}", run.err, files(folder.path(), ""));
            let json = run.json();
            let is_partial = dispatches(&json).iter().any(|one| one["partial"] == true);
            assert!(dispatches(&json).len() == 1 && [0, 4].contains(&run.code), "{case}");
            assert!(totals(&json) == whole || (is_partial && run.code == 4), "{case}");
            seen[usize::from(run.code == 4) + usize::from(totals(&json) != whole)] += 1;
        }
    }
    assert!(seen.iter().all(|count| *count >= 3), "{seen:?}");
}

#[test]
fn a_missing_trace_or_wave_file_shows_against_the_totals() {
    let Some(original) = capture("gfx950-triton") else { return };
    for (parts, lost) in [(&[".att", "att_output"][..], "engine_2"), (&["_wv", "code.json"], "_wv")]
    {
        let folder = tempfile::tempdir().unwrap();
        copy(&original, parts, folder.path());
        fs::remove_file(&files(folder.path(), lost)[0]).unwrap();
        let run = wavelens("info", folder.path(), "");
        assert!(
            run.code == 4 && run.says("PARTIAL") && run.says("counts 107628 instructions"),
            "{}",
            run.out
        );
        assert!(!run.says("Health: whole"));
    }
}

#[test]
fn without_totals_the_lists_of_waves_show_it() {
    let Some(original) = capture("gfx950-triton") else { return };
    for (parts, lost) in [(&[".att", "filenames"][..], "engine_2"), (&["_wv", "occupancy"], "se2_")]
    {
        let folder = tempfile::tempdir().unwrap();
        copy(&original, parts, folder.path());
        assert_eq!(info(folder.path()).code, 0);
        fs::remove_file(&files(folder.path(), lost)[0]).unwrap();
        let run = info(folder.path());
        assert!(run.code == 4 && run.json()["dispatches"][0]["partial"] == true, "{}", run.err);
    }
}

#[test]
fn a_trace_that_is_named_alone_is_a_part_and_no_loss() {
    let Some(original) = capture("gfx950-triton") else { return };
    let run = info(&files(&original, "engine_2_20.att")[0]);
    assert!(run.code == 0 && kinds(&run.json()["dispatches"][0]).contains(&"some_engines"));
}

#[test]
fn json_stands_in_for_an_empty_trace() {
    let Some(original) = capture("gfx942-loads") else { return };
    let folder = tempfile::tempdir().unwrap();
    copy(&original, &[""], folder.path());
    write(&files(folder.path(), ".att")[0], "");
    let run = info(folder.path());
    let json = run.json();
    assert!(
        run.code == 4
            && run.err.contains(".att")
            && totals(&json) == totals(&info(&original).json())
    );
    assert!(json["dispatches"][0]["origin"] == "json" && json["dispatches"][0]["partial"] == false);
}

#[test]
fn a_copy_is_passed_over_but_another_run_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let named = |mark| folder.path().join(format!("stats_ui_output_agent_1_dispatch_1{mark}.csv"));
    write(&named(""), STATS);
    write(&named(" (1)"), STATS.replace('\n', "\r\n"));
    write(&folder.path().join("backup.csv"), STATS);
    let json = info(folder.path()).json();
    assert!(
        dispatches(&json).len() == 1 && json["health"][0]["files"].as_array().unwrap().len() == 2
    );
    write(&named(" (2)"), STATS.replace("1200", "900"));
    assert_eq!(dispatches(&info(folder.path()).json()).len(), 2);
}
