//! The kernels of a code object, a bundle or a program.

use std::path::Path;

use wavelens_codeobj::{CodeObject, Container, Symbol};
use wavelens_decode::Pc;
use wavelens_machine::{Code, Target};

use super::Kernel;
use crate::predict::{Error, Options};
use crate::{Resources, Row, Source};

pub(super) fn read(
    path: &Path,
    options: &Options,
    is_wanted: &mut dyn FnMut([&str; 2]) -> bool,
) -> Result<Vec<Kernel>, Error> {
    let failed = |cause| Error::new(path, None, cause);
    let (container, mut kernels) = (Container::open(path).map_err(failed)?, Vec::new());
    let mut objects = container.code_objects(options.gpu.as_deref()).peekable();
    if let Some(gpu) = options.gpu.as_ref().filter(|_| objects.peek().is_none()) {
        return Err(Error::new(path, None, format_args!("it holds no code for {gpu}")));
    }
    for object in objects {
        let object = object.map_err(failed)?;
        for symbol in object.symbols().iter().filter(|symbol| symbol.is_kernel()) {
            if is_wanted([&symbol.name, &symbol.display_name()]) {
                kernels.extend(kernel(&object, symbol).map_err(failed)?);
            }
        }
    }
    Ok(kernels)
}

fn kernel(object: &CodeObject, symbol: &Symbol) -> wavelens_codeobj::Result<Option<Kernel>> {
    let row = |instruction: wavelens_codeobj::Instruction| Row {
        pc: Pc::new(1, instruction.address),
        size_bytes: instruction.size,
        source: Source::parse(&object.source_at(instruction.address).unwrap_or_default()),
        text: instruction.text.into(),
    };
    let rows: Vec<_> = object.instructions(symbol)?.into_iter().map(row).collect();
    let choice = Target::choose(Some(object.gpu()), None, rows.iter().map(|row| &*row.text));
    let mut resources = Resources::of_kernel(object, symbol).unwrap_or_default();
    resources.lds_is_least = true;
    let metadata = object.metadata(symbol).ok().flatten();
    Ok((!rows.is_empty()).then(|| Kernel {
        name: symbol.display_name().into(),
        code: Code::new(choice.target, rows.iter().map(Row::for_machine), []),
        rows,
        lines: Vec::new(),
        resources,
        largest_workgroup: metadata.and_then(|note| note.max_workgroup_size),
        assumptions: Vec::from_iter(choice.assumption.is_some().then(|| choice.to_string())),
    }))
}
