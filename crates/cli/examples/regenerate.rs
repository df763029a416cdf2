//! Rebuilds the captures under `examples/`: compiles the kernel twice, and simulates each build.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wavelens_analysis::codeobj::CodeObject;
use wavelens_analysis::decode::{Family, Pc};
use wavelens_testkit::listing::Listing;
use wavelens_testkit::simulate::Simulation;
use wavelens_testkit::{checkout, kernels};

/// Slices of K, so K is 1,024.
const SLICES: u32 = 16;

fn main() -> Result<()> {
    let examples = checkout().join("examples");
    // The tuned build does its last slice after the loop.
    let builds = [("gemm-naive", "-UPREFETCH", SLICES), ("gemm-tuned", "-DPREFETCH", SLICES - 1)];
    for (name, flag, trips) in builds {
        let folder = examples.join(name);
        let raw = folder.join("generated");
        fs::create_dir_all(&raw)?;
        let object = raw.join("1_gfx942_code_object_id_1.out");
        compile(&examples, flag, &object)?;
        fs::write(raw.join("1_1_shader_engine_0_1.att"), simulation(&object, trips)?.trace())?;

        let table = folder.join("stats_ui_output_agent_1_dispatch_1.csv");
        let stats = ["wavelens", "stats", "--format", "csv", "--output"].map(Path::new);
        ensure!(wavelens::run([&stats[..], &[&table, &folder]].concat()) == 0, "stats failed");
    }
    Ok(())
}

fn compile(examples: &Path, flag: &str, output: &Path) -> Result<()> {
    let mut clang = Command::new(kernels::llvm_tool("clang").context("clang 22 is needed")?);
    clang.args([
        "--target=amdgcn-amd-amdhsa",
        "-mcpu=gfx942",
        "-nogpulib",
        "-O2",
        "-g",
        "-fno-ident",
    ]);
    clang.args(["-fdebug-compilation-dir=examples", flag, "gemm.cpp", "-o"]).arg(output);
    kernels::run(clang.current_dir(examples));
    Ok(())
}

/// Four workgroups, one after another: the kernel's LDS leaves room for no second one.
fn simulation(object: &Path, trips: u32) -> Result<Simulation> {
    let object = CodeObject::open(object)?;
    let kernel = object.symbols().first().context("the code object has no kernel")?;
    let descriptor = object.descriptor(kernel).context("the kernel has no descriptor")?;
    let lines = object.instructions(kernel)?.into_iter();
    let lines = lines.map(|line| (Pc::new(1, line.address), (line.text, line.size.into())));
    let register_blocks = |count: u32| count / 8 - 1;
    let registers =
        register_blocks(descriptor.vgprs) | descriptor.sgprs.map_or(0, register_blocks) << 6;
    Ok(Simulation {
        resident_workgroups: 1,
        workgroups: 4,
        resources: [registers, descriptor.lds_bytes.div_ceil(512) << 15],
        ..Simulation::new(Family::Gfx9, Listing(lines.collect()), trips)
    })
}
