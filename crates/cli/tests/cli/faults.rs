//! Faults known from the field, in traces whose right answers are known.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;
use wavelens_analysis::decode::write::TraceWriter;
use wavelens_analysis::decode::{Category, CodeRange, Family, Pc, Place};
use wavelens_testkit::listing::Listing;
use wavelens_testkit::script::{ENTRY, Script};

use crate::support::*;

const BASE: u64 = 0x7f00_0000_0000;
const TRACED: Place = Place { cu: 0, simd: 0, slot: 0 };
const TRACE: &str = "1_1_shader_engine_0_1.att";

/// A trace in which the kernel of [`saved`] is launched at cycle 40.
fn launched(family: Family) -> TraceWriter {
    let mut writer = TraceWriter::new(family);
    writer.load_code(CodeRange { id: 1, base: BASE, size: 1 << 16 }, true);
    writer.at(40).dispatch(BASE + ENTRY, [64, 1, 1], [0, 0]);
    writer
}

/// A wave that lives for 100 cycles.
fn run_wave(writer: &mut TraceWriter, start: i64) -> &mut TraceWriter {
    writer.at(start).start_wave(TRACED).at(start + 20).issue(TRACED, Category::Valu);
    writer.at(start + 100).end_wave(TRACED)
}

fn saved(trace: Vec<u8>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let listing = Listing::new(Pc::new(1, ENTRY), ["v_mov_b32 v0, 0", "s_endpgm"]);
    write(&folder.path().join("stats_ui_output_agent_1_dispatch_1.csv"), listing.to_csv("k"));
    let file = write(&folder.path().join(TRACE), trace);
    (folder, file)
}

fn explained(writer: TraceWriter) -> Value {
    wavelens("explain", saved(writer.finish()).0.path(), "--format json").json()["dispatches"][0]
        .take()
}

#[test]
fn the_time_before_the_first_wave_is_not_the_kernels() {
    for &family in Family::ALL {
        let mut writer = launched(family);
        run_wave(&mut writer, 40_000);
        let dispatch = explained(writer);
        let achieved = &dispatch["kernels"][0]["occupancy"]["achieved"];
        let figures = json!([achieved["elapsed_cycles"], achieved["used_empty_share"]]);
        assert_eq!(figures, json!([100, 0.0]), "{family}");
        assert_eq!(dispatch["partial"], false, "{family}");
    }
}

#[test]
fn lost_starts_and_ends_do_not_raise_the_occupancy() {
    let other = Place { cu: 1, ..TRACED };
    for &family in Family::ALL {
        let mut writer = launched(family);
        run_wave(&mut writer, 1000);
        // One slot starts three waves and ends one, and another ends a wave that it never started.
        writer.at(1100).start_wave(other).at(1200).lose_packets().at(1300).start_wave(other);
        writer.at(1400).lose_packets().at(1500).start_wave(other).at(1600).end_wave(other);
        writer.at(1600).end_wave(Place { cu: 2, slot: 1, ..other });
        let dispatch = explained(writer);
        let achieved = &dispatch["kernels"][0]["occupancy"]["achieved"];
        let figures = ["peak_waves_per_simd", "mean_waves_per_simd", "elapsed_cycles"];
        assert_eq!(json!(figures.map(|name| &achieved[name])), json!([1, 1.0, 600]), "{family}");
        assert!(dispatch["partial"] == true && kinds(&dispatch).contains(&"data_lost"), "{family}");
    }
}

