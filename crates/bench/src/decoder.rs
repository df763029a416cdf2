//! Times decoder libraries through `parse_data`, on one thread.

use std::path::Path;
use std::time::{Duration, Instant};

use wavelens_bench::{Library, WAVE};
use wavelens_decode::{Category, Family, Instruction, Pc};
use wavelens_testkit::listing::Listing;
use wavelens_testkit::shared;
use wavelens_testkit::simulate::{Simulation, loop_kernel};

use crate::bare_walk::BareWalk;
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

/// Contenders take turns for this long, and the best pass of each counts.
const TIME_EACH: Duration = Duration::from_secs(6);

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

pub fn report(ours: &Path, peer: Option<&Path>) -> Result<()> {
    let (ours, peer) = (Library::open(ours)?, peer.map(Library::open).transpose()?);
    println!("Decoder library, one thread, in millions of instructions a second");
    println!(
        "{:<20}{:>13}{:>10}{:>8}{:>8}{:>11}{:>10}",
        "capture", "instructions", "wavelens", "peer", "ratio", "bare walk", "of limit"
    );
    for input in inputs()? {
        let instructions = decode(&ours, &input).ok_or("our library refused a capture")?;
        let peer = peer.as_ref().filter(|peer| decode(peer, &input).is_some());
        let walk = BareWalk::new(&input.traces[0]);
        let longest = input.traces.iter().map(Vec::len).max().unwrap_or(0);
        let mut records = vec![Instruction::new(Category::None, 0, 0, 0, Pc::UNKNOWN); longest + 1];

        let [mut our_best, mut peer_best, mut walk_best] = [f64::INFINITY; 3];
        let start = Instant::now();
        while start.elapsed() < TIME_EACH {
            // Several passes in a row, so that each contender runs with warm caches and predictors.
            let best_of_five = |best: f64, pass: &mut dyn FnMut() -> usize| {
                (0..5).fold(best, |best, _| best.min(seconds(&mut *pass)))
            };
            our_best = best_of_five(our_best, &mut || decode(&ours, &input).unwrap_or(0));
            walk_best = best_of_five(walk_best, &mut || {
                input.traces.iter().map(|trace| walk.run(trace, &mut records)).sum()
            });
            if let Some(peer) = peer {
                peer_best = best_of_five(peer_best, &mut || decode(peer, &input).unwrap_or(0));
            }
        }
        let rate = |seconds: f64| format!("{:.1}", instructions as f64 / seconds / 1e6);
        let (peer_rate, ratio) = match peer {
            Some(_) => (rate(peer_best), format!("{:.1}x", peer_best / our_best)),
            None => ("-".into(), "-".into()),
        };
        println!(
            "{:<20}{instructions:>13}{:>10}{peer_rate:>8}{ratio:>8}{:>11}{:>9.0}%",
            input.name,
            rate(our_best),
            rate(walk_best),
            100.0 * walk_best / our_best
        );
    }
    Ok(())
}
