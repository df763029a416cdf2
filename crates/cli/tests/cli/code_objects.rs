//! Traces of our own kernels, with nothing beside them but code objects.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;
use wavelens_analysis::codeobj::CodeObject;
use wavelens_analysis::decode::write::TraceWriter;
use wavelens_analysis::decode::{Category, CodeRange, Family, Place, classify};
use wavelens_testkit::kernels::{self, DebugInfo};

use crate::support::*;

const BASE: u64 = 0x7f12_3456_7000;
const OBJECT: &str = "9_gfx942_code_object_id_3.out";

/// Two waves of a kernel that has no branch. Also gives the address and text of what they ran.
fn traced(file: &Path, kernel: &str, announced: bool) -> (TempDir, Vec<(u64, String)>) {
    let object = CodeObject::open(file).unwrap();
    let symbol = object.symbols().iter().find(|symbol| symbol.name.contains(kernel)).unwrap();
    let mut code: Vec<_> = object
        .instructions(symbol)
        .unwrap()
        .into_iter()
        .map(|one| (one.address, one.text))
        .collect();
    code.truncate(code.iter().position(|(_, text)| text == "s_endpgm").unwrap() + 1);

    let (mut writer, mut time) = (TraceWriter::new(Family::Gfx9), 100);
    if announced {
        writer.load_code(CodeRange { id: 3, base: BASE, size: object.load_size() }, true);
    }
    writer.dispatch(BASE + symbol.address, [64, 1, 1], [0, 0]);
    for simd in 0..2 {
        let place = Place { simd, ..Place::default() };
        writer.at(time).start_wave(place);
        for category in
            code.iter().map(|(_, text)| classify(text, 9)).filter(|kind| *kind != Category::None)
        {
            time += 16;
            writer.at(time).issue(place, category);
        }
        time += 16;
        writer.at(time).end_wave(place);
    }
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("9_1_shader_engine_0_1.att"), writer.finish());
    (folder, code)
}

fn saxpy() -> Option<PathBuf> {
    kernels::build("gfx942", DebugInfo::Full)
}

fn kernel(run: &Run) -> Value {
    run.json()["dispatches"][0]["kernels"][0].take()
}

#[test]
fn a_trace_and_its_code_object_give_the_stats_file() {
    let Some(file) = saxpy() else { return };
    let (folder, code) = traced(&file, "saxpy", true);
    fs::copy(&file, folder.path().join(OBJECT)).unwrap();
    // Neither another process's object nor one that did not run is opened.
    write(&folder.path().join("8_gfx942_code_object_id_3.out"), "junk");
    write(&folder.path().join("9_gfx942_code_object_id_4.out"), "junk");
    let (run, object) = (stats(folder.path(), "--format csv"), CodeObject::open(&file).unwrap());
    assert_eq!((run.code, &*run.err), (0, ""));
    assert!(run.out.lines().nth(1).unwrap().contains("\"; saxpy\",0,0,0,0,"));
    for ((address, text), row) in code.iter().zip(run.out.lines().skip(2)) {
        let source = object.source_at(*address).unwrap();
        assert!(
            row.starts_with(&format!("3,{address},\"{text}\",2,"))
                && row.ends_with(&format!(",\"{source}\"")),
            "{row}"
        );
    }
    assert!(run.out.lines().count() >= code.len() + 2 && run.out.contains("kernels.cpp:"));

    // With no disassembler, the saved listing gives the same, and a warning.
    write(&folder.path().join("stats_ui_output_agent_1_dispatch_1.csv"), &run.out);
    let fallback = finish(
        command()
            .args(["stats", "--format", "csv"])
            .arg(folder.path())
            .env("WAVELENS_LLVM", "/absent"),
    );
    assert_eq!((fallback.code, &fallback.out), (0, &run.out));
    assert!(
        fallback.err.replace("\n ", "").contains("own listing is used instead"),
        "{}",
        fallback.err
    );

    // A code object goes before a listing.
    write(
        &folder.path().join("stats_ui_output_agent_1_dispatch_1.csv"),
        run.out.replace("v_", "v_old_"),
    );
    assert_eq!(stats(folder.path(), "--format csv").out, run.out);
}

#[test]
fn a_code_object_can_be_supplied_with_or_without_its_address() {
    let Some(file) = saxpy() else { return };
    for announced in [false, true] {
        let (folder, _) = traced(&file, "saxpy", announced);
        assert_eq!(kernel(&stats(folder.path(), "--format json"))["by"], "category");
        for address in [format!("@{BASE:#x}"), String::new()] {
            let kernel = kernel(&stats(
                folder.path(),
                &format!("--format json --code-object {}{address}", file.display()),
            ));
            assert_eq!(
                (&kernel["name"], &kernel["matched_share"]),
                (&"saxpy".into(), &1.0.into()),
                "{address}"
            );
        }
    }
}

#[test]
fn load_addresses_come_from_side_files_if_the_trace_announces_none() {
    let Some(file) = saxpy() else { return };
    let results = format!(
        r#"{{"rocprofiler-sdk-tool":[{{"code_objects":[{{"code_object_id":3,"load_base":{BASE},"load_size":65536}}]}}]}}"#
    );
    let list =
        format!("saxpy dispatch[1] GPU[0]: saxpy.kd\n{BASE:#x} 0x10000 3 /elsewhere/{OBJECT}\n");
    for (trace, side_file, content) in [
        ("9_1_shader_engine_0_1.att", "9_results.json", results),
        ("k_v0_se0.att", "k_v0_kernel.txt", list),
    ] {
        let (folder, _) = traced(&file, "saxpy", false);
        fs::rename(&files(folder.path(), ".att")[0], folder.path().join(trace)).unwrap();
        fs::copy(&file, folder.path().join(OBJECT)).unwrap();
        write(&folder.path().join(side_file), content);
        assert_eq!(
            kernel(&stats(folder.path(), "--format json"))["matched_share"],
            1.0,
            "{side_file}"
        );
    }
}

#[test]
fn functions_have_their_own_cost_and_that_of_what_they_inline() {
    let Some(file) = kernels::build_inlined("gfx942", 2, 8) else { return };
    let (folder, _) = traced(&file, "inlined_1", true);
    fs::copy(&file, folder.path().join(OBJECT)).unwrap();
    let kernel = kernel(&stats(folder.path(), "--by function --sort inclusive --format json"));
    let (rows, latency) = (kernel["rows"].as_array().unwrap(), |cost: &Value| {
        cost["total_latency_cycles"].as_u64().unwrap()
    });
    assert!(rows.len() >= 9 && rows[0]["function"] == kernel["name"], "{rows:?}");
    assert_eq!(
        [latency(&rows[0]["inclusive"]), rows.iter().map(latency).sum()],
        [latency(&kernel["total"]); 2]
    );
    assert!(rows[1..].iter().any(|row| latency(row) < latency(&row["inclusive"])));
}

#[test]
fn disasm_lists_kernels_with_resources_code_and_lines() {
    let Some(file) = saxpy() else { return };
    let all = wavelens("disasm", &file, "");
    assert!(
        all.code == 0
            && ["demo::reduce", "VGPRs", "s_endpgm", "kernels.cpp:"]
                .iter()
                .all(|text| all.says(text))
    );
    let one = wavelens("disasm", &file, "--list --kernel saxpy");
    assert!(one.says("saxpy: ; kernel at 0x") && !one.says("reduce") && !one.says("s_endpgm"));
    assert_eq!(
        ["--kernel absent", "--gpu gfx1100"].map(|options| wavelens("disasm", &file, options).code),
        [1, 1]
    );
}
