//! Keeps `-o` from replacing an input. It goes by the arguments' types, so it holds for every command.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use wavelens_analysis::{Capture, ExtraCode};
use wavelens_output::text::printable;

use crate::exit;

const OUTPUT: &str = "output";

pub(crate) fn refuse(arguments: &ArgMatches) -> anyhow::Result<()> {
    let output = arguments.try_get_one::<PathBuf>(OUTPUT).ok().flatten();
    let Some(output) = output.filter(|output| output.is_file()) else { return Ok(()) };
    let mut inputs: Vec<&Path> = Vec::new();
    for id in arguments.ids().map(|id| id.as_str()).filter(|id| *id != OUTPUT) {
        inputs.extend(values::<PathBuf>(arguments, id).map(PathBuf::as_path));
        inputs.extend(values::<ExtraCode>(arguments, id).map(|code| code.path.as_path()));
    }
    if Capture::would_lose(&inputs, output) {
        let output = output.to_string_lossy();
        return Err(exit::usage(&format!(
            "the output would replace the input {}",
            printable(&output)
        )));
    }
    Ok(())
}

fn values<'a, T: Clone + Send + Sync + 'static>(
    arguments: &'a ArgMatches,
    id: &str,
) -> impl Iterator<Item = &'a T> {
    arguments.try_get_many::<T>(id).ok().flatten().into_iter().flatten()
}
