//! `wavelens report`, and the arguments that it shares with `wavelens view`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use wavelens_analysis::Capture;
use wavelens_output::report::{self, DEFAULT_MAX_INSTRUCTIONS, Options};
use wavelens_output::text::counted;
use wavelens_output::whole;

use crate::exit::{self, Exit};
use crate::input::CaptureArgs;
use crate::{interrupt, output, progress};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    viewed: Viewed,

    /// The page to write, which appears whole or not at all
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,

    /// Beyond about this many instructions, keep further waves only coarsely
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_INSTRUCTIONS)]
    max_instructions: u64,
}

/// What the page shows.
#[derive(Debug, clap::Args)]
pub(super) struct Viewed {
    #[command(flatten)]
    capture: CaptureArgs,

    /// Also show what changed since this capture
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,

    /// Where to look for source files of which the capture has no snapshot
    #[arg(long, value_name = "FOLDER")]
    source_root: Option<PathBuf>,
}

impl Viewed {
    /// The capture and its baseline, profiled. What is wrong with them goes to standard error.
    pub(super) fn open(&self) -> Result<(Capture, Option<Capture>)> {
        if let Some(root) = &self.source_root {
            ensure!(root.is_dir(), "--source-root: {} is not a folder", root.display());
        }
        let baseline = |path: &PathBuf| {
            let (baseline, progress) = self.capture.options.open(&[path])?;
            progress::show(&baseline, &progress, 1, || baseline.profiles());
            exit::ensure_readable(&baseline).map(|()| baseline)
        };
        let baseline = self.baseline.as_ref().map(baseline).transpose()?;
        let capture = self.capture.profile()?;
        exit::ensure_readable(&capture)?;
        output::issues_to_stderr(&report::warnings(baseline.iter().chain([&capture])));
        Ok((capture, baseline))
    }

    pub(super) fn options<'a>(&self, baseline: Option<&'a Capture>) -> Options<'a> {
        let mut options = Options::default();
        (options.baseline, options.source_root) = (baseline, self.source_root.clone());
        options
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (capture, baseline) = args.viewed.open()?;
    let mut options = args.viewed.options(baseline.as_ref());
    options.max_instructions = args.max_instructions;
    interrupt::discard_outputs_on_signal()?;
    let written = whole::write_file(&args.output, |out| report::write(out, &capture, &options))?;
    exit::say(&format!("wrote {}", args.output.display()));
    if written.waves_left_out > 0 {
        exit::say(&format!(
            "note: it shows {} only coarsely; raise --max-instructions, or use wavelens view",
            counted(written.waves_left_out, "wave")
        ));
    }
    if written.waves_summarised > 0 {
        exit::say(&format!(
            "note: it shows {} only in groups, since a dispatch has too many to list",
            counted(written.waves_summarised, "wave")
        ));
    }
    Ok(Exit::of(&capture, capture.dispatches()))
}
