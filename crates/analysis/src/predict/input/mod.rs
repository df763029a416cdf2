//! Kernels that have never run, from the files that compilers leave.

mod assembly;
mod directives;
mod object;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use wavelens_machine::Code;

use super::{Error, Options};
use crate::{Resources, Row};

/// No compiler writes more assembly for one file, and it is read whole.
const MOST_TEXT_BYTES: u64 = 256 << 20;
const BINARY_MAGIC: [&[u8]; 3] = [b"\x7fELF", b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB"];
/// How the names of a capture's files and of archives end.
const CAPTURE_ENDINGS: [&str; 11] =
    ["att", "csv", "json", "db", "zip", "tar", "gz", "tgz", "xz", "zst", "txz"];

/// A kernel with no trace.
#[derive(Debug)]
pub(super) struct Kernel {
    pub name: Arc<str>,
    pub rows: Vec<Row>,
    /// The line of each row, in assembly.
    pub lines: Vec<usize>,
    pub code: Code,
    pub resources: Resources,
    /// The most work-items that it was compiled for.
    pub largest_workgroup: Option<u32>,
    pub assumptions: Vec<String>,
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
) -> Result<Vec<Kernel>, Error> {
    let failed = |cause: std::io::Error| Error::new(path, None, cause);
    let (mut file, mut bytes) = (File::open(path).map_err(failed)?, Vec::new());
    file.by_ref().take(32).read_to_end(&mut bytes).map_err(failed)?;
    let mut passed_over = Vec::new();
    let mut is_wanted = |names: [&str; 2]| {
        let matches = names.into_iter().any(wanted);
        passed_over.extend((!matches).then(|| names[1].to_owned()));
        matches
    };
    let mut kernels = if BINARY_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
        object::read(path, options, &mut is_wanted)?
    } else {
        file.take(MOST_TEXT_BYTES).read_to_end(&mut bytes).map_err(failed)?;
        if bytes.len() as u64 > MOST_TEXT_BYTES {
            let limit = MOST_TEXT_BYTES >> 20;
            return Err(Error::new(
                path,
                None,
                format_args!("it is over the limit of {limit} MiB for assembly"),
            ));
        }
        assembly::read(path, &encoding_rs::UTF_8.decode(&bytes).0, options, &mut is_wanted)?
    };
    if kernels.is_empty() {
        passed_over.truncate(12);
        let message = match passed_over.is_empty() {
            true => "it holds no kernel".to_owned(),
            false => format!("no kernel matches; it has {}", passed_over.join(", ")),
        };
        return Err(Error::new(path, None, message));
    }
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
        let lanes = self.resources.wave_size.unwrap_or(*self.code.target().wave_size);
        self.resources.lds_bytes =
            Some(self.resources.lds_bytes.unwrap_or(0).saturating_add(shared));
        self.resources.lds_is_least = false;
        self.resources.workgroup_size = Some([num_warps.saturating_mul(lanes), 1, 1]);
        self.assumptions
            .push(format!("The LDS and the workgroup are those of {}.", file.display()));
    }
}
