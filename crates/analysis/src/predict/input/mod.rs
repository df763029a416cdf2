//! Kernels that have never run, from the files that compilers leave.

mod assembly;
mod link;
mod object;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;
use serde::Deserialize;

use super::Options;
use super::error::Failure;
use crate::Resources;
pub(super) use link::Linked;

/// No compiler writes more assembly for one file, and it is read whole.
const MOST_TEXT_BYTES: u64 = 256 << 20;
/// Of all the kernels that are predicted at once.
const MOST_INSTRUCTIONS: usize = 2_000_000;
const NAMES_SHOWN: usize = 12;
const BINARY_MAGIC: [&[u8]; 3] = [b"\x7fELF", b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB"];
/// How the names of a capture's files and of archives end.
const CAPTURE_ENDINGS: [&str; 11] =
    ["att", "csv", "json", "db", "zip", "tar", "gz", "tgz", "xz", "zst", "txz"];

const SOURCE_ENDINGS: [&str; 10] =
    ["hip", "cpp", "cu", "cl", "c", "py", "ll", "llir", "ttir", "ttgir"];

/// A kernel with no trace.
#[derive(Debug)]
pub(super) struct Kernel {
    pub name: Arc<str>,
    pub linked: Linked,
    pub declared: Declared,
    /// How often each row ran; empty where that is not known.
    pub hits: Vec<u64>,
    pub assumptions: Vec<String>,
}

/// What a file says of a kernel besides its code.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Declared {
    pub resources: Resources,
    /// The most work-items that it was compiled for.
    pub largest_workgroup: Option<u32>,
}

/// The kernels of a file that are wanted.
struct Selection<'a> {
    wanted: &'a dyn Fn(&str) -> bool,
    /// For code that has no name.
    stem: &'a str,
    kernels: Vec<Kernel>,
    instructions: usize,
    passed_over: Vec<String>,
}

impl Selection<'_> {
    /// The demangled name, if the kernel is wanted.
    fn wanted_name(&mut self, mangled: &str) -> Option<String> {
        let mangled = if mangled.is_empty() { self.stem } else { mangled };
        let name = wavelens_codeobj::demangle(mangled).unwrap_or_else(|| mangled.to_owned());
        if (self.wanted)(mangled) || (self.wanted)(&name) {
            return Some(name);
        }
        self.passed_over.push(name.chars().take(60).collect());
        None
    }

    fn add(
        &mut self,
        name: String,
        linked: Linked,
        declared: Declared,
        assumptions: Vec<String>,
    ) -> Result<(), Failure> {
        self.instructions += linked.rows.len();
        if self.instructions > MOST_INSTRUCTIONS {
            let cause =
                format!("its kernels are over the limit of {MOST_INSTRUCTIONS} instructions");
            return Err(format!("{cause}: pick some with --kernel or --gpu").into());
        }
        self.kernels.push(Kernel {
            name: name.into(),
            linked,
            declared,
            hits: Vec::new(),
            assumptions,
        });
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<Kernel>, Failure> {
        if !self.kernels.is_empty() {
            return Ok(self.kernels);
        }
        self.passed_over.sort_unstable();
        self.passed_over.dedup();
        let shown = self.passed_over[..self.passed_over.len().min(NAMES_SHOWN)].join(", ");
        let cause = match self.passed_over.len().saturating_sub(NAMES_SHOWN) {
            _ if shown.is_empty() => "it holds no kernel".into(),
            0 => format!("no kernel matches; there are {shown}"),
            more => format!("no kernel matches; there are {shown} and {more} more"),
        };
        Err(cause.into())
    }
}

/// Whether `path` is for [`file`](super::file), rather than a capture.
pub fn holds_code(path: &Path) -> bool {
    let ending = path.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
    !path.is_dir() && !CAPTURE_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending))
}

pub(super) fn read(
    path: &Path,
    options: &Options,
    wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<Kernel>, Failure> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(32).read_to_end(&mut bytes)?;
    let stem = &path.file_stem().unwrap_or_default().to_string_lossy();
    let mut selection =
        Selection { wanted, stem, kernels: Vec::new(), instructions: 0, passed_over: Vec::new() };
    if BINARY_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
        object::read(path, options, &mut selection)?;
    } else if SOURCE_ENDINGS.iter().any(|ending| path.extension() == Some(ending.as_ref())) {
        return Err("it is source: compile it, and give the assembly or the code object".into());
    } else {
        let ensure_text = |text: &str| match text.contains('\0') {
            true => Err("it is neither assembly nor a code object, a bundle or a program"),
            false => Ok(()),
        };
        ensure_text(&UTF_8.decode(&bytes).0)?;
        let length = file.metadata()?.len();
        file.take(if length > MOST_TEXT_BYTES { 0 } else { MOST_TEXT_BYTES })
            .read_to_end(&mut bytes)?;
        if length.max(bytes.len() as u64) > MOST_TEXT_BYTES {
            let limit = MOST_TEXT_BYTES >> 20;
            return Err(format!("it is over the limit of {limit} MiB for assembly").into());
        }
        let text = UTF_8.decode(&bytes).0;
        ensure_text(&text)?;
        assembly::read(&text, options, &mut selection)?;
    }
    let mut kernels = selection.finish()?;
    if let [only] = &mut kernels[..] {
        only.add_triton_launch(path);
    }
    Ok(kernels)
}

/// What Triton's cache says of a launch, in a JSON file beside the code.
#[derive(Deserialize)]
struct TritonLaunch {
    shared: u32,
    num_warps: u32,
}

impl Kernel {
    fn add_triton_launch(&mut self, path: &Path) {
        let file = path.with_extension("json");
        let Ok(TritonLaunch { shared, num_warps }) = crate::capture::read_json(&file) else {
            return;
        };
        let all = &mut self.declared.resources;
        let lanes = all.wave_size.unwrap_or(*self.linked.code.target().wave_size);
        all.lds_bytes = Some(all.lds_bytes.unwrap_or(0).saturating_add(shared));
        all.lds_is_least = false;
        all.workgroup_size = Some([num_warps.saturating_mul(lanes), 1, 1]);
        self.assumptions
            .push(format!("The LDS and the workgroup are those of {}.", file.display()));
    }
}
