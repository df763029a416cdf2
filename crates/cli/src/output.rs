//! Where a command's result goes, and how it looks there.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use wavelens_analysis::Issue;
use wavelens_output::{Look, Page, whole};

use crate::interrupt;

/// Without a terminal, lines may be long enough for whole instructions and source places.
const WIDTH_OFF_TERMINAL: usize = 180;
const NARROWEST: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum TextOrJson {
    #[value(alias = "table")]
    Text,
    Json,
}

#[derive(Debug, clap::Args)]
pub(crate) struct OutputArgs {
    /// Write to FILE, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArgs {
    pub(crate) fn write(
        &self,
        write: impl FnOnce(&mut dyn Write, Look) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(path) = &self.output else { return to_stdout(write) };
        interrupt::discard_outputs_on_signal()?;
        whole::write_file(path, |out| write(out, Look { width: WIDTH_OFF_TERMINAL, colour: false }))
    }
}

pub(crate) fn to_stdout<T>(
    write: impl FnOnce(&mut dyn Write, Look) -> io::Result<T>,
) -> io::Result<T> {
    let mut out = BufWriter::new(io::stdout().lock());
    let value = write(&mut out, look(io::stdout()))?;
    out.flush().map(|()| value)
}

/// For formats that have no place for issues.
pub(crate) fn issues_to_stderr<'a>(issues: impl IntoIterator<Item = &'a Issue>) {
    let mut out = io::stderr();
    let mut page = Page::new(&mut out, look(io::stderr()));
    issues.into_iter().for_each(|issue| _ = page.issue(issue));
}

fn look(stream: impl anstream::stream::RawStream + std::os::fd::AsFd) -> Look {
    let columns = terminal_size::terminal_size_of(&stream).map(|(width, _)| usize::from(width.0));
    let width = columns.unwrap_or(WIDTH_OFF_TERMINAL).max(NARROWEST);
    Look { width, colour: AutoStream::choice(&stream) != ColorChoice::Never }
}
