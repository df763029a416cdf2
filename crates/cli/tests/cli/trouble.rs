//! Empty, cut and damaged captures.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::support::*;

/// A copy of a capture, with the file whose path contains `part` changed.
fn with_changed(
    name: &str,
    kept: &[&str],
    part: &str,
    change: impl Fn(Vec<u8>) -> Vec<u8>,
) -> Option<(TempDir, PathBuf)> {
    let folder = tempfile::tempdir().unwrap();
    copy(&capture(name)?, kept, folder.path());
    let file = files(folder.path(), part).remove(0);
    write(&file, change(fs::read(&file).unwrap()));
    Some((folder, file))
}

fn name(file: &Path) -> &str {
    file.file_name().unwrap().to_str().unwrap()
}

#[test]
fn an_empty_capture_names_a_unit_where_waves_ran() {
    let Some(folder) = capture("gfx950-no-waves") else { return };
    let run = stats(&folder, "");
    assert!(
        run.code == 3 && run.says("the capture is empty") && run.says("--att-target-cu 6"),
        "{}",
        run.out
    );
    let csv = stats(&folder, "--format csv");
    assert!(csv.code == 3 && csv.out.lines().count() == 1 && csv.err.contains("--att-target-cu"));
}

#[test]
fn a_folder_with_no_capture_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let (empty, absent) = (stats(folder.path(), ""), stats(folder.path().join("absent"), ""));
    assert_eq!((empty.code, absent.code), (1, 1));
    assert!(empty.err.contains("--kernel-include-regex") && absent.err.contains("absent"));
}

#[test]
fn a_full_buffer_is_marked_in_every_format() {
    let halve = |trace: Vec<u8>| trace[..trace.len() / 64 * 32].to_vec();
    let Some((folder, file)) = with_changed("gfx942-loads", &[".att", ".csv"], ".att", halve)
    else {
        return;
    };
    let table = stats(folder.path(), "");
    assert!(
        table.says("[PARTIAL] nanobench")
            && table.says("4 cut off")
            && table.says("--att-buffer-size")
    );
    assert!(table.says(name(&file)) && stats(folder.path(), "--by kernel").says("[PARTIAL]"));
    assert!(stats(folder.path(), "--format csv").err.contains("PARTIAL RESULT"));
    let json = stats(folder.path(), "--format json").json();
    assert!(json["partial"] == true && kinds(&json["dispatches"][0]).contains(&"cut_short"));
}

#[test]
fn one_unreadable_trace_does_not_stop_the_others() {
    for content in [&b""[..], b"not a thread trace"] {
        let changed =
            with_changed("gfx950-triton", &[".att", ".csv"], "engine_0_20", |_| content.to_vec());
        let Some((folder, file)) = changed else { return };
        let run = stats(folder.path(), "");
        assert!(
            run.code == 4
                && run.says("[PARTIAL]")
                && run.says("8 waves")
                && run.err.contains(name(&file))
        );
        assert_eq!(stats(&file, "").code, 1);
    }
}

#[test]
fn a_header_followed_by_zeros_adds_nothing() {
    for (capture_name, part) in [("gfx950-triton", "engine_1_20"), ("gfx1100-gemm", "engine_1_1")] {
        let blank = |trace: Vec<u8>| [&trace[..8], &vec![0; 16 << 20]].concat();
        let Some((folder, file)) = with_changed(capture_name, &[".att", ".csv"], part, blank)
        else {
            return;
        };
        let alone = stats(&file, "");
        assert!(
            alone.code == 3 && alone.says("nothing was recorded after the header"),
            "{}",
            alone.out
        );
        let beside = stats(folder.path(), "--format csv");
        assert!(beside.out == stats(capture(capture_name).unwrap(), "--format csv").out);
        assert!(beside.err.contains(name(&file)), "{}", beside.err);
    }
}

#[test]
fn the_wrong_listing_is_reported() {
    let wrong = |csv: Vec<u8>| {
        String::from_utf8(csv).unwrap().replace("global_load_dwordx4", "s_mov_b32").into_bytes()
    };
    let Some((folder, _)) = with_changed("gfx942-loads", &[".att", ".csv"], ".csv", wrong) else {
        return;
    };
    let run = stats(folder.path(), "");
    assert!(
        run.says("could not be matched to code") && run.says("In no row") && run.says("[PARTIAL]"),
        "{}",
        run.out
    );
}

#[test]
fn deeply_nested_json_is_refused_and_the_totals_stand_in() {
    let nested =
        |_| format!("{{\"wave\":{{\"instructions\":{}", "[".repeat(1_000_000)).into_bytes();
    let Some((folder, file)) = with_changed("gfx942-loads", &[".json"], "sm0_sl0", nested) else {
        return;
    };
    write(&file.with_file_name("snapshots.json"), "{\"a\":".repeat(1_000_000));
    let run = wavelens("info", folder.path(), "");
    assert!(
        run.code == 4
            && run.says(name(&file))
            && run.says("3,164 instructions")
            && run.says("saved totals")
    );
}

#[test]
fn a_name_in_json_does_not_lead_out_of_its_folder_and_a_link_brings_in_no_source() {
    const WAVE: &str = "se0_sm0_sl0_wv0.json";
    for outside in ["../outside.json", "link.json"] {
        let rename = |index| String::from_utf8(index).unwrap().replace(WAVE, outside).into_bytes();
        let Some((folder, index)) = with_changed("gfx942-loads", &[".json"], "filenames", rename)
        else {
            return;
        };
        fs::rename(index.with_file_name(WAVE), folder.path().join("outside.json")).unwrap();
        std::os::unix::fs::symlink("../outside.json", index.with_file_name("link.json")).unwrap();
        write(&index.with_file_name("snapshots.json"), format!(r#"{{"k.hip":"{outside}"}}"#));
        let run = wavelens("info", folder.path(), "--format json");
        let dispatch = &run.json()["dispatches"][0];
        let is_link = outside == "link.json";
        assert_eq!(run.code == 4 && run.err.contains("leads out of the folder"), !is_link);
        assert_eq!(dispatch["engines"][0]["records"]["waves"], if is_link { 4 } else { 3 });
        assert_eq!(dispatch["source_snapshots"], serde_json::json!([]));
    }
}
