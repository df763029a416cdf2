//! `wavelens trace`.

mod program;
mod save;

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, ensure};

use crate::exit::{Exit, say};
use crate::interrupt;
use program::Program;

#[derive(Debug, clap::Args)]
#[command(after_help = "The exit code is the program's, or 128 plus the signal that ended it.")]
pub(crate) struct Args {
    /// Seconds from the launch until recording starts
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "0")]
    delay: Duration,

    /// Seconds to record; the program then runs on [default: until it ends]
    #[arg(long, value_name = "S", value_parser = seconds)]
    duration: Option<Duration>,

    /// The JSON file to write [default: $WAVELENS_TRACE_OUTPUT, or wavelens-trace-PID.json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Run nothing, and make the trace from what a crash left: .wlbuf files or a .buffers folder
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["delay", "duration", "program"])]
    recover: Vec<PathBuf>,

    /// The program and its arguments
    #[arg(trailing_var_arg = true, required_unless_present = "recover")]
    program: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).trim().parse().ok();
    let seconds = number.and_then(|number| Duration::try_from_secs_f64(number).ok());
    seconds.ok_or("expected seconds, such as 2 or 0.5")
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    match args.recover.first() {
        Some(first) => recover(args, first),
        None => launch(args),
    }
}

fn recover(args: &Args, first: &Path) -> anyhow::Result<Exit> {
    let mut beside = first.with_extension("");
    if beside.extension().is_none_or(|extension| extension != "json") {
        beside.add_extension("json");
    }
    let output = args.output.clone().unwrap_or(beside);
    let buffers = save::buffer_files(&args.recover)?;
    ensure!(!buffers.is_empty(), "{} holds no buffer files", first.display());
    let is_input = |input: &PathBuf| input.canonicalize().ok() == output.canonicalize().ok();
    ensure!(!output.exists() || !buffers.iter().any(is_input), "{} is an input", output.display());
    interrupt::discard_outputs_on_signal()?;
    let outcome = save::trace(&buffers, &output)?;
    Ok(if outcome.is_whole { Exit::Result } else { Exit::FileLost })
}

fn launch(args: &Args) -> anyhow::Result<Exit> {
    let from_environment = env::var_os("WAVELENS_TRACE_OUTPUT").filter(|path| !path.is_empty());
    let chosen = args.output.clone().or(from_environment.map(PathBuf::from));
    let folder = create_buffer_folder(chosen.as_deref())?;
    let mut program = Program::start(&args.program, &folder, args.delay, args.duration)
        .inspect_err(|_| _ = fs::remove_dir(&folder))?;
    let output = chosen.unwrap_or_else(|| format!("wavelens-trace-{}.json", program.id()).into());
    let save = || save::trace(&save::buffer_files(std::slice::from_ref(&folder))?, &output);

    // A server may never end, so its trace is also written when the recording does.
    let code =
        program.wait(|| _ = save().inspect_err(|error| say(&format!("error: {error:#}"))))?;
    let kept = format!("the events stay in {}, for `wavelens trace --recover`", folder.display());
    let outcome = save().inspect_err(|_| say(&kept))?;
    if outcome.is_live {
        say(&format!("a traced process is still running: {kept}"));
    } else if outcome.is_whole {
        _ = fs::remove_dir_all(&folder);
    } else {
        say(&kept);
    }
    Ok(if code == 0 && !outcome.is_whole { Exit::FileLost } else { Exit::Program(code) })
}

/// Beside the trace, so that a path that cannot be written fails before the program runs.
fn create_buffer_folder(output: Option<&Path>) -> anyhow::Result<PathBuf> {
    let output = output.unwrap_or("wavelens-trace.json".as_ref());
    let failure = || format!("cannot write {}", output.display());
    let names_folder = output.as_os_str().as_encoded_bytes().ends_with(b"/");
    let is_special = output.exists() && !output.is_file();
    ensure!(!names_folder && !is_special, "{}: not a regular file", failure());
    let absolute = path::absolute(output).with_context(failure)?;
    let parent = absolute.parent().with_context(failure)?;
    fs::create_dir_all(parent).with_context(failure)?;
    let mut builder = tempfile::Builder::new();
    let folder = builder.prefix("wavelens-trace-").suffix(".buffers").tempdir_in(parent);
    Ok(folder.with_context(failure)?.keep())
}
