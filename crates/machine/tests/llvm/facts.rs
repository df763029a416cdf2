//! The targets' records, against what LLVM's compiler and scheduling model say.

use std::process::Command;

use wavelens_machine::text::words;
use wavelens_machine::{Demand, Descriptor, Target};
use wavelens_testkit::kernels::{llvm_tool, run, save};

#[test]
fn every_gpu_that_llvm_knows_has_a_record_with_its_occupancy() {
    let Some(llc) = llvm_tool("llc") else { return };
    let help = Command::new(&llc).args(["-mtriple=amdgcn", "-mcpu=help"]).output().unwrap();
    let help = String::from_utf8(help.stderr).unwrap();
    let gpus = help
        .lines()
        .filter(|line| line.contains("Select the"))
        .filter_map(|line| line.split_whitespace().next());
    let counts = [24, 49, 97, 121, 169, 250];
    let kernel = |count: u32| {
        let last = count - 1;
        format!(
            "define amdgpu_kernel void @k{count}() #0 {{\ncall void asm sideeffect \"\", \"~{{v{last}}}\"()\nret void }}\n"
        )
    };
    let attributes =
        "attributes #0 = { \"amdgpu-flat-work-group-size\"=\"1,32\" \"amdgpu-agpr-alloc\"=\"0\" }";
    let source = save(&(counts.map(kernel).concat() + attributes), "ll");
    let mut checked = 0;
    for gpu in gpus.filter(|gpu| gpu.starts_with("gfx9") || gpu.starts_with("gfx1")) {
        let target = Target::named(gpu).unwrap_or_else(|| panic!("{gpu} has no record"));
        let flags = ["-mtriple=amdgcn-amd-amdhsa", "--amdhsa-code-object-version=6", "-o", "-"];
        let assembly = run(Command::new(&llc).args(flags).arg(format!("-mcpu={gpu}")).arg(&source));
        let theirs =
            assembly.lines().filter_map(|line| line.strip_prefix("; Occupancy: ")?.parse().ok());
        let ours = counts.map(|count| {
            target.occupancy(&Demand { vgprs: Some(count), ..Demand::default() }).waves_per_simd
        });
        assert_eq!(ours[..], theirs.collect::<Vec<f64>>(), "{gpu}");
        checked += 1;
    }
    assert!(checked > 35);
}

/// Every name that a matrix instruction could have, with every size of operand.
fn matrix_candidates() -> String {
    let run_of = |file, count| format!("{file}[0:{}]", count - 1);
    let mut all = String::new();
    let mut add = |name: String, results: &[u32]| {
        for (result, [a, b]) in results
            .iter()
            .flat_map(|result| [[1, 1], [2, 2], [4, 4], [2, 4], [4, 8]].map(|ab| (*result, ab)))
        {
            let last = if name.starts_with("v_s") { "v9".to_owned() } else { run_of('a', result) };
            all += &format!(
                "{name} {}, {}, {}, {last}\n",
                run_of('a', result),
                run_of('v', a),
                run_of('v', b)
            );
        }
    };
    for (size, blocks, results) in
        [(4, "16b", &[2, 4][..]), (16, "4b", &[4, 8, 16]), (32, "2b", &[16, 32])]
    {
        for k in [1, 2, 4, 8, 16, 32, 64, 128] {
            for input in ["f64", "f32", "xf32", "f16", "bf16", "bf16_1k", "i8", "fp8_bf8"] {
                let output = match input {
                    "f64" => "f64",
                    "i8" => "i32",
                    _ => "f32",
                };
                let blocks = format!("_{}_", if input == "f64" { "4b" } else { blocks });
                for (kind, joint) in
                    [("mfma", ""), ("mfma", "_"), ("mfma", &blocks), ("smfmac", "_")]
                {
                    add(format!("v_{kind}_{output}_{size}x{size}x{k}{joint}{input}"), results);
                }
            }
        }
    }
    all
}

#[test]
fn matrix_instructions_are_as_long_as_in_the_scheduling_model() {
    let Some((mc, mca)) = llvm_tool("llvm-mc").zip(llvm_tool("llvm-mca")) else { return };
    let candidates = save(&matrix_candidates(), "s");
    for (gpu, least) in [("gfx90a", 27), ("gfx942", 34), ("gfx950", 46)] {
        let flags = ["-triple=amdgcn-amd-amdhsa".to_owned(), format!("-mcpu={gpu}")];
        let valid = Command::new(&mc).args(&flags).arg(&candidates).output().unwrap().stdout;
        let valid = save(&String::from_utf8(valid).unwrap(), "s");
        let flags =
            ["-mtriple=amdgcn-amd-amdhsa", &flags[1], "-iterations=1", "-resource-pressure=0"];
        let (table, mut seen) =
            (run(Command::new(&mca).args(flags).arg(valid)), std::collections::BTreeSet::new());
        for (figures, text) in
            table.lines().filter_map(|line| Some(line.split_at(line.find("v_")?)))
        {
            let turns: f64 = words(figures).nth(1).unwrap().parse().unwrap();
            let ours = Descriptor::parse(text, Target::named(gpu).unwrap());
            assert_eq!(f64::from(ours.cycles), 4.0 * turns, "{gpu} {text}");
            seen.insert(ours.mnemonic);
        }
        assert!(seen.len() >= least, "{gpu}: {}", seen.len());
    }
}
