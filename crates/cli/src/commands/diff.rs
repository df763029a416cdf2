//! `wavelens diff`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use wavelens_analysis::diff::{Comparison, Options, Selected, of_selected};
use wavelens_analysis::{Capture, Dispatch, KernelProfile, Progress};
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

    /// In A, only the dispatches with these ids, in place of --dispatch
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    dispatch_a: Vec<u64>,

    /// The same in B
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    dispatch_b: Vec<u64>,

    /// In A, only the kernels that match this, in place of --kernel; a whole name picks just that
    #[arg(long, value_name = "PATTERN")]
    kernel_a: Option<String>,

    /// The same in B
    #[arg(long, value_name = "PATTERN")]
    kernel_b: Option<String>,

    /// What the verdict compares
    #[arg(long, value_enum, default_value_t = Basis::Elapsed)]
    basis: Basis,

    /// Exit with 5 if a kernel got slower by more than this, and by more than the noise
    #[arg(long, value_name = "PERCENT", value_parser = share_of_percent)]
    pub(crate) fail_above: Option<f64>,

    /// Rows in each table of the text, or 0 for all
    #[arg(long, value_name = "N", default_value_t = 8)]
    top: usize,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Basis {
    /// The time from the first wave's start to the last one's end
    Elapsed,
    /// The life of a wave
    Wave,
}

fn share_of_percent(text: &str) -> Result<f64, String> {
    let percent = text.trim().trim_end_matches('%').trim_end().parse::<f64>().ok();
    let percent = percent.filter(|percent| percent.is_finite() && *percent >= 0.0);
    percent
        .map(|percent| percent / 100.0)
        .ok_or_else(|| "expected a percentage such as 5 or 2.5".into())
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let paths = [&args.before, &args.after].map(|path| path.display().to_string());
    let open = |side: usize| args.open(side).with_context(|| paths[side].clone());
    let captures = [open(0)?, open(1)?];
    let pick =
        |side: usize| args.pick(side, &captures[side].0).with_context(|| paths[side].clone());
    let ((a, a_exit), (b, b_exit)) = (pick(0)?, pick(1)?);
    if [a_exit, b_exit].contains(&Exit::NoInstructions) {
        return Ok(Exit::NoInstructions);
    }
    let comparison = progress::show_all(&captures, || args.answer(&a, &b))?;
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
    fn open(&self, side: usize) -> anyhow::Result<(Capture, Progress)> {
        let (path, ids) = [(&self.before, &self.dispatch_a), (&self.after, &self.dispatch_b)][side];
        let (capture, read) = self.options.or_dispatches(ids).open(&[path])?;
        progress::show(&capture, &read, 1, || capture.profiles());
        exit::ensure_readable(&capture)?;
        Ok((capture, read))
    }

    /// The selected kernels of one side. What is wrong with it goes to standard error.
    fn pick<'a>(
        &self,
        side: usize,
        capture: &'a Capture,
    ) -> anyhow::Result<(Vec<Selected<'a>>, Exit)> {
        let selected = self.select(side, capture.dispatches())?;
        let mut health = capture.health().clone();
        selected.iter().for_each(|(dispatch, _)| health.merge(dispatch.profile().health.clone()));
        output::issues_to_stderr(health.issues().iter().filter(|issue| !issue.kind.is_note()));
        let exit = Exit::of(capture, selected.iter().map(|(dispatch, _)| *dispatch));
        Ok((selected, exit))
    }

    pub(crate) fn select<'a>(
        &self,
        side: usize,
        dispatches: &'a [Dispatch],
    ) -> anyhow::Result<Vec<Selected<'a>>> {
        let Some(pattern) = [&self.kernel_a, &self.kernel_b][side] else {
            return self.filter.select(dispatches);
        };
        let mut selected = KernelFilter::new(pattern).select(dispatches)?;
        // `gemm` must not bring in the `gemm_v2` that it is to be compared with.
        let is_named = |kernel: &&KernelProfile| {
            kernel.name.strip_prefix(pattern).is_some_and(|it| it.is_empty() || it.starts_with('('))
        };
        if selected.iter().flat_map(|(_, kernels)| kernels).any(is_named) {
            selected.iter_mut().for_each(|(_, kernels)| kernels.retain(is_named));
            selected.retain(|(_, kernels)| !kernels.is_empty());
        }
        Ok(selected)
    }

    pub(crate) fn answer(
        &self,
        a: &[Selected<'_>],
        b: &[Selected<'_>],
    ) -> anyhow::Result<Comparison> {
        for (side, selected) in [("A", a), ("B", b)] {
            let has_kernels = selected.iter().any(|(_, kernels)| !kernels.is_empty());
            ensure!(has_kernels, "{side} holds no instructions");
        }
        let mut options = Options::default();
        options.by_waves = self.basis == Basis::Wave;
        let comparison = of_selected(a, b, options);
        ensure!(
            !comparison.kernels.is_empty(),
            "the captures have no kernel of the same name; pick one of each with --kernel-a and \
             --kernel-b"
        );
        Ok(comparison)
    }
}
