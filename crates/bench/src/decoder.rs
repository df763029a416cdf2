//! Times decoder libraries through `parse_data`, on one thread.

use std::path::Path;
use std::process::Command;

use wavelens_bench::{Library, WAVE};
use wavelens_decode::{Category, Family, Instruction, Pc};
use wavelens_testkit::listing::Listing;
use wavelens_testkit::shared;
use wavelens_testkit::simulate::{Simulation, loop_kernel};

use crate::bare_walk::BareWalk;
use crate::run::median;
use crate::{Result, captures, seconds};

const CORPUS: [&str; 8] = [
    "gfx950-pytorch",
    "gfx950-triton",
    "generated-gfx1030",
    "generated-gfx1100",
    "generated-gfx1201",
    "generated-gfx1250",
    "gfx1100-gemm",
    "gfx1200-gemm",
];

/// Each figure is the median over so many fresh processes, of the best of so many passes in each.
const PROCESSES: usize = 5;
const PASSES: usize = 15;
/// The name that stands for it in place of a library.
const BARE_WALK: &str = "bare-walk";

struct Input {
    name: String,
    traces: Vec<Vec<u8>>,
    listing: Listing,
}

fn inputs() -> Result<Vec<Input>> {
    let Some(corpus) = shared("corpus") else {
        return Ok(Family::ALL.iter().map(|&family| simulated(family)).collect());
    };
    let read = |name: &str| -> Result<Input> {
        let mut input =
            Input { name: name.into(), traces: Vec::new(), listing: Listing::default() };
        for path in captures::files_under(&corpus.join(name)) {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            if file.ends_with(".att") {
                input.traces.push(std::fs::read(&path)?);
            } else if file.starts_with("stats_") || file == "att_output.csv" {
                input.listing.add_csv(&std::fs::read_to_string(&path)?);
            }
        }
        Ok(input)
    };
    CORPUS.into_iter().map(read).collect()
}

fn simulated(family: Family) -> Input {
    let simulation = Simulation::new(family, loop_kernel(), 900);
    Input {
        name: format!("simulated {family}"),
        traces: vec![simulation.trace()],
        listing: simulation.listing,
    }
}

/// The instructions in `input`, unless the library refuses it.
fn decode(library: &Library, input: &Input) -> Option<usize> {
    let mut instructions = 0;
    for trace in &input.traces {
        let status = library.parse(trace, &input.listing, |kind| kind == WAVE, &mut |wave| {
            instructions += wave.instructions.len();
        });
        if status != 0 {
            return None;
        }
    }
    Some(instructions)
}

/// Prints the seconds of the best pass, or nothing if the library refuses the capture.
pub fn once(library: &Path, name: &str) -> Result<()> {
    let input =
        inputs()?.into_iter().find(|input| input.name == name).ok_or("there is no such capture")?;
    let best = |pass: &mut dyn FnMut() -> usize| {
        (0..PASSES).map(|_| seconds(&mut *pass)).fold(f64::INFINITY, f64::min)
    };
    if library == BARE_WALK {
        let (walk, longest) =
            (BareWalk::new(&input.traces[0]), input.traces.iter().map(Vec::len).max());
        let mut records =
            vec![Instruction::new(Category::None, 0, 0, 0, Pc::UNKNOWN); longest.unwrap_or(0) + 1];
        println!(
            "{}",
            best(&mut || input.traces.iter().map(|trace| walk.run(trace, &mut records)).sum())
        );
        return Ok(());
    }
    let library = Library::open(library)?;
    if decode(&library, &input).is_some() {
        println!("{}", best(&mut || decode(&library, &input).unwrap_or(0)));
    }
    Ok(())
}

pub fn report(ours: &Path, peer: Option<&Path>) -> Result<()> {
    println!("Decoder library, one thread, in millions of instructions a second");
    println!(
        "{:<20}{:>13}{:>10}{:>8}{:>8}{:>11}",
        "capture", "instructions", "wavelens", "peer", "ratio", "bare walk"
    );
    for input in inputs()? {
        let instructions =
            decode(&Library::open(ours)?, &input).ok_or("our library refused a capture")?;
        let mut times = [const { Vec::new() }; 3];
        // They take turns, to meet the same noise.
        for _ in 0..PROCESSES {
            for (times, library) in
                times.iter_mut().zip([Some(ours), peer, Some(BARE_WALK.as_ref())])
            {
                let Some(library) = library else { continue };
                let output = Command::new(std::env::current_exe()?)
                    .arg("--once")
                    .arg(library)
                    .arg(&input.name)
                    .output()?;
                times.extend(String::from_utf8(output.stdout)?.trim().parse::<f64>());
            }
        }
        let [ours, peer, walk] = times.map(|times| (!times.is_empty()).then(|| median(times)));
        let rate = |seconds: Option<f64>| {
            seconds.map_or("-".into(), |it| format!("{:.1}", instructions as f64 / it / 1e6))
        };
        let ratio =
            peer.zip(ours).map_or("-".into(), |(peer, ours)| format!("{:.1}x", peer / ours));
        println!(
            "{:<20}{instructions:>13}{:>10}{:>8}{ratio:>8}{:>11}",
            input.name,
            rate(ours),
            rate(peer),
            rate(walk)
        );
    }
    Ok(())
}
