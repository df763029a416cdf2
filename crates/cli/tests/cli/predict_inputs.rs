//! The forms of code that `predict` reads.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use wavelens_testkit::kernels::{self, GPUS};

use crate::predict::{LOOP, column, kernel, predict};
use crate::support::*;

/// What must not depend on the form of the input, for each kernel.
fn figures(run: &Run) -> Vec<Value> {
    let of = |kernel: &Value| {
        let mut issues = column(&kernel["instructions"], "issue_cycle");
        issues.as_array_mut().unwrap().retain(|cycle| !cycle.is_null());
        let iterations = column(&kernel["loops"], "mean_iteration_cycles");
        json!([kernel["name"], kernel["waves_per_simd"], iterations, issues])
    };
    run.json()["kernels"].as_array().unwrap().iter().map(of).collect()
}

#[test]
fn assembly_and_disassembly_give_what_their_code_object_does() {
    for gpu in GPUS {
        let Some(assembly) = kernels::clang(gpu, &["-g", "-S", "kernels.cpp"]) else { return };
        let object = kernels::build(gpu, kernels::DebugInfo::Full).unwrap();
        let run = wavelens("predict", &object, "--format json");
        let (expected, calls) = (figures(&run), &run.json()["kernels"][3]["instructions"]);
        let mut ran = calls.as_array().unwrap().iter().filter(|it| !it["issue_cycle"].is_null());
        assert!(ran.any(|it| it["instruction"].as_str().unwrap().starts_with("s_set")), "{gpu}");
        assert_eq!(figures(&wavelens("predict", assembly, "--format json")), expected, "{gpu}");

        let objdump = |options: &[&str]| {
            let tool = kernels::llvm_tool("llvm-objdump").unwrap();
            kernels::run(Command::new(tool).args(options).arg(&object))
        };
        let ours = wavelens("disasm", &object, "").out;
        for text in [objdump(&["-d"]), objdump(&["-dSlC", "--symbolize-operands"]), ours] {
            let run = predict(text, &format!("--gpu {gpu} --format json"));
            assert_eq!(figures(&run), expected, "{gpu}");
        }
    }
}

#[test]
fn an_edited_disassembly_keeps_its_loop() {
    let text =
        "s_nop 0 // 0100: BF800000\nv_mov_b32 v0, 0x1234\ns_cbranch_scc1 65534 // 0104: BF85FFFE";
    assert_eq!(kernel(text, "--gpu gfx942")["loops"][0]["lines"], json!([1, 3]));
}

#[test]
fn a_loop_reads_the_same_however_it_is_typed() {
    let of = |text: &[u8]| figures(&predict(text, "--gpu gfx942 --format json"));
    let utf16 = "\u{feff}".encode_utf16().chain(LOOP.encode_utf16()).flat_map(u16::to_le_bytes);
    let expected = of(LOOP.as_bytes());
    assert_eq!(of(&utf16.collect::<Vec<_>>()), expected);
    for text in [
        format!("\u{feff}{}", LOOP.replace('\n', "\r\n")),
        LOOP.replace('\n', "\r"),
        LOOP.to_uppercase(),
        LOOP.replace(' ', "\t \u{a0}"),
        LOOP.replace(", ", ","),
        LOOP.replace('\n', " ; v9 /*\n// a\n# b\n"),
        LOOP.replace(", ", ", /* ; */ ").replace("top:", "/* a\nb */ top: # c"),
        LOOP.replace("top:\n", "1: ").replace("top", "1b"),
        LOOP.replace("top:\n", "").replace("top", "65529"),
        format!(".set Acc, 16\nLast = 2 * Acc - 1\n{}", LOOP.replace("16:31", "Acc:Last")),
        LOOP.replace("top:", ".pushsection .rodata\n.asciz \"/*\"\n.popsection\ntop:"),
    ] {
        assert_eq!(of(text.as_bytes()), expected, "{text}");
    }
}

#[test]
fn alignment_is_run_through_as_an_assembler_fills_it() {
    let text = "s_nop 0\n.p2align 4\ns_branch on\n.p2align 8\non: s_nop 0\n.p2align 5,,4\ns_endpgm";
    let addresses = column(&kernel(text, "--gpu gfx942")["instructions"], "address");
    assert_eq!(addresses, json!([0, 4, 8, 12, 16, 256, 260]));
}

