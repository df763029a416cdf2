//! `wavelens export`.

use std::path::{Path, PathBuf};

use wavelens_analysis::IssueKind;
use wavelens_export::{parquet, perfetto, rcv};
use wavelens_output::whole;

use crate::exit::{self, Exit};
use crate::input::ReadArgs;
use crate::{interrupt, output, progress};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Folders that rocprofv3 wrote (searched at any depth), archives, .att files or stats CSV
    /// files; or, for Perfetto, one .json file of the HIP tracer
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// What to write
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Format,

    /// The file, or the new or empty folder, to write. It appears whole or not at all
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,

    /// For parquet: put TEXT and a colon before the capture column, to tell machines or runs apart
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    /// A Perfetto trace, in one file
    Perfetto,
    /// A folder of tables: dispatches, listing, waves, instructions, occupancy and waits
    Parquet,
    /// A folder with the ui_output_* folders and stats files that rocprofv3 writes
    Rcv,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    if args.label.is_some() && args.to != Format::Parquet {
        return Err(exit::usage("--label needs --to parquet"));
    }
    if let Ok(output) = args.output.canonicalize()
        && args.paths.iter().any(|path| path.canonicalize().is_ok_and(|path| path == output))
    {
        return Err(exit::usage("the output would replace the input"));
    }
    interrupt::discard_outputs_on_signal()?;
    match (args.paths.iter().find(|path| is_hip_trace(path)), &args.paths[..], args.to) {
        (None, ..) => export_capture(args),
        (Some(trace), [_], Format::Perfetto) => export_hip_trace(trace, &args.output),
        _ => Err(exit::usage(
            "a .json file is read as a HIP trace, which is exported alone and only --to perfetto; \
             for a thread trace, name its folder",
        )),
    }
}

fn is_hip_trace(path: &Path) -> bool {
    !path.is_dir() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"))
}

fn export_hip_trace(trace: &Path, to: &Path) -> anyhow::Result<Exit> {
    let warnings = whole::write_file(to, |out| perfetto::write_hip_trace(out, trace))?;
    warnings.iter().for_each(|warning| exit::say(&format!("warning: {warning}")));
    Ok(Exit::Result)
}

fn export_capture(args: &Args) -> anyhow::Result<Exit> {
    let (capture, progress) = args.read.open(&args.paths)?;
    let (dispatches, to) = (capture.dispatches(), &args.output);
    progress::show(&capture, &progress, 1, || capture.profiles());
    exit::ensure_readable(&capture)?;
    let passes = if args.to == Format::Perfetto { 2 } else { 1 };
    progress::show(&capture, &progress, passes, || match args.to {
        Format::Perfetto => whole::write_file(to, |out| perfetto::write(out, dispatches)),
        Format::Parquet => whole::write_folder(to, |draft| {
            parquet::write(draft, dispatches, args.label.as_deref())
        }),
        Format::Rcv => whole::write_folder(to, |draft| rcv::write(draft, dispatches)),
    })?;

    let mut health = capture.health().clone();
    dispatches.iter().for_each(|dispatch| health.merge(dispatch.profile().health.clone()));
    let issues = health.issues().iter();
    output::issues_to_stderr(issues.filter(|issue| issue.kind != IssueKind::NoSourceLines));
    Ok(Exit::of(&capture, dispatches))
}
