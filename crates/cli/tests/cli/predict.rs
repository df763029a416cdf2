//! What `predict` assumes, and what it makes of a capture.

use serde_json::{Value, json};

use crate::examples::example;
use crate::support::*;

/// Two matrix instructions of 32 cycles each, with a packed addition between them.
pub const LOOP: &str = "s_mov_b32 s0, 0
top:
v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]
v_pk_add_f32 v[4:5], v[4:5], v[6:7]
v_mfma_f32_32x32x8_f16 a[16:31], v[0:1], v[2:3], a[16:31]
s_cbranch_scc1 top
s_endpgm
";
const CHASE: &str =
    "top:\nglobal_load_dword v0, v0, s[0:1]\ns_waitcnt vmcnt(0)\ns_cbranch_scc1 top\ns_endpgm\n";

pub fn predict(text: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    wavelens("predict", write(&folder.path().join("k.s"), text), options)
}

pub fn kernel(text: impl AsRef<[u8]>, options: &str) -> Value {
    predict(text, &format!("--format json {options}")).json()["kernels"][0].take()
}

pub fn column(list: &Value, member: &str) -> Value {
    list.as_array().unwrap().iter().map(|each| each[member].clone()).collect()
}

fn iteration(kernel: &Value) -> f64 {
    let main = kernel["loops"].as_array().unwrap().iter().find(|each| each["is_main"] == true);
    main.unwrap()["mean_iteration_cycles"].as_f64().unwrap()
}

#[test]
fn a_loop_has_its_floor_and_each_delay_its_cure() {
    let options = "--gpu gfx942 --waves-per-simd 2";
    let all = predict(LOOP, &format!("{options} --format json")).json();
    assert_eq!([&all["schema"], &all["schema_version"]], [&json!("wavelens.predict"), &json!(1)]);
    let each = &all["kernels"][0]["loops"][0];
    assert_eq!(each["floor_cycles"], 128.0);
    assert_eq!([&each["binding_floor"], &each["lines"]], [&json!("matrix"), &json!([3, 6])]);
    assert!(iteration(&all["kernels"][0]) >= 128.0);
    let listed = predict(LOOP, &format!("{options} --loop 1"));
    assert!(listed.says("packed arithmetic cannot run beside it"), "{}", listed.out);
    assert!(predict(LOOP, &format!("{options} --loop 2")).err.contains("no kernel has a loop 2"));
}

#[test]
fn straight_code_issues_turn_by_turn() {
    let kernel = kernel("v_mov_b32 v0, 0\ns_nop 2\nv_mov_b32 v1, 0\n", "--gpu gfx942");
    let [first, second, third] = [0, 1, 2].map(|place| &kernel["instructions"][place]);
    assert_eq!([first, second].map(|each| &each["issue_cycle"]), [0, 4]);
    assert_eq!(third["issue_cycle"], 16);
    assert_eq!(third["issue_delay"], json!({"cause": "nop", "cycles": 8.0}));
}

#[test]
fn latency_adds_to_a_chain_of_loads_and_absurd_values_are_refused() {
    let with = |cycles| {
        iteration(&kernel(
            CHASE,
            &format!("--gpu gfx950 --waves-per-simd 1 --memory-latency {cycles}"),
        ))
    };
    assert_eq!(with(2000) - with(1000), 1000.0);
    for absurd in ["--memory-latency 1000000", "--memory-latency=-1", "--waves-per-simd 0"] {
        assert_eq!(predict(CHASE, &format!("--gpu gfx950 {absurd}")).code, 2, "{absurd}");
    }
    let run = predict(CHASE, "--gpu gfx950 --waves-per-simd 9");
    assert!(run.code == 1 && run.err.contains("holds at most 8 waves"), "{}", run.err);
}

#[test]
fn every_assumption_is_said() {
    let text = "s_cbranch_execz out\nv_mov_b32 v200, 0\ns_swappc_b64 s[30:31], s[4:5]\n\
        v_bitop3_b32 v0, v1, v2, v3\ns_cbranch_scc0 500\nout: s_endpgm";
    let run = predict(text, "--gpu gfx90a");
    for words in [
        "The model is uncalibrated for gfx90a",
        "Every load hits the first cache",
        "A SIMD holds 2 waves, the most that its VGPRs will allow",
        "A workgroup has 256 work-items",
        "Not taken, since no more work lies that way: the branch at line 1",
        "its function is not known: the call at line 3",
        "gfx90a lacks it: the instruction at line 4",
        "leads to no instruction of the code: the branch at line 5",
    ] {
        assert!(run.says(words), "{words}: {}{}", run.out, run.err);
    }
    let run = predict(text, "--gpu gfx950 --waves-per-simd 4");
    assert!(run.says("as asked, though its VGPRs would allow only 2 waves"), "{}", run.out);
    assert!(!run.says("uncalibrated") && !run.says("lacks"));
    assert_eq!(kernel(text, "--gpu gfx950")["instructions"][0]["branch"], "not_taken");
}

