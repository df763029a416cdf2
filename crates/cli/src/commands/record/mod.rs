//! `wavelens record`.

mod gpu;
mod retry;
mod settings;
mod shell;
mod variants;

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};

use super::explain;
use super::install_decoder::DECODER;
use crate::child::Supervised;
use crate::exit::{Exit, say};
use crate::output;
use settings::Settings;

/// rocprofv3 looks for a file of this name.
const LIBRARY_NAME: &str = "librocprof-trace-decoder.so";
/// Without it, FlyDSL compiles kernels with no source lines.
const FLYDSL_LINES: &str = "FLYDSL_DEBUG_ENABLE_DEBUG_INFO";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    settings: Settings,

    /// A new folder for the capture [default: wavelens-capture-N]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Print the rocprofv3 command, and run nothing
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let folder = std::path::absolute(new_folder(args.output.as_deref())?)?;
    let (library, link) = (DECODER.find()?, folder.join("decoder").join(LIBRARY_NAME));
    let library_folder = link.parent().unwrap_or(&folder);
    let settings = args.settings.for_this_machine();
    let arguments = settings.rocprofv3_arguments(&folder, library_folder)?;
    let rocprofv3 = find_rocprofv3();
    let flydsl_lines = std::env::var_os(FLYDSL_LINES).unwrap_or("1".into());
    if args.dry_run {
        let lines = [
            shell::line(&["mkdir".into(), "-p".into(), library_folder.into()]),
            shell::line(&["ln".into(), "-s".into(), library.into(), link.clone().into()]),
            format!("export {FLYDSL_LINES}={}", shell::line(&[flydsl_lines])),
            shell::line(&[vec![rocprofv3], arguments].concat()),
        ];
        output::to_stdout(|out, _| writeln!(out, "{}", lines.join("\n")))?;
        return Ok(Exit::Result);
    }

    let linked = fs::create_dir_all(library_folder)
        .and_then(|()| std::os::unix::fs::symlink(library, &link));
    linked.with_context(|| format!("cannot write to {}", folder.display()))?;
    let status =
        run_to_its_end(Command::new(&rocprofv3).args(arguments).env(FLYDSL_LINES, flydsl_lines));
    _ = fs::remove_dir_all(library_folder);
    // This succeeds only where nothing was captured.
    _ = fs::remove_dir(&folder);
    let (status, was_told_to_stop) = match status {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            bail!(
                "rocprofv3 is neither on the PATH nor in $ROCM_PATH/bin; it comes with ROCm 7.0 and later"
            )
        }
        status => status.context("cannot run rocprofv3")?,
    };
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    // That is how a server ends, and no failure.
    let was_stopped = was_told_to_stop && code > Some(128) && has_trace(&folder);
    let failure = code.filter(|&code| code != 0 && !was_stopped);
    if failure.is_some() {
        say(&format!("warning: rocprofv3 ended with {status}"));
    }
    let exit = match has_trace(&folder) {
        true => explain_capture(&folder, &settings)?,
        false if failure.is_some() => Exit::Error,
        false => report_no_trace(&settings),
    };
    Ok(failure.map_or(exit, |code| Exit::Program(code as u8)))
}

/// rocprofv3 decodes and writes most of a capture as the program ends, also after Ctrl-C.
fn run_to_its_end(command: &mut Command) -> io::Result<(ExitStatus, bool)> {
    let (mut child, mut has_said) = (Supervised::start_apart(command)?, false);
    let status = child.wait(|was_told_to_stop| {
        if was_told_to_stop && !std::mem::replace(&mut has_said, true) {
            say("waiting for rocprofv3 to finish writing the capture");
        }
    })?;
    Ok((status, child.was_told_to_stop))
}

/// An old capture in the folder would be explained as if it were the new one.
fn new_folder(chosen: Option<&Path>) -> Result<PathBuf> {
    let Some(folder) = chosen else {
        let mut names = (1..).map(|number| PathBuf::from(format!("wavelens-capture-{number}")));
        return names.find(|name| !name.exists()).context("no folder name is free");
    };
    let is_empty = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
    ensure!(is_empty, "{} is not empty; name a new folder", folder.display());
    Ok(folder.into())
}

fn find_rocprofv3() -> OsString {
    let search = std::env::var_os("PATH").unwrap_or_default();
    let is_on_path =
        std::env::split_paths(&search).any(|folder| folder.join("rocprofv3").is_file());
    let in_rocm = Path::new(&std::env::var_os("ROCM_PATH").unwrap_or("/opt/rocm".into()))
        .join("bin/rocprofv3");
    if !is_on_path && in_rocm.is_file() { in_rocm.into() } else { "rocprofv3".into() }
}

fn has_trace(folder: &Path) -> bool {
    let mut paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.any(|path| path.extension().is_some_and(|end| end == "att") || has_trace(&path))
}

fn explain_capture(folder: &Path, settings: &Settings) -> Result<Exit> {
    say(&format!("the capture is in {}", folder.display()));
    let (capture, exit) = explain::of_folder(folder)?;
    variants::warnings(&capture).iter().for_each(|warning| say(warning));
    if let Some((reason, next)) = retry::after(&capture, settings) {
        say(&format!("{reason}. Try next:"));
        say(&shell::line(&next.command_line()));
    }
    Ok(exit)
}

fn report_no_trace(settings: &Settings) -> Exit {
    say(
        "nothing was traced: no kernel matched --kernel, or no variant of one was launched more often than --skip. List the launches with:",
    );
    say(&shell::line(&settings.listing_command_line()));
    Exit::NoInstructions
}
