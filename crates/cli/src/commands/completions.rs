//! `wavelens completions`.

use clap::CommandFactory;

use crate::exit::Exit;
use crate::{Cli, output};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "wavelens", &mut script);
    output::to_stdout(|out, _| out.write_all(&script))?;
    Ok(Exit::Result)
}
