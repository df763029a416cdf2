//! Tells the folders that we read from others with the same file names.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::capture::{paths, text};

const NEWEST_EXPORT: u64 = 1;

pub(in crate::capture) enum Format {
    ThreadTrace,
    PcSampling,
    /// An export of a later Wavelens.
    Newer {
        file: PathBuf,
        version: u64,
    },
}

/// Reads as little as it can, since a later format may have changed all else.
pub(in crate::capture) fn format(folder: &Path) -> Format {
    #[derive(Deserialize)]
    struct Filenames {
        wavelens: Option<Export>,
        thread_trace: Option<bool>,
        pc_sampling: Option<bool>,
    }
    #[derive(Deserialize)]
    struct Export {
        format_version: u64,
    }
    let index = paths::find(folder, "filenames.json");
    match index.and_then(|file| Some((text::read_json::<Filenames>(&file).ok()?, file))) {
        Some((Filenames { wavelens: Some(Export { format_version: version }), .. }, file))
            if version > NEWEST_EXPORT =>
        {
            Format::Newer { file, version }
        }
        Some((Filenames { pc_sampling: Some(true), thread_trace: None | Some(false), .. }, _)) => {
            Format::PcSampling
        }
        None if has_sample_columns(folder) => Format::PcSampling,
        _ => Format::ThreadTrace,
    }
}

fn has_sample_columns(folder: &Path) -> bool {
    let has =
        |file: PathBuf| text::with_text(&file, u64::MAX, |json| json.contains("\"PC_Issued\""));
    paths::find(folder, "code.json").map(has) == Some(Ok(true))
}
