//! The answers of the commands for captures that are already open, as JSON, for the Python module.
//!
//! Options are spelled as on the command line and go through the same parser, so the two cannot
//! drift apart. Nothing is printed.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use wavelens_analysis::{Capture, Dispatch, Health};
use wavelens_output::explain;

use crate::commands;
pub use crate::commands::predict::Input;

/// Some dispatches of an open capture.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// The dispatches.
    pub dispatches: &'a [Dispatch],
    /// The health of their capture.
    pub health: &'a Health,
}

impl<'a> From<&'a Capture> for Part<'a> {
    fn from(capture: &'a Capture) -> Part<'a> {
        Part { dispatches: capture.dispatches(), health: capture.health() }
    }
}

/// Parses `options` after so many stand-ins for paths, which are never opened.
fn parse<A: clap::Args>(paths: usize, options: &[String]) -> Result<A> {
    let command = A::augment_args(clap::Command::new("wavelens")).no_binary_name(true);
    let options = options.iter().map(String::as_str).chain(["--format=json"]);
    let matches = command.try_get_matches_from(std::iter::repeat_n(".", paths).chain(options));
    Ok(A::from_arg_matches(&matches.map_err(without_usage)?)?)
}

fn without_usage(error: clap::Error) -> anyhow::Error {
    let text = error.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    anyhow!(cause.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    write(&mut out)?;
    Ok(out)
}

/// What `wavelens stats` prints.
pub fn stats(part: Part<'_>, options: &[String]) -> Result<Vec<u8>> {
    let args: commands::stats::Args = parse(1, options)?;
    args.check()?;
    let (stats, _) = args.answer(args.filter.select(part.dispatches)?, part.health)?;
    written(|out| wavelens_output::stats::write_json(out, &stats))
}

/// What `wavelens explain` prints.
pub fn explain(part: Part<'_>, options: &[String]) -> Result<Vec<u8>> {
    let args: commands::explain::Args = parse(1, options)?;
    let explained = args.answer(&args.filter.select(part.dispatches)?, part.health)?;
    let write = if args.brief { explain::write_brief } else { explain::write_json };
    written(|out| write(out, &explained))
}

/// What `wavelens predict` prints.
pub fn predict(input: Input<'_>, like: Option<Part<'_>>, options: &[String]) -> Result<Vec<u8>> {
    let predicted = parse::<commands::predict::Args>(1, options)?.answer(input, like)?;
    written(|out| wavelens_output::predict::write_json(out, &predicted))
}

/// What `wavelens diff` prints.
pub fn diff([a, b]: [Part<'_>; 2], options: &[String]) -> Result<Vec<u8>> {
    let args: commands::diff::Args = parse(2, options)?;
    let comparison = args.answer(&args.select(0, a.dispatches)?, &args.select(1, b.dispatches)?)?;
    written(|out| wavelens_output::diff::write_json(out, &comparison, args.fail_above))
}

/// What `wavelens compare` prints for `paths`, with the variants of `parts` among its own.
pub fn compare(paths: &[PathBuf], parts: &[Part<'_>], options: &[String]) -> Result<Vec<u8>> {
    let args: commands::compare::Args = parse(1, options)?;
    let ranking = args.answer(paths, parts, &Default::default())?;
    written(|out| wavelens_output::compare::write_json(out, &ranking))
}
