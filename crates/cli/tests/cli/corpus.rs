//! Real captures against what rocprofv3 made of them.

use std::fs;

use wavelens_testkit::corpus;

use crate::support::*;

#[test]
fn the_csv_from_raw_traces_is_rocprofv3s() {
    for (name, dispatches) in [
        ("gfx950-pytorch", &[1, 2, 5, 6][..]),
        ("gfx950-counters", &[3]),
        ("gfx942-loads", &[6]),
        ("gfx942-loads-narrow", &[6]),
    ] {
        let Some(folder) = capture(name) else { return };
        for dispatch in dispatches {
            let saved = &files(&folder, &format!("dispatch_{dispatch}.csv"))[0];
            let expected = fs::read_to_string(saved).unwrap();
            // With its figures zeroed, the file can only serve as a listing.
            let zeroed = expected.lines().skip(1).map(|row| {
                let (code, rest) = row.split_once("\",").unwrap();
                format!("{code}\",0,0,0,0,{}\n", rest.splitn(5, ',').last().unwrap())
            });
            let listing: String = [format!("{}\n", expected.lines().next().unwrap())]
                .into_iter()
                .chain(zeroed)
                .collect();
            let copied = tempfile::tempdir().unwrap();
            copy(&folder, &[&format!("_{dispatch}.att")], copied.path());
            write(&copied.path().join(saved.file_name().unwrap()), listing);
            let run = stats(copied.path(), "--format csv");
            assert!(
                run.code == 0 && run.out == expected,
                "{name}, dispatch {dispatch}: {}",
                run.err
            );
        }
    }
}

#[test]
fn the_figures_of_the_old_layout_are_rocprofv3s() {
    for name in ["gfx950-triton", "gfx950-triton-tuned"] {
        let Some(folder) = capture(name) else { return };
        let figures = |csv: &str| -> Vec<String> {
            let row = |row: &str| {
                let (code, rest) = row.split_once("\",").unwrap();
                format!("{code} {:?}", rest.split(',').take(2).collect::<Vec<_>>())
            };
            csv.lines().skip(1).map(row).collect()
        };
        let expected = fs::read_to_string(&files(&folder, "att_output.csv")[0]).unwrap();
        assert_eq!(stats(&folder, "--format json").json()["dispatches"][0]["origin"], "att");
        assert!(figures(&stats(&folder, "--format csv").out) == figures(&expected), "{name}");
    }
}

#[test]
fn every_instruction_is_matched_where_most_files_do_not_enable_announcements() {
    let Some(folder) = capture("gfx950-counters") else { return };
    let json = stats(&folder, "--format json").json();
    let kernel = &json["dispatches"][0]["kernels"][0];
    assert_eq!((&kernel["total"]["hits"], &kernel["unmatched"]["hits"]), (&3552.into(), &0.into()));
    assert!(stats(&folder, "").says("16 waves on 2 compute units"));
    assert!(wavelens("info", &folder, "").says("on gfx950"));
}

#[test]
fn json_alone_gives_the_profile_of_the_raw_traces() {
    for folder in corpus() {
        for index in files(&folder, "filenames.json") {
            let ui = index.parent().unwrap();
            let dispatch = ui.to_str().unwrap().rsplit('_').next().unwrap();
            for by in ["instruction", "category"] {
                let options = format!("--format json --by {by} --dispatch {dispatch}");
                let [raw, json] =
                    [&*folder, ui].map(|path| stats(path, &options).json()["dispatches"][0].take());
                if raw["origin"] == "att" {
                    assert_eq!(json["origin"], "json");
                    assert!(raw["kernels"] == json["kernels"], "{} by {by}", ui.display());
                }
            }
        }
    }
}

#[test]
fn the_result_does_not_depend_on_threads() {
    let Some(folder) = capture("gfx1201-many-waves") else { return };
    let [one, many] =
        [1, 7].map(|threads| stats(&folder, &format!("--format json --threads {threads}")).out);
    assert!(one.contains("s_endpgm") && one == many);
}

#[test]
fn every_capture_gives_a_short_table_and_its_info() {
    for folder in corpus() {
        let expected = if folder.ends_with("gfx950-no-waves") { 3 } else { 0 };
        let (table, info) = (stats(&folder, ""), wavelens("info", &folder, ""));
        assert_eq!((table.code, info.code), (expected, expected), "{}", folder.display());
        assert!(table.out.lines().count() < 100 && !table.out.contains('\x1b'), "{}", table.out);
    }
}

#[test]
fn totals_show_where_wave_files_are_missing() {
    let Some(folder) = capture("gfx950-pytorch") else { return };
    let run = stats(&folder, "--dispatch 7");
    assert!(
        run.says("4 waves; 628,560 instructions") && run.says("4 of its 4 wave files are missing")
    );
    let saved = fs::read_to_string(&files(&folder, "dispatch_7.csv")[0]).unwrap();
    assert!(stats(&folder, "--dispatch 7 --format csv").out == saved);
}

#[test]
fn rocprofv2_files_without_code_are_shown_by_category() {
    let Some(folder) = capture("gfx942-lossy") else { return };
    let run = stats(&folder, "--kernel vectorized");
    assert!(run.says("68 waves on 1 compute unit; 1,428 instructions") && run.says("VALU"));
    assert!(run.says("no code object or listing") && !run.says("flash_fwd"));
}

#[test]
fn tokens_are_printed_end_to_end() {
    let Some(folder) = capture("gfx1201-lds") else { return };
    let run = wavelens("tokens", &files(&folder, ".att")[0], "");
    let mut next = 0;
    for row in run.out.lines().skip(1) {
        let numbers: Vec<u64> =
            row.split_whitespace().take(2).map(|cell| cell.parse().unwrap()).collect();
        assert_eq!(numbers[0], next);
        next += numbers[1];
    }
    assert!(run.says("HEADER") && next > 10_000);
}

#[test]
fn waves_without_instructions_are_no_coverage() {
    let Some(folder) = capture("gfx1201-barriers") else { return };
    assert!(stats(&folder, "").says("64 waves on 2 compute units; 1,856 instructions"));
}
