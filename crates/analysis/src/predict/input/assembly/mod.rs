//! Assembly as compilers, disassemblers and people write it.
//!
//! `lines` takes the comments out, `statements` sorts the rest into functions, and `layout` gives
//! them addresses.

mod directives;
mod layout;
mod lines;
mod metadata;
mod statements;
mod symbols;

use rustc_hash::FxHashMap;
use wavelens_machine::{Flaw, Parser, Target};

use super::link::{Function, Goal};
use super::{Failure, Selection};
use crate::predict::Options;
use layout::Layout;
use lines::Line;

/// A line, and what is wrong with it.
pub(super) type Fault = (usize, String);

const NO_GPU: &str = "it does not name its GPU: add --gpu, such as --gpu gfx942";
const HOST_FILE: &str = "Of the files of --save-temps, the one for the GPU has amdgcn in its name";

#[derive(Debug)]
enum Item<'a> {
    Label(&'a str),
    Instruction {
        text: String,
        /// Its address and its length, where a disassembler states them.
        found_at: Option<u64>,
        bytes: Option<u32>,
    },
    /// Numbers among the instructions.
    Encoded {
        text: String,
        bytes: u32,
    },
    Padding(u64),
    Align {
        bytes: u64,
        most_bytes: u64,
    },
}

pub(super) fn read(
    text: &str,
    options: &Options,
    selection: &mut Selection<'_>,
) -> Result<(), Failure> {
    let lines = lines::of(text)?;
    let mut parts = lines::parts(&lines);
    if let Some(gpu) = options.gpu_among(parts.iter().filter_map(|(triple, _)| gpu_of(triple))) {
        parts.retain(|(triple, _)| gpu_of(triple) == Some(&gpu));
    }
    parts.into_iter().try_for_each(|(_, lines)| read_part(lines, options, selection))
}

fn gpu_of(triple: &str) -> Option<&str> {
    triple[triple.find("gfx")?..].split([':', '+', ' ', '\'']).next()
}

fn read_part(
    lines: &[Line<'_>],
    options: &Options,
    selection: &mut Selection<'_>,
) -> Result<(), Failure> {
    let (directives, written) = statements::of(lines)?;
    let instructions = || written.iter().flat_map(|function| function.instructions());
    let (stated, like) = (directives.gpu.as_deref(), options.like.as_ref().map(|like| like.gpu()));
    let gpu = options.gpu.as_deref().or(stated).or(like);
    let choice = Target::choose(gpu, None, instructions().map(|(_, text)| text));
    if let Some((line, text)) = instructions().next().filter(|_| stated.is_none())
        && Parser::new(choice.target).flaw(text) == Some(Flaw::Opcode)
    {
        let cause = layout::describe(text, Flaw::Opcode, choice.target);
        let is_host = lines.iter().any(|line| line.code.contains(".cfi_startproc"));
        return Err((line, if is_host { format!("{cause}. {HOST_FILE}") } else { cause }).into());
    }
    let mut said = Vec::from_iter(choice.assumption.is_some().then(|| choice.to_string()));
    let name = choice.target.name;
    said.extend(match stated.and_then(Target::named) {
        Some(other) if other != choice.target => {
            Some(format!("The code is for {}, and is run as if for {name}.", other.name))
        }
        _ => (stated.is_none() && options.gpu.is_none())
            .then(|| format!("The GPU is {name}, as in the earlier capture.")),
    });

    let mut layout = Layout::new(choice.target);
    let functions = written.into_iter().map(|written| (written.name, layout.function(written)));
    let functions: Vec<_> = functions.filter(|(_, function)| !function.rows.is_empty()).collect();
    if functions.is_empty() {
        return Err("it holds no instructions".into());
    }
    if gpu.is_none() {
        return Err(NO_GPU.into());
    }
    let goals = functions.iter().flat_map(|(name, function)| {
        [Goal::Name((*name).into()), Goal::Address(function.address())].map(|goal| (goal, function))
    });
    let callees: FxHashMap<_, _> = goals.collect();
    let mut declared = directives.declarations.finish();
    let ends =
        |function: &Function| function.rows.iter().any(|row| row.text.starts_with("s_endpgm"));
    let has_declared = functions.iter().any(|(name, _)| declared.contains_key(*name));
    let has_ends = functions.iter().any(|(_, function)| ends(function));
    for (name, function) in &functions {
        let declared = declared.remove(*name);
        let is_kernel = if has_declared { declared.is_some() } else { !has_ends || ends(function) };
        if let Some(name) = is_kernel.then(|| selection.wanted_name(name)).flatten() {
            let callee = |goal: &Goal| Ok(callees.get(goal).map(|callee| (*callee).clone()));
            let linked = function.clone().link(choice.target, callee)?;
            selection.add(name, linked, declared.unwrap_or_default(), said.clone())?;
        }
    }
    Ok(())
}
