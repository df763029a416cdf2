//! `explain`: single instructions, `--gpu`, `--brief`, and suspicions that counters settle.

use std::path::Path;

use serde_json::{Value, json};
use wavelens_analysis::decode::Family;
use wavelens_testkit::script::Script;

use crate::support::{capture, wavelens, write};

const SOURCE: &str =
    "loop 8\n buffer_load_dwordx4 v[100:103], v200, s[100:103], s99 offen sc0 nt | stall 90
    ds_read_b32 v1, v0 | stall 90\n s_waitcnt vmcnt(0) lgkmcnt(0)\n v_add_f32 v2, v1, v100\n end";

fn saved(source: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    Script::new(Family::Gfx9, source).save(folder.path(), 1);
    folder
}

fn kernel(path: &Path, options: &str) -> Value {
    wavelens("explain", path, &format!("--format json {options}")).json()["dispatches"][0]["kernels"][0].take()
}

fn members(list: &Value, name: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|each| each[name].clone()).collect()
}

#[test]
fn an_instruction_is_shown_or_said_to_be_absent() {
    let folder = saved(SOURCE);
    let one = &kernel(folder.path(), "--instruction 1:0x100c")["instruction"];
    assert_eq!((&one["reads"], &one["writes"]), (&json!(["v1", "v100", "exec"]), &json!(["v2"])));
    assert_eq!(members(&one["producers"], "address"), [0x1000, 0x1004]);
    let text = |options| wavelens("explain", folder.path(), options);
    assert!(text("--instruction 0x1008").says("The registers allow no looser count than vmcnt(0)"));
    assert!(text("--instruction 0x1000").says("Its first use: 0x100c"));
    assert!(text("--loop 1 --in-order").says("Instructions in order"));
    let absent = text("--instruction 0x1002");
    assert!(absent.code != 0 && absent.err.contains("has an instruction at 0x1002"));
}

#[test]
fn the_gpu_is_assumed_chosen_or_refused() {
    let folder = saved(SOURCE);
    let caveats = |options| members(&kernel(folder.path(), options)["caveats"], "kind");
    assert!(caveats("").contains(&json!("assumed_gpu")));
    assert!(!caveats("--gpu gfx950").contains(&json!("assumed_gpu")));
    for (gpu, words) in
        [("gfx1100", "the capture is of a gfx9 GPU"), ("mi300", "the known GPUs are")]
    {
        let run = wavelens("explain", folder.path(), &format!("--gpu {gpu}"));
        assert!(run.code != 0 && run.err.contains(words), "{}", run.err);
    }
    write(&folder.path().join("1_agent_info.csv"), "Node_Id,Name\n1,gfx970\n");
    assert!(caveats("").contains(&json!("unknown_gpu")));
    assert!(!caveats("--gpu gfx950").contains(&json!("unknown_gpu")));
}

#[test]
fn counters_confirm_or_rule_out_a_suspicion_and_else_the_command_is_given() {
    let sources = [
        "16 * global_load_dwordx4 v[4:7], v0, s[0:1] | stall 90\n s_waitcnt vmcnt(0) | stall 400",
        "loop 8\n 4 * ds_read_b32 v1, v0 | stall 60\n s_waitcnt lgkmcnt(0) | stall 40\n end",
    ];
    let folders = sources.map(saved);
    let checks = || {
        [(&folders[0], "memory_pipe_full"), (&folders[1], "lds_pressure")].map(|(folder, rule)| {
            let findings = kernel(folder.path(), "")["findings"].take();
            let found = findings.as_array().unwrap().iter().find(|it| it["rule"] == rule);
            found.unwrap()["counter_check"].clone()
        })
    };
    assert!(
        checks()[0]["command"].as_str().unwrap().starts_with("rocprofv3 --pmc TCC_HIT TCC_MISS ")
    );
    let counted = [
        ("TCC_HIT", 10),
        ("TCC_MISS", 30),
        ("SQ_LDS_BANK_CONFLICT", 1),
        ("SQ_LDS_IDX_ACTIVE", 100),
    ];
    let rows = counted.map(|(name, value)| format!("1,k,64,64,{name},{value}\n")).concat();
    let header = "Dispatch_Id,Kernel_Name,Grid_Size,Workgroup_Size,Counter_Name,Counter_Value\n";
    for folder in &folders {
        write(&folder.path().join("1_counter_collection.csv"), format!("{header}{rows}"));
    }
    let verdicts = checks().map(|check| json!([check["verdict"], check["share"]]));
    assert_eq!(verdicts, [json!(["confirmed", 0.75]), json!(["ruled_out", 0.01])]);
}

#[test]
fn a_shortened_instruction_keeps_its_flags() {
    let folder =
        saved(&SOURCE.replace("v[100:103], v200", "v200").replace("nt |", "nt offset:2048 lds |"));
    let text = wavelens("explain", folder.path(), "").out;
    assert!(text.contains("… offen sc0 nt lds"), "{text}");
}

#[test]
fn the_brief_form_is_short_and_keeps_the_first_findings() {
    for name in ["gfx950-triton", "gfx950-counters", "gfx942-loads", "gfx1201-pipes"] {
        let Some(folder) = capture(name) else { return };
        let (run, whole) = (wavelens("explain", &folder, "--brief"), kernel(&folder, ""));
        assert!(run.out.len() < 8000, "{name}: {}", run.out.len());
        let brief = &run.json()["dispatches"][0]["kernels"][0];
        let [rules, all] = [brief, &whole].map(|kernel| members(&kernel["findings"], "rule"));
        assert!(all.starts_with(&rules) && rules.len() >= all.len().min(3), "{name}");
        assert!(
            members(&brief["findings"], "figures")
                .iter()
                .all(|it| it["wave_time_share"].is_number())
        );
    }
}

#[test]
fn bases_that_are_rewritten_and_spills_through_buffers_are_seen() {
    for (case, rule, fires) in [
        ("pointer-chase.csv", "narrow_accesses", false),
        ("dual-issue-base.csv", "narrow_accesses", false),
        ("buffer-spills.csv", "spills", true),
        ("scalar-load-wait", "scalar_load_latency", true),
    ] {
        let Some(path) = wavelens_testkit::shared(&format!("cases/{case}")) else { return };
        assert_eq!(
            members(&kernel(&path, "")["findings"], "rule").contains(&json!(rule)),
            fires,
            "{case}"
        );
    }
}
