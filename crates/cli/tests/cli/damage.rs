//! Real captures with seeded damage, and with code that is not theirs.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::Value;
use wavelens_testkit::kernels::{self, DebugInfo};

use crate::support::*;

/// Of a longer trace only the start is used, which keeps the test quick.
const KEPT_BYTES: usize = 32 << 10;
const HEADER_BYTES: usize = 16;

fn damage(trace: &mut Vec<u8>, way: usize, random: &mut Rng) {
    let start = random.usize(HEADER_BYTES..trace.len());
    let block = start..random.usize(start..trace.len()) + 1;
    match way % 4 {
        0 => trace.truncate(start),
        1 => (0..8).for_each(|_| trace[random.usize(block.clone())] ^= 1 << random.u8(..8)),
        2 => trace[block].fill(0),
        _ => _ = trace.splice(start..start, trace[block].to_vec()),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Every issue of a result in JSON.
fn issues(json: &Value) -> impl Iterator<Item = &Value> {
    list(&json["dispatches"]).iter().chain([json]).flat_map(|part| list(&part["health"]))
}

/// Checks that the exit code and the marks agree with the issues, and that faults name a trace.
fn judge(run: &Run, traces: &[PathBuf], case: &Path) -> usize {
    let case = format!("{}: {}", case.display(), run.err);
    let is_named = |text: &str| traces.iter().any(|trace| text.contains(trace.to_str().unwrap()));
    if run.code == 1 {
        assert!(run.out.is_empty() && is_named(&run.err), "{case}");
        return 1;
    }
    let json = run.json();
    let faults: Vec<_> = issues(&json).filter(|issue| issue["makes_partial"] == true).collect();
    let is_blamed =
        |fault: &&Value| fault["kind"] == "short_count" || is_named(&fault["files"].to_string());
    assert!(faults.iter().all(is_blamed), "{case}{faults:?}");
    assert_eq!(json["partial"], !faults.is_empty(), "{case}");
    let has_kernels = list(&json["dispatches"]).iter().any(|one| !list(&one["kernels"]).is_empty());
    let is_lost = |issue: &Value| {
        ["damaged", "unreadable_trace", "short_count", "unreadable"]
            .iter()
            .any(|kind| issue["kind"] == *kind)
    };
    let code = match (has_kernels, issues(&json).any(is_lost)) {
        (true, true) => 4,
        (true, false) => 0,
        (false, true) => 1,
        (false, false) => 3,
    };
    assert_eq!(run.code, code, "{case}");
    faults.len()
}

/// Damage can leave a valid trace, so not every run has a fault to report.
#[test]
fn every_damaged_trace_ends_in_a_marked_result_or_an_error() {
    let (mut random, mut runs, mut faults) = (Rng::with_seed(8), 0, 0);
    for (index, capture) in wavelens_testkit::corpus().iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        copy(capture, &[".att", ".csv"], folder.path());
        let traces = files(folder.path(), ".att");
        let whole: Vec<_> = traces.iter().map(|trace| fs::read(trace).unwrap()).collect();
        for way in (0..4).filter(|_| !traces.is_empty()) {
            for (file, trace) in traces.iter().zip(&whole) {
                let mut trace = trace[..trace.len().min(KEPT_BYTES)].to_vec();
                damage(&mut trace, way, &mut random);
                write(file, trace);
            }
            let name = if (index + way) % 2 == 0 { "stats" } else { "explain" };
            let run = wavelens(name, folder.path(), "--format json --top 1");
            faults += usize::from(judge(&run, &traces, capture) > 0);
            runs += 1;
        }
    }
    assert!(2 * faults >= runs, "{faults} of {runs}");
}

#[test]
fn damage_to_one_engine_leaves_the_others_as_they_were() {
    let Some(capture) = capture("gfx1100-lds") else { return };
    let folder = tempfile::tempdir().unwrap();
    copy(&capture, &[".att", ".csv"], folder.path());
    let engines = || {
        wavelens("info", folder.path(), "--format json").json()["dispatches"][0]["engines"].take()
    };
    let (file, before) = (files(folder.path(), "engine_0_").remove(0), engines());
    let (whole, mut random) = (fs::read(&file).unwrap(), Rng::with_seed(8));
    for way in 0..4 {
        let mut trace = whole.clone();
        damage(&mut trace, way, &mut random);
        write(&file, trace);
        let after = engines();
        assert!(after[0] != before[0] && list(&after)[1..] == list(&before)[1..], "{way}");
    }
}

#[test]
fn the_wrong_code_or_none_is_reported_with_the_trace() {
    for name in ["gfx942-loads", "gfx1100-gemm"] {
        let (Some(whole), Some(other)) = (capture(name), kernels::build("gfx942", DebugInfo::None))
        else {
            return;
        };
        let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        copy(&whole, &["engine_0_"], folder.path());
        let trace = files(folder.path(), ".att").remove(0);
        let right = stats(&whole, "--format json --top 1").json();
        let id = &right["dispatches"][0]["kernels"][0]["rows"][0]["code_object"];
        let wrong = elsewhere.path().join(format!("other_{id}.hsaco"));
        fs::copy(other, &wrong).unwrap();
        let supplied = format!("--code-object {}", wrong.display());
        for (command, options) in [("stats", ""), ("stats", &supplied), ("explain", &supplied)] {
            let run = wavelens(command, &trace, &format!("--format json {options}"));
            let json = run.json();
            let is_about_code =
                |issue: &&Value| issue["kind"] == "no_code" || issue["kind"] == "unmatched";
            let issue = issues(&json).find(is_about_code).expect(&run.out);
            assert_eq!(issue["files"][0], trace.to_str().unwrap());
            // An object that fits nowhere counts as a file that could not be used.
            let is_refused = run.code == 4 && run.err.contains(wrong.to_str().unwrap());
            assert!(run.code == 0 || is_refused, "{}", run.err);
        }
    }
}
