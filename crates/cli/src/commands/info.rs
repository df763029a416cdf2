//! `wavelens info`.

use wavelens_output::{Page, info};

use crate::exit::Exit;
use crate::input::CaptureArgs;
use crate::output::{OutputArgs, TextOrJson};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    capture: CaptureArgs,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,

    #[command(flatten)]
    output: OutputArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let capture = args.capture.profile()?;
    args.output.write(|out, look| match args.format {
        TextOrJson::Text => info::write_table(&mut Page::new(out, look), &capture),
        TextOrJson::Json => info::write_json(out, &capture),
    })?;
    Ok(Exit::of(&capture, capture.dispatches()))
}
