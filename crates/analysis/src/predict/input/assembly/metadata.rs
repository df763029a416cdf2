//! What the descriptors and the metadata of assembly say about its kernels.

use rustc_hash::FxHashMap;
use wavelens_machine::text::number;

use crate::predict::input::Declared;

#[derive(Debug, Default)]
pub(super) struct Declarations {
    pub kernels: FxHashMap<String, Declared>,
    /// The column of the dashes that start the kernels of the metadata.
    column: Option<usize>,
    /// The keys of one of those, each with its value or its list.
    entry: Vec<(String, String)>,
    entries: Vec<Vec<(String, String)>>,
}

impl Declarations {
    /// Takes one directive of a kernel's descriptor.
    pub(super) fn describe(&mut self, kernel: &str, directive: &str, value: Option<u32>) {
        let all = &mut self.kernels.entry(kernel.into()).or_default().resources;
        match directive.trim_start_matches(".amdhsa_") {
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

    /// Takes one line of the metadata's YAML. Only a kernel's own keys matter, and they are flat.
    pub(super) fn note(&mut self, line: &str) {
        let (item, content) = (line.trim_start(), line.trim_start_matches([' ', '\t', '-']).trim());
        let column = line.len() - item.len();
        if item.starts_with("- .") && *self.column.get_or_insert(column) == column {
            self.entries.push(std::mem::take(&mut self.entry));
        }
        match (content.split_once(':'), self.entry.last_mut()) {
            (Some((key, value)), _) => self.entry.push((key.into(), value.trim().into())),
            (None, Some((key, list))) if key.ends_with("size") => *list += &format!(" {content}"),
            (None, _) => {}
        }
    }

    /// Adds the metadata to the descriptors, which may come before it or after.
    pub(super) fn finish(mut self) -> FxHashMap<String, Declared> {
        for entry in self.entries.iter().chain([&self.entry]) {
            let text = |name| entry.iter().find(|(key, _)| key == name).map(|(_, value)| value);
            let counts = |name| {
                let words = text(name).into_iter().flat_map(|it| it.split([' ', ',', '[', ']']));
                words.filter_map(|word| u32::try_from(number(word)?).ok())
            };
            let symbol = text(".symbol").map(|it| it.trim_matches(['"', '\'']));
            let name = symbol.and_then(|symbol| symbol.strip_suffix(".kd"));
            let Some(kernel) = name.and_then(|name| self.kernels.get_mut(name)) else { continue };
            let (all, count) = (&mut kernel.resources, |name| counts(name).next());
            all.vgprs = all.vgprs.or(count(".vgpr_count"));
            all.agprs = count(".agpr_count");
            all.sgprs = count(".sgpr_count").or(all.sgprs);
            all.wave_size =
                all.wave_size.or(count(".wavefront_size").filter(|it| [32, 64].contains(it)));
            all.workgroup_size = counts(".reqd_workgroup_size").collect::<Vec<_>>().try_into().ok();
            kernel.largest_workgroup = count(".max_flat_workgroup_size");
        }
        self.kernels
    }
}
