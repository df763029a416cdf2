//! The kernels of a code object, a bundle or a program.

use std::path::Path;

use wavelens_codeobj::{CodeObject, Container, Symbol};
use wavelens_decode::Pc;
use wavelens_machine::Target;

use super::link::{Function, Goal};
use super::{Declared, Failure, Selection};
use crate::predict::Options;
use crate::{Resources, Row, Source};

pub(super) fn read(
    path: &Path,
    options: &Options,
    selection: &mut Selection<'_>,
) -> Result<(), Failure> {
    let container = Container::open(path)?;
    let gpus = || container.code_objects(None).flatten().map(|object| object.gpu().to_owned());
    let gpu = options.gpu.clone().or_else(|| options.gpu_among(gpus()));
    let mut objects = container.code_objects(gpu.as_deref()).peekable();
    if let Some(gpu) = gpu.as_ref().filter(|_| objects.peek().is_none()) {
        let mut all: Vec<_> = gpus().collect();
        all.sort_unstable();
        all.dedup();
        let others =
            if all.is_empty() { String::new() } else { format!(", only for {}", all.join(", ")) };
        return Err(format!("it holds no code for {gpu}{others}").into());
    }
    objects.try_for_each(|object| read_object(&object?, selection))
}

fn read_object(object: &CodeObject, selection: &mut Selection<'_>) -> Result<(), Failure> {
    let callee = |goal: &Goal| match goal {
        Goal::Address(address) => {
            let symbol = object.symbol_at(*address).filter(|symbol| symbol.address == *address);
            symbol.map_or(Ok(None), |symbol| function(object, symbol))
        }
        Goal::Name(_) => Ok(None),
    };
    for symbol in object.symbols().iter().filter(|symbol| symbol.is_kernel()) {
        let Some(name) = selection.wanted_name(&symbol.name) else { continue };
        let Some(kernel) = function(object, symbol)? else { continue };
        let texts = kernel.rows.iter().map(|row| &*row.text);
        let choice = Target::choose(Some(object.gpu()), None, texts);
        let mut resources = Resources::of_kernel(object, symbol).unwrap_or_default();
        resources.lds_is_least = true;
        let metadata = object.metadata(symbol).ok().flatten();
        let largest_workgroup = metadata.and_then(|note| note.max_workgroup_size);
        let said = Vec::from_iter(choice.assumption.is_some().then(|| choice.to_string()));
        let linked = kernel.link(choice.target, callee)?;
        selection.add(name, linked, Declared { resources, largest_workgroup }, said)?;
    }
    Ok(())
}

fn function(object: &CodeObject, symbol: &Symbol) -> Result<Option<Function>, Failure> {
    let row = |instruction: wavelens_codeobj::Instruction| Row {
        pc: Pc::new(1, instruction.address),
        size_bytes: instruction.size,
        source: Source::parse(&object.source_at(instruction.address).unwrap_or_default()),
        text: instruction.text.into(),
    };
    let rows: Vec<_> = object.instructions(symbol)?.into_iter().map(row).collect();
    Ok((!rows.is_empty()).then(|| Function { rows, ..Function::default() }))
}