#[test]
fn an_unknown_version_is_refused_alone_and_left_out_beside_others() {
    let mut writer = launched(Family::Gfx9);
    run_wave(&mut writer, 100);
    let (folder, _) = saved(writer.finish());
    // These SIMD and WGP bits are where gfx9 has its version.
    let header = (0x11u64 | 9 << 7 | 5 << 13).to_le_bytes();
    let unknown = write(&folder.path().join("1_1_shader_engine_1_1.att"), header.repeat(8));
    for command in ["stats", "explain"] {
        let alone = wavelens(command, &unknown, "");
        assert!(alone.code == 1 && alone.out.is_empty(), "{}", alone.out);
        let beside = wavelens(command, folder.path(), "--format json");
        assert!(beside.code == 4 && beside.json()["dispatches"][0]["kernels"][0]["waves"] == 1);
        for message in [alone.err, beside.err] {
            assert!(
                message.contains("engine_1_1.att") && message.contains("version 9"),
                "{message}"
            );
        }
    }
}

#[test]
fn a_full_buffer_is_marked_by_every_command() {
    let mut writer = launched(Family::Gfx9);
    run_wave(&mut writer, 100).at(300).start_wave(TRACED).at(320).issue(TRACED, Category::Valu);
    let (folder, _) = saved(writer.finish());
    let (capture, outputs) = (folder.path(), tempfile::tempdir().unwrap());
    for (command, options) in [("explain", ""), ("diff", capture.to_str().unwrap())] {
        assert!(wavelens(command, capture, options).says("PARTIAL"), "{command}");
        let json = wavelens(command, capture, &format!("{options} --format json"));
        assert!(json.says("PARTIAL") || json.json()["partial"] == true, "{command}");
    }
    for (format, mark) in [("perfetto", "(partial)"), ("rcv", "\"partial\":true")] {
        let out = outputs.path().join(format);
        let run = wavelens("export", capture, &format!("--to {format} -o {}", out.display()));
        assert!(run.code == 0 && run.err.contains("PARTIAL"), "{}", run.err);
        let is_marked = |file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(mark);
        assert!(files(&out, "").into_iter().any(is_marked), "{format}");
    }
}

#[test]
fn the_timing_of_0_2_counts_a_gfx9_barrier_twice() {
    let folder = tempfile::tempdir().unwrap();
    let script = Script::new(Family::Gfx9, "v_mov_b32 v0, 0\ns_barrier | stall 40");
    script.waves([([0, 0, 0], 100)]).save(folder.path(), 1);
    for (options, timing, hits) in [("", "0.1", 1), ("--timing 0.2", "0.2", 2)] {
        let json = stats(folder.path(), &format!("--format json {options}")).json();
        let dispatch = &json["dispatches"][0];
        let mut rows = dispatch["kernels"][0]["rows"].as_array().unwrap().iter();
        let barrier = rows.find(|row| row["instruction"] == "s_barrier").unwrap();
        assert_eq!(json!([dispatch["timing"], barrier["hits"]]), json!([timing, hits]));
    }
}

#[test]
fn a_file_size_limit_leaves_nothing() {
    let example = wavelens_testkit::checkout().join("examples/gemm-naive");
    for name in ["stats", "explain", "report"] {
        let folder = tempfile::tempdir().unwrap();
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", r#"ulimit -f 1; exec "$@""#, "sh"]).arg(command().get_program());
        let run = finish(limited.arg(name).arg(&example).arg("-o").arg(folder.path().join("out")));
        assert!(run.code == 1 && run.err.contains("/out: File too large"), "{name}: {}", run.err);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_partial_capture_is_still_partial_after_an_export() {
    for expected in ["data_lost", "damaged"] {
        let mut writer = launched(Family::Gfx9);
        run_wave(&mut writer, 1000);
        if expected == "data_lost" {
            writer.at(1200).lose_packets();
        }
        let ((folder, _), out) = (saved(writer.finish()), tempfile::tempdir().unwrap());
        if expected == "damaged" {
            write(&folder.path().join("1_1_shader_engine_1_1.att"), "cut");
        }
        finish(
            command().arg("export").arg(folder.path()).args(["--to", "rcv", "-o"]).arg(out.path()),
        );
        let dispatch = &stats(out.path(), "--format json").json()["dispatches"][0];
        assert!(dispatch["partial"] == true && kinds(dispatch).contains(&expected), "{dispatch}");
    }
}
