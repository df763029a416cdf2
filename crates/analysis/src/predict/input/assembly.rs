//! Assembly as compilers write it, or a bare run of instructions.

use std::path::Path;

use rustc_hash::FxHashMap;
use wavelens_decode::Pc;
use wavelens_machine::text::{number, words};
use wavelens_machine::{Action, Code, Parser, Target, Unit};

use super::Kernel;
use super::directives::{Declared, Directives, Padding};
use crate::predict::{Error, Options};
use crate::{Row, Source};

/// A function, before its GPU is known.
#[derive(Default)]
struct Function<'a> {
    name: &'a str,
    statements: Vec<Statement<'a>>,
    /// The statement that each label stands before.
    labels: FxHashMap<&'a str, usize>,
}

struct Statement<'a> {
    text: &'a str,
    line: usize,
    source: Source,
    padding: Vec<Padding>,
}

pub(super) fn read(
    path: &Path,
    text: &str,
    options: &Options,
    is_wanted: &mut dyn FnMut([&str; 2]) -> bool,
) -> Result<Vec<Kernel>, Error> {
    let (mut directives, mut functions) =
        split(text).map_err(|(line, cause)| Error::new(path, Some(line), cause))?;
    functions.retain(|function| !function.statements.is_empty());
    if functions.is_empty() {
        return Err(Error::new(path, None, "it holds no instructions"));
    }
    let stated = directives.gpu.map(|gpu| gpu.split(':').next().unwrap_or(gpu));
    let like = options.like.as_ref().map(|like| like.gpu());
    let Some(gpu) = options.gpu.as_deref().or(stated).or(like) else {
        let message = "it does not name its GPU: add --gpu, such as --gpu gfx942. Of the files of \
                       --save-temps, the one for the GPU has amdgcn in its name";
        return Err(Error::new(path, None, message));
    };
    let texts = functions.iter().flat_map(|function| &function.statements);
    let choice = Target::choose(Some(gpu), None, texts.map(|statement| statement.text));
    let has_kernels =
        functions.iter().any(|function| directives.kernels.contains_key(function.name));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut kernels = Vec::new();
    for function in functions {
        let declared = directives.kernels.remove(function.name);
        let mangled = if function.name.is_empty() { &stem } else { function.name };
        let name = wavelens_codeobj::demangle(mangled).unwrap_or_else(|| mangled.to_owned());
        if (declared.is_some() || !has_kernels) && is_wanted([mangled, &name]) {
            let kernel = function.kernel(&name, choice.target, declared.unwrap_or_default());
            let mut kernel = kernel.map_err(|(line, cause)| Error::new(path, Some(line), cause))?;
            kernel.assumptions.extend(choice.assumption.is_some().then(|| choice.to_string()));
            let other =
                stated.filter(|stated| Target::named(stated).is_some_and(|it| it != choice.target));
            kernel
                .assumptions
                .extend(other.map(|stated| {
                    format!("The code is for {stated}, and is run as if for {gpu}.")
                }));
            kernels.push(kernel);
        }
    }
    Ok(kernels)
}

/// Sorts the lines into directives and the statements of each function.
fn split(text: &str) -> Result<(Directives<'_>, Vec<Function<'_>>), (usize, String)> {
    let (mut directives, mut functions) = (Directives::default(), Vec::new());
    let (mut function, mut padding, mut is_in_comment) = (Function::default(), Vec::new(), false);
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        let mut rest = without_comments(line, &mut is_in_comment);
        while let Some((label, after)) = label(rest).filter(|_| directives.is_in_code()) {
            if directives.functions.contains(label) {
                functions.push(std::mem::replace(
                    &mut function,
                    Function { name: label, ..Function::default() },
                ));
            }
            if function.labels.insert(label, function.statements.len()).is_some() {
                return Err((number, format!("the label {label} is defined twice")));
            }
            rest = after;
        }
        if rest.starts_with('.') || !directives.is_in_code() {
            match directives.take(rest).map_err(|cause| (number, cause))? {
                Padding::None => {}
                some => padding.push(some),
            }
        } else if !rest.is_empty() {
            let (source, padding) = (directives.source.clone(), std::mem::take(&mut padding));
            function.statements.push(Statement { text: rest, line: number, source, padding });
        }
    }
    functions.push(function);
    Ok((directives, functions))
}

fn without_comments<'a>(mut line: &'a str, is_in_comment: &mut bool) -> &'a str {
    if *is_in_comment || line.trim_start().starts_with("/*") {
        let after = line.split_once("*/");
        *is_in_comment = after.is_none();
        line = after.map_or("", |(_, after)| after);
    }
    let end = [line.find(';'), line.find("//")].into_iter().flatten().min();
    let line = line[..end.filter(|_| !line.contains(".file")).unwrap_or(line.len())].trim();
    if line.starts_with('#') { "" } else { line }
}

/// A label at the start of a line, and what follows it.
fn label(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.split_once(':')?;
    let is_part = |c: char| c.is_alphanumeric() || "_.$@".contains(c);
    (!name.is_empty() && name.chars().all(is_part)).then(|| (name, rest.trim_start()))
}

impl Function<'_> {
    fn kernel(
        self,
        name: &str,
        target: &'static Target,
        declared: Declared,
    ) -> Result<Kernel, (usize, String)> {
        let (mut parser, mut address, mut rows) = (Parser::new(target), 0u64, Vec::new());
        for statement in &self.statements {
            let Statement { text, line, .. } = *statement;
            let instruction = parser.parse(text);
            let shown: String = text.chars().take(80).collect();
            let has_operands = words(text).next().is_some();
            let needs_operands = matches!(instruction.unit, Unit::Matrix | Unit::Lds)
                || instruction.lane_operations > 0;
            if !instruction.is_known() || needs_operands && !has_operands {
                return Err((
                    line,
                    format!("{shown:?} is not an instruction that can be read as {}", target.name),
                ));
            }
            let is_near = matches!(instruction.action, Action::Branch | Action::Jump);
            let goal = words(text).last().unwrap_or_default();
            if is_near
                && number(goal).is_none()
                && !self.labels.contains_key(goal)
                && instruction.reads.len() < 2
            {
                return Err((
                    line,
                    format!("{shown:?} goes to a label that is not in its function"),
                ));
            }
            // A function starts on a boundary that is wider than any that matters.
            for padding in statement.padding.iter().filter(|_| !rows.is_empty()) {
                address = match padding {
                    Padding::Bytes(bytes) => address + bytes,
                    Padding::AlignTo(bytes) => address.next_multiple_of(*bytes),
                    Padding::None => address,
                };
            }
            let size_bytes = instruction.least_size_bytes.into();
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ").into();
            rows.push(Row {
                pc: Pc::new(1, address),
                size_bytes,
                text,
                source: statement.source.clone(),
            });
            address += u64::from(size_bytes);
        }
        let label = |name: &str| self.labels.get(name).copied().filter(|row| *row < rows.len());
        Ok(Kernel {
            name: name.into(),
            code: Code::with_labels(target, rows.iter().map(Row::for_machine), [], label),
            lines: self.statements.iter().map(|statement| statement.line).collect(),
            rows,
            resources: declared.resources,
            largest_workgroup: declared.largest_workgroup,
            assumptions: Vec::new(),
        })
    }
}
