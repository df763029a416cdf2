//! `wavelens info`.

use wavelens_output::{Page, info};

use crate::exit::Exit;
use crate::input::CaptureArgs;
use crate::output::OutputArgs;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    capture: CaptureArgs,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let capture = args.capture.profile()?;
    args.output.write(|out, look| match args.format {
        Format::Table => info::write_table(&mut Page::new(out, look), &capture),
        Format::Json => info::write_json(out, &capture),
    })?;
    Ok(Exit::of(&capture, capture.dispatches()))
}
