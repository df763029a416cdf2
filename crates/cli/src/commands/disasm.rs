//! `wavelens disasm`.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use anyhow::bail;
use wavelens_analysis::codeobj::{CodeObject, Container, Symbol};
use wavelens_output::{Page, disasm};

use crate::exit::{self, Exit};
use crate::input::KernelFilter;
use crate::output::OutputArgs;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A code object, an offload bundle, or a HIP program or library
    file: PathBuf,

    #[command(flatten)]
    filter: KernelFilter,

    /// Only the code for this GPU, such as gfx942
    #[arg(long, value_name = "NAME")]
    gpu: Option<String>,

    /// List the kernels and their resources, without their code
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    output: OutputArgs,
}

/// What became of a run.
#[derive(Default)]
struct Outcome {
    has_result: bool,
    passed_over: Vec<String>,
    failures: BTreeSet<String>,
    unknown_instructions: usize,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let container = Container::open(&args.file)?;
    let mut outcome = Outcome::default();
    let written = args.output.write(|out, look| {
        let mut page = Page::new(out, look);
        for object in container.code_objects(args.gpu.as_deref()) {
            match object {
                Ok(object) => write_object(&mut page, &object, args, &mut outcome)?,
                Err(error) => _ = outcome.failures.insert(error.to_string()),
            }
        }
        // An error keeps `--output` from appearing.
        if outcome.has_result { Ok(()) } else { Err(io::ErrorKind::NotFound.into()) }
    });
    match (outcome.has_result, written) {
        (false, Err(error)) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        (true, written) => written?,
        (false, _) => match (outcome.failures.first(), &args.gpu) {
            (Some(failure), _) => bail!("{failure}"),
            _ if !outcome.passed_over.is_empty() => {
                return Err(args.filter.no_match(outcome.passed_over.iter()));
            }
            (None, Some(gpu)) => bail!("{}: it holds no code for {gpu}", args.file.display()),
            (None, None) => bail!("{}: it holds no kernel or function", args.file.display()),
        },
    }
    if outcome.unknown_instructions > 0 {
        exit::say(&format!(
            "warning: the disassembler does not know {} of the instructions; point WAVELENS_LLVM at a newer libLLVM",
            outcome.unknown_instructions
        ));
    }
    outcome.failures.iter().for_each(|failure| exit::say(&format!("warning: {failure}")));
    Ok(if outcome.failures.is_empty() { Exit::Result } else { Exit::FileLost })
}

fn write_object(
    page: &mut Page<'_>,
    object: &CodeObject,
    args: &Args,
    outcome: &mut Outcome,
) -> io::Result<()> {
    let matches = args.filter.matcher();
    let (wanted, others): (Vec<_>, Vec<_>) = object
        .symbols()
        .iter()
        .partition(|symbol| matches(&symbol.name) || matches(&symbol.display_name()));
    if wanted.is_empty() {
        outcome.passed_over.extend(others.into_iter().map(Symbol::display_name));
        return Ok(());
    }
    if !args.list
        && let Err(error) = object.disassembler_library()
    {
        outcome.failures.insert(error.to_string());
        return Ok(());
    }
    page.heading(&format!("; {}, for {}", object.name(), object.gpu()))?;
    for symbol in wanted {
        page.line("")?;
        disasm::write_heading(page, object, symbol)?;
        outcome.has_result = true;
        if args.list {
            continue;
        }
        let mut failed = |error: wavelens_analysis::codeobj::Error| {
            _ = outcome.failures.insert(error.to_string())
        };
        let instructions = object.instructions(symbol).map_err(&mut failed).unwrap_or_default();
        let code: Vec<_> = (instructions.into_iter())
            .map(|instruction| {
                let source =
                    object.source_at(instruction.address).map_err(&mut failed).unwrap_or_default();
                (instruction, source)
            })
            .collect();
        outcome.unknown_instructions +=
            code.iter().filter(|(instruction, _)| !instruction.is_decoded).count();
        disasm::write_code(page, &code)?;
    }
    page.line("")
}