#[test]
fn resources_come_from_the_metadata_and_from_tritons_cache() {
    let text = format!(
        ".amdgpu_metadata\namdhsa.kernels:\n  - .args:\n      - .size: 8\n    .symbol: 'mine.kd'\n    \
         .reqd_workgroup_size:\n      - 128\n      - 4\n      - 1\n    .vgpr_count: 96\n\
         amdhsa.target: amdgcn-amd-amdhsa--gfx942:xnack-\n.end_amdgpu_metadata\nmine:\n{LOOP}\
         .amdhsa_kernel mine\n.amdhsa_next_free_vgpr max(mine.num_vgpr, 1)\n.end_amdhsa_kernel\n"
    );
    let folder = tempfile::tempdir().unwrap();
    let file = write(&folder.path().join("mine.amdgcn"), text);
    // 96 registers allow five waves, but a workgroup takes two.
    let run = wavelens("predict", &file, "");
    assert!(run.says("mine, on gfx942") && run.says("holds 4 waves"), "{}{}", run.out, run.err);
    write(&file.with_extension("json"), r#"{"shared": 40000, "num_warps": 4}"#);
    assert!(wavelens("predict", &file, "").says("holds 1 wave, the most that its LDS"));
    let run = wavelens("predict", &file, "--kernel other");
    assert!(run.err.contains("no kernel matches; there are mine"), "{}", run.err);
}

#[test]
fn a_bundle_has_a_kernel_for_each_gpu_and_none_for_the_host() {
    let part = |triple: &str, text: &str| {
        let mark = "# __CLANG_OFFLOAD_BUNDLE__";
        format!("{mark}__START__ {triple}\n{text}{mark}__END__ {triple}\n")
    };
    let for_gpu = |gpu| {
        let triple = format!("amdgcn-amd-amdhsa--{gpu}");
        part(&format!("hip-{triple}"), &format!(".amdgcn_target \"{triple}\"\n{LOOP}"))
    };
    let text = for_gpu("gfx942") + &for_gpu("gfx950") + &part("host-x86_64", "retq\n");
    let gpus = |options| column(&predict(&text, options).json()["kernels"], "gpu");
    assert_eq!(gpus("--format json"), json!(["gfx942", "gfx950"]));
    assert_eq!(gpus("--format json --gpu gfx950"), json!(["gfx950"]));

    let Some(object) = kernels::build("gfx942", kernels::DebugInfo::None) else { return };
    let (image, target) = (fs::read(&object).unwrap(), b"hipv4-amdgcn-amd-amdhsa--gfx942");
    let sizes =
        [1, 56 + target.len(), image.len(), target.len()].map(|it| (it as u64).to_le_bytes());
    let bundle = [b"__CLANG_OFFLOAD_BUNDLE__", sizes.as_flattened(), target, &image].concat();
    let expected = figures(&wavelens("predict", object, "--format json"));
    assert_eq!(figures(&predict(&bundle, "--format json")), expected);
    assert!(predict(&bundle, "--gpu gfx950").err.contains("no code for gfx950, only for gfx942"));
}

#[test]
fn bad_assembly_gets_its_file_and_line() {
    for (bad, cause) in [
        ("v_frobnicate v0", "is not a known instruction"),
        ("v_add_f33 v0, v1, v2", "is not a known instruction"),
        ("v_add_f32 v0, v1", "needs at least 3 operands"),
        ("v_add_f32 v0, v1, v300", "a register that does not exist"),
        ("v_mov_b32 v[Unset], 0", "a register that does not exist"),
        ("v_mov_b64 v[0:1, 0", "needs at least 2 operands"),
        ("s_waitcnt vmcnt(N)", "a count that cannot be read"),
        ("s_waitcnt vmcmt(0)", "a count that cannot be read"),
        ("s_nop many", "a count that cannot be read"),
        ("v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], 0", "another GPU than gfx942"),
        ("s_branch nowhere", "a label that is not in its function"),
        ("s_cbranch_scc0 -2", "the middle of an instruction"),
        ("top:", "defined twice"),
        (".macro twice", ".macro needs an assembler"),
        (".rept 4", ".rept needs an assembler"),
        ("#define N 4", "#define needs an assembler"),
        ("/* open", "never ends"),
    ] {
        let run =
            predict(format!("top: v_mov_b32 v0, 0x1234\n\n{bad}\ns_endpgm\n"), "--gpu gfx942");
        assert_eq!((run.code, &*run.out), (1, ""), "{bad}");
        assert!(run.err.contains("k.s:3: ") && run.err.contains(cause), "{bad}: {}", run.err);
    }
    for (whole, options, cause) in [
        (LOOP, "", "add --gpu"),
        ("; nothing\n", "", "it holds no instructions"),
        ("BC\0\0", "", "neither assembly nor a code object"),
        (".cfi_startproc\npushq %rbp\n", "", "has amdgcn in its name"),
        (".long 0xbf800000\n", "--gpu gfx942", "written as numbers"),
        ("s_nop 0\n.amdgpu_metadata\n", "--gpu gfx942", "ends before .end_amdgpu_metadata"),
    ] {
        let run = predict(whole, options);
        assert!(run.code == 1 && run.err.contains("k.s") && run.err.contains(cause), "{}", run.err);
    }
}
