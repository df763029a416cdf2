//! Prints the figures of `docs/performance.md`. `scripts/bench` builds the product and runs this.

mod bare_walk;
mod captures;
mod commands;
mod decoder;
mod large_code;
mod model;

use std::path::PathBuf;
use std::time::Instant;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The C library on one thread, beside the peer and a bare token walk
    Decoder,
    /// Whole commands: threads, size, memory, explain, JSON and code objects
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
    /// Run one part only
    #[arg(long)]
    only: Option<Part>,
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

fn main() -> Result<()> {
    let Arguments { peer, capture, only } = Arguments::parse();
    let built = |name: &str| std::env::current_exe().map(|bench| bench.with_file_name(name));
    let runs = |part| only.is_none_or(|only| only == part);
    if runs(Part::Decoder) {
        decoder::report(&built("librocprof_trace_decoder.so")?, peer.as_deref())?;
    }
    if runs(Part::Model) {
        model::report(&built("wavelens")?, &capture)?;
    }
    if runs(Part::Commands) {
        commands::report(&built("wavelens")?, &capture)?;
    }
    Ok(())
}
