//! What `wavelens export` adds to `filenames.json`, since rocprofv3's layout has no place for it.

use std::path::Path;

use serde::Deserialize;

use crate::capture::text;
use crate::{Error, Issue, IssueKind};

const NEWEST_FORMAT: u64 = 1;

/// Reads nothing but the version, since a later format may have changed all else.
pub(in crate::capture) fn check_format(folder: &Path) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Filenames {
        wavelens: Format,
    }
    #[derive(Deserialize)]
    struct Format {
        format_version: u64,
    }
    let path = folder.join("filenames.json");
    match text::read_json(&path).map(|file: Filenames| file.wavelens.format_version) {
        Ok(version) if version > NEWEST_FORMAT => Err(Error::NewerFormat { path, version }),
        _ => Ok(()),
    }
}

/// The member `wavelens`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Exported {
    health: Vec<SavedIssue>,
}

#[derive(Deserialize)]
struct SavedIssue {
    kind: String,
    makes_partial: bool,
    message: String,
}

impl Exported {
    /// What the capture had already lost, which its waves do not show. Unmatched instructions do.
    pub(super) fn losses(&self) -> impl Iterator<Item = Issue> {
        let is_loss =
            |saved: &&SavedIssue| saved.makes_partial && saved.kind != IssueKind::Unmatched.name();
        self.health.iter().filter(is_loss).map(|SavedIssue { kind, message, .. }| {
            let of_hardware = [IssueKind::CutShort, IssueKind::DataLost];
            match of_hardware.into_iter().find(|known| known.name() == kind) {
                Some(kind) => Issue::new(kind, message),
                None => {
                    Issue::new(IssueKind::Damaged, format_args!("before the export, {message}"))
                        .advise("Export it again from a whole copy of the capture.")
                }
            }
        })
    }
}
