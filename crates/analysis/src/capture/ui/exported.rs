//! What `wavelens export` adds to `filenames.json`, since rocprofv3's layout has no place for it.

use serde::Deserialize;

use crate::{Issue, IssueKind};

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
