//! What the directives and the metadata of assembly say about its GPU, kernels and source.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wavelens_machine::text::number;

use crate::{Frame, Resources, Source};

/// What only an assembler can expand.
const MACROS: [&str; 7] = [".macro", ".rept", ".irp", ".if", ".ifdef", ".ifndef", ".include"];

#[derive(Debug, Default)]
pub(super) struct Declared {
    pub resources: Resources,
    pub largest_workgroup: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Directives<'a> {
    pub gpu: Option<&'a str>,
    pub functions: BTreeSet<&'a str>,
    pub kernels: BTreeMap<&'a str, Declared>,
    /// The place that the latest `.loc` gave.
    pub source: Source,
    is_in_data: bool,
    is_in_metadata: bool,
    open_kernel: Option<&'a str>,
    /// The sizes that the metadata has given for a kernel whose name is yet to come.
    largest_workgroup: Option<u32>,
    files: BTreeMap<i64, Arc<str>>,
}

/// What a directive does to the address of the next instruction.
pub(super) enum Padding {
    None,
    Bytes(u64),
    AlignTo(u64),
}

impl<'a> Directives<'a> {
    /// Whether what follows is code.
    pub(super) fn is_in_code(&self) -> bool {
        !self.is_in_data && !self.is_in_metadata && self.open_kernel.is_none()
    }

    /// Takes a directive, or any line outside the code.
    pub(super) fn take(&mut self, line: &'a str) -> Result<Padding, String> {
        let line = if self.is_in_metadata { line.trim_start_matches(['-', ' ']) } else { line };
        let (name, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let first = rest.split(',').next().unwrap_or_default().trim().trim_matches(['"', '\'']);
        let value = number(first).and_then(|value| u32::try_from(value).ok());
        let count = u64::from(value.unwrap_or(0));
        match name {
            _ if MACROS.contains(&name) => {
                return Err(format!(
                    "{name} needs an assembler: assemble the file, and give the code object"
                ));
            }
            ".amdgcn_target" => self.gpu = first.find("gfx").map(|start| &first[start..]),
            ".type" if rest.contains("function") => _ = self.functions.insert(first),
            ".text" => self.is_in_data = false,
            ".section" => self.is_in_data = !first.starts_with(".text"),
            ".data" | ".rodata" | ".bss" => self.is_in_data = true,
            ".amdhsa_kernel" => self.open_kernel = Some(first),
            ".end_amdhsa_kernel" => self.open_kernel = None,
            ".amdgpu_metadata" | ".end_amdgpu_metadata" => {
                self.is_in_metadata = name == ".amdgpu_metadata"
            }
            ".max_flat_workgroup_size:" => self.largest_workgroup = value,
            ".symbol:" => self.name_metadata(first.trim_end_matches(".kd")),
            ".file" | ".loc" => _ = self.place(name, rest),
            _ if self.open_kernel.is_some() => self.describe_kernel(name, value),
            _ if !self.is_in_code() => {}
            ".p2align" | ".p2alignl" => return Ok(Padding::AlignTo(1 << count.min(16))),
            ".long" => return Ok(Padding::Bytes(4 * rest.split(',').count() as u64)),
            ".fill" => {
                let size = rest.split(',').nth(1).and_then(number).unwrap_or(1).clamp(0, 8);
                return Ok(Padding::Bytes(count * size as u64));
            }
            _ => {}
        }
        Ok(Padding::None)
    }

    fn name_metadata(&mut self, kernel: &str) {
        if let Some(declared) = self.kernels.get_mut(kernel) {
            declared.largest_workgroup = self.largest_workgroup.take();
        }
    }

    fn describe_kernel(&mut self, name: &str, value: Option<u32>) {
        let Some(kernel) = self.open_kernel else { return };
        let all = &mut self.kernels.entry(kernel).or_default().resources;
        match name.trim_start_matches(".amdhsa_") {
            "next_free_vgpr" => all.vgprs = value,
            "next_free_sgpr" => all.sgprs = value,
            "group_segment_fixed_size" => (all.lds_bytes, all.lds_is_least) = (value, true),
            "wavefront_size32" => {
                all.wave_size = value.map(|is_32| if is_32 == 1 { 32 } else { 64 })
            }
            "workgroup_processor_mode" => all.wgp_mode = value.map(|mode| mode == 1),
            _ => {}
        }
    }

    fn place(&mut self, name: &str, rest: &str) -> Option<()> {
        let mut numbers = rest.split_whitespace().map(number);
        let file = numbers.next()??;
        if name == ".file" {
            let parts: Vec<_> = rest.split('"').skip(1).step_by(2).collect();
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
