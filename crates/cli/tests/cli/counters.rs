//! Hardware counters from another run of the same kernel.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

const LAUNCH: &str = "Dispatch_Id,Kernel_Name,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,\
    Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n7,demo(),64,1,1,128,2,1\n";
const BY_COLUMNS: &str =
    "Index,KernelName,gpu-id,grd,wgr,TCC_HIT[0],TCC_HIT[1],TA_BUSY_sum,BeginNs,Remarks
0,demo() [clone .kd],0,256,64,1,2,5.5,100,cold
1,demo() [clone .kd],0,256,64,10,20,,200
2,demo() [clone .kd],0,256,64,2,2,6.5,300
3,demo() [clone .kd],0,512,64,900,900,900,400
4,other(),0,256,64,900,900,900,500
";
const BY_ROWS: &str = "Dispatch_Id,Grid_Size,Kernel_Name,Workgroup_Size,Counter_Name,Counter_Value
1,256,demo(),64,SQ_WAVES,1.00000000e+00
1,256,demo(),64,SQ_WAVES,3.000000
2,256,other(),64,SQ_WAVES,900
";

fn run_in(folder: &Path) -> &Path {
    write(&folder.join("stats_ui_output_agent_1_dispatch_7.csv"), STATS);
    write(&folder.join("out_kernel_trace.csv"), LAUNCH);
    folder
}

/// The counters of each dispatch, and whether any were left out.
fn counters(path: &Path, options: &str) -> Value {
    let json = wavelens("info", path, &format!("--format json {options}")).json();
    let of = |one: &Value| {
        json!([one["kernels"][0]["counters"], kinds(one).contains(&"counters_left_out")])
    };
    json["dispatches"].as_array().unwrap().iter().map(of).collect()
}

#[test]
fn channels_are_summed_and_the_launches_of_the_same_size_give_a_median() {
    let folder = tempfile::tempdir().unwrap();
    write(&run_in(folder.path()).join("pmc_perf.csv"), BY_COLUMNS);
    let values = json!({"TCC_HIT": 4.0, "TA_BUSY": 6.0, "TA_BUSY_sum": 6.0});
    assert_eq!(counters(folder.path(), ""), json!([[values, true]]));
    assert!(wavelens("info", folder.path(), "").says("median of 3 launches: TA_BUSY=6 TCC_HIT=4"));
    let retyped = BY_COLUMNS.to_lowercase().replace(",,", ",N/A,");
    write(&folder.path().join("pmc_perf.csv"), retyped);
    assert_eq!(counters(folder.path(), ""), json!([[values, true]]));
    // Without the grid, nothing tells which of the two sizes was traced.
    std::fs::remove_file(folder.path().join("out_kernel_trace.csv")).unwrap();
    assert_eq!(counters(folder.path(), ""), json!([[{}, true]]));
}

#[test]
fn each_run_keeps_its_own_unless_a_file_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let own =
        write(&run_in(&folder.path().join("a")).join("pmc_1/9_counter_collection.csv"), BY_ROWS);
    write(
        &run_in(&folder.path().join("b")).join("counter_collection.csv"),
        BY_ROWS.replace("demo", "third"),
    );
    let found = json!([{"SQ_WAVES": 4.0}, false]);
    assert_eq!(counters(folder.path(), ""), json!([found, [{}, true]]));
    assert_eq!(
        counters(folder.path(), &format!("--counters {}", own.display())),
        json!([found, found])
    );
    let wrong = stats(
        folder.path(),
        &format!("--counters {}", files(folder.path(), "stats_")[0].display()),
    );
    assert!(
        wrong.code == 1
            && wrong.err.contains("dispatch_7.csv: no heading names the column Kernel_Name")
    );
}

#[test]
fn real_counters_agree_with_the_trace_of_their_kernel() {
    let Some(folder) = wavelens_testkit::shared("tuning/counters/rocprof-compute") else { return };
    let values = &counters(&folder, "")[0][0];
    let for_each_wave =
        |name: &str| values[name].as_f64().unwrap() / values["SQ_WAVES"].as_f64().unwrap();
    assert_eq!([for_each_wave("SQ_INSTS"), for_each_wave("SQ_INSTS_VMEM")], [116.0, 45.0]);
    assert_eq!(values["TCC_HIT"], values["TCC_HIT_sum"]);
}
