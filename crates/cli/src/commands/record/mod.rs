//! `wavelens record`.

mod gpu;
mod retry;
mod settings;

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};

use super::explain;
use super::install_decoder::DECODER;
use crate::exit::{Exit, say};
use crate::output;
use settings::Settings;

/// rocprofv3 looks for a file of this name.
const LIBRARY_NAME: &str = "librocprof-trace-decoder.so";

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
    if args.dry_run {
        let lines = [
            shell_line(&["mkdir".into(), "-p".into(), library_folder.into()]),
            shell_line(&["ln".into(), "-s".into(), library.into(), link.clone().into()]),
            shell_line(&[vec![rocprofv3], arguments].concat()),
        ];
        output::to_stdout(|out, _| writeln!(out, "{}", lines.join("\n")))?;
        return Ok(Exit::Result);
    }

    let linked = fs::create_dir_all(library_folder)
        .and_then(|()| std::os::unix::fs::symlink(library, &link));
    linked.with_context(|| format!("cannot write to {}", folder.display()))?;
    let status = Command::new(&rocprofv3).args(arguments).status();
    _ = fs::remove_dir_all(library_folder);
    // This succeeds only where nothing was captured.
    _ = fs::remove_dir(&folder);
    let status = match status {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            bail!(
                "rocprofv3 is neither on the PATH nor in $ROCM_PATH/bin; it comes with ROCm 7.0 and later"
            )
        }
        status => status.context("cannot run rocprofv3")?,
    };
    if !status.success() {
        say(&format!("warning: rocprofv3 ended with {status}"));
    }
    let failure =
        status.code().or(status.signal().map(|signal| 128 + signal)).filter(|&code| code != 0);
    let exit = match has_trace(&folder) {
        true => explain_capture(&folder, &settings)?,
        false if failure.is_some() => Exit::Error,
        false => report_no_trace(&settings),
    };
    Ok(failure.map_or(exit, |code| Exit::Program(code as u8)))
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
    if let Some((reason, next)) = retry::after(&capture, settings) {
        say(&format!("{reason}. Try next:"));
        say(&shell_line(&next.command_line()));
    }
    Ok(exit)
}

fn report_no_trace(settings: &Settings) -> Exit {
    say(
        "nothing was traced: no kernel matched --kernel, or none was launched more often than --skip. List the launches with:",
    );
    say(&shell_line(&settings.listing_command_line()));
    Exit::NoInstructions
}

/// The words as a shell would have to be given them.
fn shell_line(words: &[OsString]) -> String {
    let words = words.iter().map(|word| word.as_bytes());
    let line = shlex::bytes::Quoter::new().allow_nul(true).join(words).unwrap_or_default();
    String::from_utf8_lossy(&line).into_owned()
}
