//! What the directives of assembly say about its GPU, its sections, its padding and its source.

use std::collections::BTreeMap;
use std::sync::Arc;

use wavelens_machine::text::number;

use super::metadata::Declarations;
use super::symbols::Symbols;
use super::{Item, gpu_of};
use crate::{Frame, Source};

/// What only an assembler can expand, by how its name starts.
const MACROS: [&str; 6] = [".macro", ".rep", ".irp", ".if", ".include", ".incbin"];
/// A block that is no code, and its end.
const BLOCKS: [[&str; 2]; 5] = [
    [".amdgpu_metadata", ".end_amdgpu_metadata"],
    [".amdhsa_kernel", ".end_amdhsa_kernel"],
    [".amd_kernel_code_t", ".end_amd_kernel_code_t"],
    [".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata"],
    [".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata"],
];
const WIDEST_ALIGNMENT: u64 = 1 << 16;

#[derive(Debug, Default)]
pub(super) struct Directives {
    pub gpu: Option<String>,
    pub declarations: Declarations,
    pub symbols: Symbols,
    /// The place that the latest `.loc` gave.
    pub source: Source,
    is_in_data: bool,
    /// The same before each `.pushsection`, and before the latest change of section.
    pushed: Vec<bool>,
    was_in_data: bool,
    /// The end of the open block, and the name after its start.
    block: Option<(&'static str, String)>,
    files: BTreeMap<i64, Arc<str>>,
}

/// A directive's name, and its arguments without quotes.
pub(super) fn split(line: &str) -> (String, impl Iterator<Item = &str> + Clone) {
    let line = line.trim();
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (name.to_ascii_lowercase(), rest.split(',').map(|it| it.trim().trim_matches('"')))
}

impl Directives {
    /// Whether what follows is code.
    pub(super) fn is_in_code(&self) -> bool {
        !self.is_in_data && self.block.is_none()
    }

    /// The directive that should have come before the end of the file.
    pub(super) fn missing_end(&self) -> Option<&'static str> {
        self.block.as_ref().map(|(end, _)| *end)
    }

    /// Takes a directive, or any line outside the code, and gives what it puts into the code.
    pub(super) fn take(&mut self, line: &str) -> Result<Option<Item<'static>>, String> {
        let (name, mut arguments) = split(line);
        let first = arguments.clone().next().unwrap_or_default();
        let value = |place| {
            u32::try_from(self.symbols.value(arguments.clone().nth(place)?)?).ok().map(u64::from)
        };
        let [count, size, most] = [0, 1, 2].map(value);
        match &self.block {
            None => {}
            Some((end, _)) if name == *end => self.block = None,
            Some(_) if name == "amdhsa.target:" && self.gpu.is_none() => {
                self.gpu = gpu_of(first).map(Into::into);
            }
            Some((".end_amdgpu_metadata", _)) => self.declarations.note(line),
            Some((".end_amdhsa_kernel", kernel)) => {
                self.declarations.describe(kernel, &name, count.map(|count| count as u32));
            }
            Some(_) => {}
        }
        let align = |bytes: u64| Item::Align {
            bytes: bytes.clamp(1, WIDEST_ALIGNMENT),
            most_bytes: most.unwrap_or(u64::MAX),
        };
        match &*name {
            _ if MACROS.iter().any(|start| name.starts_with(start)) && !name.ends_with(':') => {
                return Err(needs_assembler(&name));
            }
            _ if self.block.is_some() => {}
            _ if let Some([_, end]) = BLOCKS.iter().find(|[start, _]| *start == name) => {
                self.block = Some((end, first.into()));
            }
            ".amdgcn_target" => self.gpu = gpu_of(&first.to_ascii_lowercase()).map(Into::into),
            ".set" | ".equ" | ".equiv" => self.symbols.set(first, arguments.nth(1).unwrap_or("")),
            ".text" | ".data" | ".rodata" | ".bss" => self.enter(&name),
            ".section" => self.enter(first),
            ".pushsection" => {
                self.pushed.push(self.is_in_data);
                self.enter(first);
            }
            ".popsection" => self.is_in_data = self.pushed.pop().unwrap_or(false),
            ".previous" => std::mem::swap(&mut self.is_in_data, &mut self.was_in_data),
            ".file" | ".loc" => _ = self.place(&name, line),
            _ if self.is_in_data => {}
            ".p2align" | ".p2alignl" => return Ok(count.map(|power| align(1 << power.min(32)))),
            ".align" | ".balign" | ".balignl" => return Ok(count.map(align)),
            ".fill" => {
                return Ok(count.map(|count| Item::Padding(count * size.unwrap_or(1).min(8))));
            }
            ".zero" | ".space" | ".skip" => return Ok(count.map(Item::Padding)),
            ".long" | ".int" | ".4byte" | ".quad" | ".byte" | ".short" => {
                let sizes = [(".quad", 8), (".short", 2), (".byte", 1)];
                let each = sizes.iter().find(|it| it.0 == name).map_or(4, |it| it.1);
                let bytes = u32::try_from(each * arguments.count()).unwrap_or(u32::MAX);
                return Ok(Some(Item::Encoded { text: format!("{name} {first}"), bytes }));
            }
            _ => {}
        }
        Ok(None)
    }

    fn enter(&mut self, section: &str) {
        let is_data = !section.to_ascii_lowercase().starts_with(".text");
        self.was_in_data = std::mem::replace(&mut self.is_in_data, is_data);
    }

    fn place(&mut self, name: &str, line: &str) -> Option<()> {
        let mut numbers = line.split_whitespace().skip(1).map(number);
        let file = numbers.next()??;
        if name == ".file" {
            let parts: Vec<_> = line.split('"').skip(1).step_by(2).take(2).collect();
            let start = parts.iter().rposition(|part| part.starts_with('/')).unwrap_or(0);
            self.files.insert(file, parts[start..].join("/").into());
        } else {
            let line = u32::try_from(numbers.next()??).ok().filter(|line| *line > 0);
            let frame = Frame { file: self.files.get(&file)?.clone(), line, function: None };
            self.source = Source::from_iter([frame]);
        }
        Some(())
    }
}

pub(super) fn needs_assembler(what: &str) -> String {
    format!("{what} needs an assembler: assemble the file with clang, and give the code object")
}
