//! Prints the figures of `docs/performance.md`. `scripts/bench` builds the product and runs this.

mod bare_walk;
mod captures;
mod commands;
mod decoder;
mod growth;
mod large_code;
mod model;
mod run;

use std::path::PathBuf;
use std::time::Instant;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The C library on one thread, beside the peer and a bare token walk
    Decoder,
    /// stats on wave JSON, beside simdjson
    Json,
    /// stats on two threads against one
    Threads,
    /// explain against stats
    Explain,
    /// export --to parquet against stats
    Parquet,
    /// Time and memory for a trace ten times as long
    Size,
    /// The same for more waves, in a report
    Waves,
    /// The same for more kernels and loops
    Code,
    /// The same for more dispatches
    Dispatches,
    /// All but the decoder and the model
    Commands,
    /// The timing model against real captures, and its speed
    Model,
}

/// Times the release build of Wavelens that lies beside this program.
#[derive(Parser)]
struct Arguments {
    /// Another librocprof-trace-decoder.so to time in the same run
    #[arg(long, value_name = "LIBRARY")]
    peer: Option<PathBuf>,
    /// A capture folder of your own to time `wavelens stats` on, and to hold the model against; may be repeated
    #[arg(long, value_name = "FOLDER")]
    capture: Vec<PathBuf>,
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Print the best time of one library on one of the decoder's captures
    #[arg(long, hide = true, num_args = 2)]
    once: Vec<String>,
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

fn main() -> Result<()> {
    let Arguments { peer, capture, only, once } = Arguments::parse();
    if let [library, input] = &once[..] {
        return decoder::once(library.as_ref(), input);
    }
    let built = |name: &str| std::env::current_exe().map(|bench| bench.with_file_name(name));
    let program = built("wavelens")?;
    let wavelens = &run::Wavelens(&program);
    let is_wanted = |part: &&Part| {
        only.is_empty()
            || only.contains(part)
            || (![Part::Decoder, Part::Model].contains(part) && only.contains(&Part::Commands))
    };
    Part::value_variants().iter().filter(is_wanted).try_for_each(|part| match part {
        Part::Decoder => decoder::report(&built("librocprof_trace_decoder.so")?, peer.as_deref()),
        Part::Json => commands::json(wavelens),
        Part::Threads => commands::threads(wavelens),
        Part::Explain => commands::explain(wavelens, &capture),
        Part::Parquet => commands::parquet(wavelens),
        Part::Size => growth::trace(wavelens),
        Part::Waves => growth::waves(wavelens),
        Part::Code => growth::code(wavelens),
        Part::Dispatches => growth::dispatches(wavelens),
        Part::Model => model::report(&program, &capture),
        Part::Commands => Ok(()),
    })
}
