//! Writes a capture of ten million instructions, of the tuned example kernel, into a folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use wavelens_decode::Family;
use wavelens_testkit::checkout;
use wavelens_testkit::listing::Listing;
use wavelens_testkit::simulate::Simulation;

const STATS: &str = "stats_ui_output_agent_1_dispatch_1.csv";
const ENGINES: u64 = 2;
const TRIPS: u32 = 1560;

fn main() -> io::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).expect("usage: large_capture FOLDER"));
    let table = fs::read_to_string(checkout().join("examples/gemm-tuned").join(STATS))?;
    let mut listing = Listing::default();
    listing.add_csv(&table);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(STATS), table)?;
    for engine in 0..ENGINES {
        let simulation = Simulation {
            seed: engine + 1,
            ..Simulation::new(Family::Gfx9, listing.clone(), TRIPS)
        };
        let mut out =
            BufWriter::new(File::create(folder.join(format!("1_1_shader_engine_{engine}_1.att")))?);
        simulation.write(&mut out)?;
        out.flush()?;
    }
    Ok(())
}
