//! `wavelens diff`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rayon::prelude::*;
use wavelens_analysis::diff::{Run, compare};
use wavelens_analysis::{Dispatch, KernelProfile};
use wavelens_output::text::{percent, short_name};
use wavelens_output::{Page, diff};

use crate::exit::{self, Exit};
use crate::input::{KernelFilter, ReadArgs};
use crate::output::{self, OutputArgs, TextOrJson};
use crate::progress;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The capture of the build before
    #[arg(value_name = "A")]
    before: PathBuf,

    /// The capture of the build after
    #[arg(value_name = "B")]
    after: PathBuf,

    #[command(flatten)]
    options: ReadArgs,

    #[command(flatten)]
    filter: KernelFilter,

    /// Exit with 5 if a kernel got slower by more than this, and by more than the noise
    #[arg(long, value_name = "PERCENT", value_parser = share_of_percent)]
    fail_above: Option<f64>,

    /// Rows in each table of the text, or 0 for all
    #[arg(long, value_name = "N", default_value_t = 8)]
    top: usize,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,

    #[command(flatten)]
    output: OutputArgs,
}

fn share_of_percent(text: &str) -> Result<f64, String> {
    let percent = text.trim().trim_end_matches('%').trim_end().parse::<f64>().ok();
    let percent = percent.filter(|percent| percent.is_finite() && *percent >= 0.0);
    percent
        .map(|percent| percent / 100.0)
        .ok_or_else(|| "expected a percentage such as 5 or 2.5".into())
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let side = |path: &PathBuf| args.read(path).with_context(|| path.display().to_string());
    let ((a, a_exit), (b, b_exit)) = (side(&args.before)?, side(&args.after)?);
    if [a_exit, b_exit].contains(&Exit::NoInstructions) {
        return Ok(Exit::NoInstructions);
    }
    let comparison = compare(&a, &b);
    ensure!(
        !comparison.kernels.is_empty(),
        "the captures have no kernel of the same name; pick one of each with --kernel 'OLD|NEW'"
    );
    args.output
        .write(|out, look| match args.format {
            TextOrJson::Json => diff::write_json(out, &comparison, args.fail_above),
            TextOrJson::Text => {
                let rows = if args.top == 0 { usize::MAX } else { args.top };
                diff::write_text(&mut Page::new(out, look), &comparison, rows)
            }
        })
        // A reader that has seen enough must not make the gate pass.
        .or_else(|error| {
            if error.kind() == std::io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
        })?;

    let mut exit = if a_exit == Exit::Result { b_exit } else { a_exit };
    for kernel in &comparison.kernels {
        if let Some(limit) =
            args.fail_above.filter(|limit| kernel.verdict.is_slower_by_more_than(*limit))
        {
            let (name, verdict) = (short_name(&kernel.b.name, 60), diff::verdict(&kernel.verdict));
            exit::say(&format!(
                "{name} is {verdict}, which is above the limit of {}",
                percent(limit)
            ));
            exit = Exit::Slower;
        }
    }
    Ok(exit)
}

impl Args {
    /// The selected kernels of one side. What is wrong with it goes to standard error.
    fn read(&self, path: &Path) -> anyhow::Result<(Vec<Run>, Exit)> {
        let (capture, read) = self.options.open(&[path])?;
        progress::show(&capture, &read, 1, || capture.profiles());
        exit::ensure_readable(&capture)?;
        let selected = self.filter.select(&capture)?;
        let mut health = capture.health().clone();
        selected.iter().for_each(|(dispatch, _)| health.merge(dispatch.profile().health.clone()));
        output::issues_to_stderr(health.issues().iter().filter(|issue| !issue.kind.is_note()));
        let runs = progress::show(&capture, &read, 1, || {
            selected.par_iter().flat_map_iter(wanted_runs).collect()
        });
        Ok((runs, Exit::of(&capture, selected.iter().map(|(dispatch, _)| *dispatch))))
    }
}

fn wanted_runs((dispatch, wanted): &(&Dispatch, Vec<&KernelProfile>)) -> Vec<Run> {
    let mut runs = Run::of(dispatch);
    runs.retain(|run| wanted.iter().any(|kernel| kernel.name == run.kernel.name));
    runs
}
