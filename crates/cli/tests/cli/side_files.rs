//! The GPU and the kernel's resources, from what lies around a capture.

use serde_json::{Value, json};

use crate::support::*;

const TABLE: &str = "stats_ui_output_agent_1_dispatch_7.csv";
const LAUNCHES: &str = "Dispatch_Id,Kernel_Name,LDS_Block_Size,VGPR_Count,Workgroup_Size_X,Workgroup_Size_Y,\
    Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n7,demo(),32768,256,64,1,1,128,1,1\n";

fn info(files: &[(&str, &str)]) -> (Run, Value) {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .chain(&[(TABLE, STATS)])
        .for_each(|(name, content)| _ = write(&folder.path().join(name), content));
    (
        wavelens("info", folder.path(), ""),
        wavelens("info", folder.path(), "--format json").json()["dispatches"][0].take(),
    )
}

#[test]
fn they_are_found_without_a_trace() {
    for prefix in ["out", "host/41"] {
        let (launches, agents) =
            (format!("{prefix}_kernel_trace.csv"), format!("{prefix}_agent_info.csv"));
        let (run, _) = info(&[(&launches, LAUNCHES), (&agents, "Id,Name\n1,gfx950\n")]);
        assert!(
            run.says("on gfx950") && run.says("256 VGPRs") && run.says("at least 32,768 B LDS"),
            "{}",
            run.out
        );
    }
    let (_, other) = info(&[("out_kernel_trace.csv", &LAUNCHES.replace("demo", "other"))]);
    assert!(other["kernels"][0]["resources"]["grid_size"].is_null());
}

#[test]
fn a_code_object_is_used_without_a_trace_if_it_is_the_listed_one() {
    let examples = wavelens_testkit::checkout().join("examples");
    let resources = |path: &std::path::Path| {
        wavelens("info", path, "--format json").json()["dispatches"][0]["kernels"][0]["resources"]
            .take()
    };
    let folder = tempfile::tempdir().unwrap();
    copy(&examples.join("gemm-naive"), &[".csv", ".out"], folder.path());
    assert_eq!(resources(folder.path())["sgprs"], resources(&examples.join("gemm-naive"))["sgprs"]);
    assert!(wavelens("info", folder.path(), "").says("on gfx942"));
    write(&files(folder.path(), ".csv")[0], STATS.replace("\n2,", "\n1,"));
    assert!(resources(folder.path())["scratch_bytes"].is_null());
}

#[test]
fn the_json_of_a_kernel_trace_has_all_of_the_lds() {
    let size = |x| json!({"x": x, "y": 1, "z": 1});
    let packet = json!({
        "dispatch_id": 7, "kernel_id": 3, "group_segment_size": 4096,
        "workgroup_size": size(64), "grid_size": size(640),
    });
    let results = json!({"rocprofiler-sdk-tool": [{
        "kernel_symbols": [{"kernel_id": 3, "code_object_id": 2, "kernel_name": "_Z4demov.kd", "group_segment_size": 0}],
        "buffer_records": {"kernel_dispatch": [{"dispatch_info": packet}]},
    }]});
    let (run, _) = info(&[("41_results.json", &results.to_string())]);
    assert!(
        run.says("4,096 B LDS") && !run.says("least 4,096") && run.says("grid 640x1x1"),
        "{}",
        run.out
    );
}

#[test]
fn one_that_cannot_be_read_gets_a_warning() {
    for name in ["41_kernel_trace.csv", "41_agent_info.csv", "41_results.json", "pmc_perf.csv"] {
        let (run, dispatch) = info(&[(name, "{not this")]);
        assert!(
            run.code == 0 && run.says(name) && kinds(&dispatch).contains(&"side_file"),
            "{}",
            run.out
        );
    }
}
