//! `wavelens tokens`.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use wavelens_analysis::TraceBytes;
use wavelens_analysis::decode::tokens;

use crate::exit::Exit;
use crate::output::OutputArgs;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// One .att file
    file: PathBuf,

    #[command(flatten)]
    output: OutputArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let name = || args.file.display().to_string();
    ensure!(args.file.metadata().with_context(name)?.is_file(), "{}: give one .att file", name());
    let trace = TraceBytes::open(&args.file).with_context(name)?;
    let tokens = tokens::read(&trace).with_context(name)?;
    args.output.write(|out, _| {
        writeln!(out, "{:>10} {:>4} {:>12}  token", "bit offset", "bits", "cycle")?;
        for token in tokens {
            let (offset, bits, name) =
                (token.bit_offset(), token.bit_length(), token.kind().name());
            write!(out, "{offset:>10} {bits:>4} {:>12}  {name}", token.time())?;
            for (field, value) in token.fields() {
                match value {
                    ..0x1_0000 => write!(out, " {}={value}", field.name())?,
                    _ => write!(out, " {}={value:#x}", field.name())?,
                }
            }
            writeln!(out)?;
        }
        let named =
            |cause| io::Error::new(io::ErrorKind::InvalidData, format!("{}: {cause}", name()));
        trace.check_whole().map_err(named)
    })?;
    Ok(Exit::Result)
}
