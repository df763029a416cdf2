//! The `wavelens` command as a function, so that other packages can carry it.

#[doc(hidden)]
pub mod ask;
#[cfg(unix)]
mod child;
mod commands;
mod exit;
mod input;
mod interrupt;
mod library;
mod output;
mod overwrite;
mod progress;

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::{CommandFactory, FromArgMatches, Parser};

use commands::Command;
// For the Python module, which opens captures by the same rules.
#[doc(hidden)]
pub use exit::ensure_readable;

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
    let outcome = Cli::command()
        .try_get_matches_from(arguments)
        .map_err(anyhow::Error::from)
        .and_then(|matches| {
            matches
                .subcommand()
                .into_iter()
                .try_for_each(|(_, matches)| overwrite::refuse(matches))?;
            let cli = Cli::from_arg_matches(&matches)?;
            let threads = cli.threads.map_or(0, NonZeroUsize::get);
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()?
                .install(|| cli.command.run())
        });
    outcome.unwrap_or_else(exit::report).code()
}