#[test]
fn every_loop_is_timed_wherever_it_lies() {
    // The inner loops are two ways of one branch, and a call in one leads nowhere.
    let text = "outer:\ns_cbranch_vccz other\none:\ns_nop 0\ns_swappc_b64 s[30:31], s[4:5]\n\
        s_cbranch_scc1 one\ns_branch join\nother:\ns_cbranch_scc1 other\njoin:\ns_cbranch_execnz outer";
    let loops = &kernel(text, "--gpu gfx942")["loops"];
    assert_eq!(column(loops, "parent"), json!([null, 1, 1]));
    assert_eq!(column(loops, "trips"), json!([3.0, 32.0, 32.0]));
    assert_eq!(column(loops, "is_main"), json!([false, true, false]));
}

#[test]
fn a_deep_nest_is_timed_and_a_deeper_one_refused() {
    let nest = |depth: usize| {
        let heads = (0..depth).map(|level| format!("L{level}: s_nop 0\n"));
        heads
            .chain((0..depth).rev().map(|level| format!("s_cbranch_scc1 L{level}\n")))
            .collect::<String>()
    };
    assert_eq!(kernel(nest(40), "--gpu gfx942")["loops"].as_array().unwrap().len(), 40);
    assert!(predict(nest(70), "--gpu gfx942").err.contains("k.s:65: loops are nested deeper"));
}

#[test]
fn like_gives_the_gpu_the_launch_and_the_trips_to_code_of_another_name() {
    let earlier = wavelens("explain", example("naive"), "--format json").json();
    let earlier = &earlier["dispatches"][0]["kernels"][0];
    let like = format!("--like {}", example("naive").display());
    let later = kernel(CHASE, &like);
    assert_eq!([&later["gpu"], &later["memory"]], [&json!("gfx942"), &earlier["model"]["memory"]]);
    assert_eq!(later["waves_per_simd"], earlier["model"]["waves_per_simd"]);
    let trips = |each: &Value| each.as_f64().unwrap().round();
    assert_eq!(trips(&later["loops"][0]["trips"]), trips(&earlier["loops"][0]["trips"]["mean"]));
    assert!(predict(CHASE, &like).says("of the earlier capture"));
}

#[test]
fn a_code_object_and_totals_come_near_their_capture() {
    let options = format!("--format json --like {}", example("naive").display());
    let of = |path| iteration(&wavelens("predict", example(path), &options).json()["kernels"][0]);
    let mut inputs = vec!["tuned/stats_ui_output_agent_1_dispatch_1.csv"];
    let has_llvm = wavelens_testkit::kernels::llvm_tool("clang").is_some();
    inputs.extend(has_llvm.then_some("tuned/generated/1_gfx942_code_object_id_1.out"));
    let traced = of("tuned");
    for input in inputs {
        assert!((of(input) / traced - 1.0).abs() < 0.1, "{input}: {} for {traced}", of(input));
    }
}

#[test]
fn a_capture_with_other_times_predicts_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    let options = format!("--to rcv -o {}", out.display());
    assert_eq!(wavelens("export", example("naive"), &options).code, 0);
    let answer = |command| wavelens(command, &out, "--format json").json();
    let [before, real] = ["predict", "stats"].map(answer);
    let waves = files(&out, "_wv");
    assert!(waves.len() >= 4 && iteration(&before["kernels"][0]) > 0.0);
    for (number, file) in (0..).zip(waves) {
        let mut all: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let wave = &mut all["wave"];
        // Each wave gets a pace of its own, so that no two leave a barrier together.
        let begin = 100 * wave["begin"].as_i64().unwrap();
        for (step, each) in (0..).zip(wave["instructions"].as_array_mut().unwrap()) {
            [each[0], each[2], each[3]] = [begin + step * (8 + 4 * number), 0, 4].map(Value::from);
        }
        (wave["begin"], wave["end"]) = (begin.into(), (100 * wave["end"].as_i64().unwrap()).into());
        write(&file, all.to_string());
    }
    assert_ne!(answer("stats"), real);
    assert_eq!(answer("predict")["kernels"], before["kernels"]);
}
