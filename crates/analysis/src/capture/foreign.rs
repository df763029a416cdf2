//! What users bring that is no thread trace, and what they should keep instead.

use std::path::Path;

use super::paths::{file_name, has_extension};
use super::{archive, names, text};

/// The most telling first: a folder is named for the first kind that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Foreign {
    PcSampling,
    Rocprofv2Viewer,
    Archive,
    Counters,
    Database,
    CodeObject,
    SideFile,
}

impl Foreign {
    /// What a file is by its name.
    pub(super) fn by_name(file: &Path) -> Option<Foreign> {
        let (name, ends_in) =
            (file_name(file), |ends: &[&str]| ends.iter().any(|end| has_extension(file, end)));
        Some(match () {
            _ if name.contains("pc_sampling") && ends_in(&["csv"]) => Foreign::PcSampling,
            _ if archive::is_archive(file) => Foreign::Archive,
            _ if names::is_counter_file(&name) => Foreign::Counters,
            _ if name.ends_with("results.db") || ends_in(&["rocpd"]) => Foreign::Database,
            _ if ends_in(&["hsaco", "co"]) || name.contains("code_object_id_") => {
                Foreign::CodeObject
            }
            _ if names::side_file(&name).is_some() => Foreign::SideFile,
            _ => return None,
        })
    }

    /// What a file is by its first bytes.
    pub(super) fn by_content(file: &Path) -> Option<Foreign> {
        let start = text::bytes(file, 32).ok()?;
        let code = [&b"\x7fELF"[..], b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB"];
        match () {
            _ if start.starts_with(b"SQLite format 3") => Some(Foreign::Database),
            _ => code.iter().any(|magic| start.starts_with(magic)).then_some(Foreign::CodeObject),
        }
    }

    /// What it is, without a full stop, and then what to do.
    pub(super) fn words(self) -> (&'static str, &'static str) {
        match self {
            Foreign::PcSampling => (
                "this is PC sampling, not a thread trace",
                "Capture with rocprofv3 --att, and keep the .att files or the ui_output folder.",
            ),
            Foreign::Rocprofv2Viewer => (
                "this is rocprofv2's viewer folder, whose JSON is not read",
                "Keep the *_se*.att files of that run, with its *_kernel.txt and code objects.",
            ),
            Foreign::Archive => (
                "this is an archive, which is opened only where it is named itself",
                "Name it, or unpack it.",
            ),
            Foreign::Counters => (
                "these are hardware counters, not a thread trace",
                "Give them with --counters, beside the .att files or the ui_output folder of rocprofv3 --att.",
            ),
            Foreign::Database => (
                "this is a rocpd database, which holds no thread trace",
                "Keep the .att files or the ui_output folder that rocprofv3 --att writes near it. \
                 If it wrote none, no launch was traced.",
            ),
            Foreign::CodeObject => (
                "this is a code object, not a thread trace",
                "Keep the .att files of its run; if there were none, no launch was traced. \
                 --code-object adds it to a capture, and wavelens disasm lists it.",
            ),
            Foreign::SideFile => (
                "this is the profiler's general output, which holds no thread trace",
                "Keep the .att files or the ui_output folder of rocprofv3 --att. If it wrote none, \
                 no kernel matched --kernel-include-regex or --kernel-iteration-range.",
            ),
        }
    }
}
