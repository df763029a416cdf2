//! The time of `explain` over that of `stats`, on one thread.
//!
//! `cargo bench -p wavelens --bench explain -- [CAPTURE...]` times those captures, or else
//! simulated ones: the example's kernel on gfx9, and a loop of loads on gfx9 and gfx12.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};
use wavelens_analysis::decode::Family;
use wavelens_testkit::listing::Listing;
use wavelens_testkit::simulate::{Simulation, loop_kernel};

const ROUNDS: usize = 7;
const INSTRUCTIONS: u64 = 8_000_000;
const TRIPS: u32 = 32;

fn main() -> Result<()> {
    let mut captures: Vec<_> =
        env::args().skip(1).filter(|each| each != "--bench").map(PathBuf::from).collect();
    if captures.is_empty() {
        let table = "examples/gemm-tuned/stats_ui_output_agent_1_dispatch_1.csv";
        let mut gemm = Listing::default();
        gemm.add_csv(&fs::read_to_string(wavelens_testkit::checkout().join(table))?);
        for (name, family, listing) in [
            ("gemm-gfx9", Family::Gfx9, gemm),
            ("loads-gfx9", Family::Gfx9, loop_kernel()),
            ("loads-gfx12", Family::Gfx12, loop_kernel()),
        ] {
            captures.push(simulate(name, family, listing)?);
        }
    }
    for capture in captures {
        let (mut stats, mut explain) = (f64::MAX, f64::MAX);
        for _ in 0..ROUNDS {
            // As CSV, `stats` makes one pass whatever the size of the capture.
            stats = stats.min(seconds(&["stats", "--format", "csv"], &capture)?);
            explain = explain.min(seconds(&["explain"], &capture)?);
        }
        let name = capture.file_name().unwrap_or_default().display();
        println!(
            "{name}: stats {stats:.4} s, explain {explain:.4} s, {:.2} times as long",
            explain / stats
        );
    }
    Ok(())
}

fn simulate(name: &str, family: Family, listing: Listing) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("stats_ui_output_agent_1_dispatch_1.csv"), listing.to_csv(name))?;
    let workgroups = INSTRUCTIONS / (4 * u64::from(TRIPS) * listing.0.len() as u64);
    let simulation = Simulation { workgroups, ..Simulation::new(family, listing, TRIPS) };
    simulation.write(&mut fs::File::create(folder.join("1_1_shader_engine_0_1.att"))?)?;
    Ok(folder)
}

fn seconds(command: &[&str], capture: &Path) -> Result<f64> {
    let mut run = std::process::Command::new(env!("CARGO_BIN_EXE_wavelens"));
    run.args(command).args(["--threads", "1"]).arg(capture);
    let start = Instant::now();
    ensure!(run.output()?.status.success(), "{run:?} failed");
    Ok(start.elapsed().as_secs_f64())
}
