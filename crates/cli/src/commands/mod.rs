//! One file for each command.

pub(crate) mod compare;
mod completions;
pub(crate) mod diff;
mod disasm;
pub(crate) mod explain;
mod export;
mod info;
mod install_decoder;
pub(crate) mod predict;
#[cfg(unix)]
mod record;
mod report;
pub(crate) mod stats;
mod tokens;
#[cfg(target_os = "linux")]
mod trace;
mod view;

use crate::exit::Exit;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Run a program under rocprofv3, and explain its kernels
    #[cfg(unix)]
    Record(record::Args),
    /// Show which instructions cost the cycles
    Stats(stats::Args),
    /// Say why a kernel is slow, and what to try
    Explain(explain::Args),
    /// Say what a kernel will take, from its assembly or code object, without running it
    Predict(predict::Args),
    /// Show what changed between two builds of a kernel
    Diff(diff::Args),
    /// Rank many builds, or the configurations of an autotuner, by elapsed time
    Compare(compare::Args),
    /// Write a page that shows a capture in a browser, as one file
    Report(report::Args),
    /// Serve that page on this machine, loading waves as they are needed
    View(view::Args),
    /// Show what a capture holds, and its health
    Info(info::Args),
    /// Write a capture for Perfetto, for SQL engines, or for ROCprof Compute Viewer
    Export(export::Args),
    /// List the kernels of a code object, with their resources, code and source lines
    Disasm(disasm::Args),
    /// Print the raw tokens of an .att file
    Tokens(tokens::Args),
    /// Run a program and record its HIP calls and ROCTx ranges
    #[cfg(target_os = "linux")]
    Trace(trace::Args),
    /// Install the drop-in librocprof-trace-decoder.so, for rocprofv3 and other clients
    InstallDecoder(install_decoder::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self {
            #[cfg(unix)]
            Command::Record(args) => record::run(&args),
            Command::Stats(args) => stats::run(&args),
            Command::Explain(args) => explain::run(&args),
            Command::Predict(args) => predict::run(&args),
            Command::Diff(args) => diff::run(&args),
            Command::Compare(args) => compare::run(&args),
            Command::Report(args) => report::run(&args),
            Command::View(args) => view::run(&args),
            Command::Info(args) => info::run(&args),
            Command::Export(args) => export::run(&args),
            Command::Disasm(args) => disasm::run(&args),
            Command::Tokens(args) => tokens::run(&args),
            #[cfg(target_os = "linux")]
            Command::Trace(args) => trace::run(&args),
            Command::InstallDecoder(args) => install_decoder::run(&args),
            Command::Completions(args) => completions::run(&args),
        }
    }
}
