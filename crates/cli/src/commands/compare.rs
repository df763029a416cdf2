//! `wavelens compare`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, bail};
use rayon::prelude::*;
use wavelens_analysis::compare::{Variant, ranked};
use wavelens_analysis::{Health, IssueKind};
use wavelens_output::Page;
use wavelens_output::compare::{self, Ranking};

use crate::ask::Part;
use crate::exit::{self, Exit};
use crate::input::{KernelFilter, ReadArgs};
use crate::output::{self, OutputArgs};
use crate::progress;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Captures of several builds, or one capture of an autotuner's run
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    options: ReadArgs,

    #[command(flatten)]
    filter: KernelFilter,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    Csv,
    Json,
}

/// How far the work is.
#[derive(Default)]
pub(crate) struct Watch {
    captures_done: AtomicU64,
    /// Whether to show the bytes read of each capture, which suits a single one.
    shows_bytes: bool,
}

/// What one capture gives.
type Found = (Vec<Variant>, Health);

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let watch = Watch { shows_bytes: args.paths.len() == 1, ..Watch::default() };
    let answer = || args.answer(&args.paths, &[], &watch);
    let ranking = match args.paths.len() {
        1 => answer(),
        captures => progress::show_count(captures, &watch.captures_done, answer),
    }?;
    let health = &ranking.health;
    output::issues_to_stderr(health.issues().iter().filter(|issue| !issue.kind.is_note()));
    if !ranking.variants.is_empty() {
        args.output.write(|out, look| match args.format {
            Format::Text => compare::write_text(&mut Page::new(out, look), &ranking),
            Format::Csv => compare::write_csv(out, &ranking),
            Format::Json => compare::write_json(out, &ranking),
        })?;
    }
    for (path, why) in &ranking.failures {
        exit::say(&format!("warning: {path} is left out: {why}"));
    }
    Ok(match ranking.variants.is_empty() {
        true => Exit::NoInstructions,
        false if health.lacks_a_file() || !ranking.failures.is_empty() => Exit::FileLost,
        false => Exit::Result,
    })
}

impl Args {
    /// A capture that gives nothing is listed as a failure. It is an error only if all are, and
    /// none is merely empty.
    pub(crate) fn answer(
        &self,
        paths: &[PathBuf],
        open: &[Part<'_>],
        watch: &Watch,
    ) -> Result<Ranking> {
        let of_path = |path: &PathBuf| {
            let found = self.read(path, watch);
            watch.captures_done.fetch_add(1, Relaxed);
            (path.display().to_string(), found)
        };
        let of_part = |part: &Part<'_>| {
            let place = part.dispatches.first().map(|first| first.location()).unwrap_or_default();
            (place.display().to_string(), self.variants(*part))
        };
        let all: Vec<_> =
            paths.par_iter().map(of_path).chain(open.par_iter().map(of_part)).collect();
        let mut ranking = Ranking::default();
        for (path, found) in all {
            match found {
                Ok((variants, own)) => {
                    let empty =
                        variants.is_empty().then(|| (path, "it holds no instructions".into()));
                    ranking.failures.extend(empty);
                    ranking.variants.extend(variants);
                    ranking.health.merge(own);
                }
                Err(error) => {
                    let why = format!("{error:#}");
                    let why = why.strip_prefix(&format!("{path}: ")).unwrap_or(&why).to_owned();
                    ranking.failures.push((path, why));
                }
            }
        }
        if let Some((path, why)) = ranking.failures.first()
            && ranking.variants.is_empty()
            && !ranking.health.has(IssueKind::Empty)
        {
            bail!("there is nothing to compare; {path}: {why}");
        }
        ranking.variants = ranked(ranking.variants);
        Ok(ranking)
    }

    fn read(&self, path: &Path, watch: &Watch) -> Result<Found> {
        let (capture, read) = self.options.open(&[path])?;
        let work = || {
            capture.profiles();
            exit::ensure_readable(&capture)?;
            self.variants((&capture).into())
        };
        if watch.shows_bytes { progress::show(&capture, &read, 2, work) } else { work() }
    }

    fn variants(&self, part: Part<'_>) -> Result<Found> {
        let (selected, mut health) = (self.filter.select(part.dispatches)?, part.health.clone());
        selected.iter().for_each(|(dispatch, _)| health.merge(dispatch.profile().health.clone()));
        Ok((Variant::among(&selected), health))
    }
}
