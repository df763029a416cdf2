//! The `wavelens` command as a function, so that other packages can carry it.

mod commands;
mod exit;
mod input;
mod interrupt;
mod library;
mod output;
mod progress;

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::Parser;

use commands::Command;
// For the Python module, which opens captures by the same rules.
#[doc(hidden)]
pub use {exit::ensure_readable, input::select_dispatches};

/// Shows where every cycle of an AMD GPU kernel went, from the thread traces of rocprofv3 --att.
#[derive(Debug, Parser)]
#[command(name = "wavelens", bin_name = "wavelens", version, after_help = exit::HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    threads: Option<NonZeroUsize>,
}

/// Runs a command line, whose first item is the program's name, and returns its exit code.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let outcome = Cli::try_parse_from(arguments).map_err(anyhow::Error::from).and_then(|cli| {
        let threads = cli.threads.map_or(0, NonZeroUsize::get);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| cli.command.run())
    });
    outcome.unwrap_or_else(exit::report).code()
}
