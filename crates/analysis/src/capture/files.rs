//! The files of one dispatch.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::names::Ids;
use super::paths::{self, folder_of};

#[derive(Clone, Debug, Default)]
pub(super) struct Files {
    /// Where the raw traces lie, or else the stats file and the JSON folder.
    pub(super) folder: PathBuf,
    pub(super) prefix: String,
    pub(super) ids: Option<Ids>,
    pub(super) traces: BTreeMap<u32, PathBuf>,
    pub(super) ui_folder: Option<PathBuf>,
    pub(super) stats_file: Option<PathBuf>,
    /// Whether those two were asked for, and not just found nearby for their listing.
    pub(super) wants_decoded: bool,
}

impl Files {
    pub(super) fn adopt(&mut self, decoded: &Files) {
        self.ids = self.ids.or(decoded.ids);
        self.ui_folder.clone_from(&decoded.ui_folder);
        self.stats_file.clone_from(&decoded.stats_file);
        self.wants_decoded = decoded.wants_decoded;
    }

    pub(super) fn has_listing(&self) -> bool {
        self.ui_folder.is_some() || self.stats_file.is_some()
    }

    /// The folder of the run, as far as it is known.
    pub(super) fn home(&self) -> &Path {
        self.stats_file.as_deref().or(self.ui_folder.as_deref()).map_or(&self.folder, folder_of)
    }

    /// The files with a listing and totals, the best first.
    pub(super) fn listings(&self) -> impl Iterator<Item = PathBuf> {
        let in_ui = |name| paths::find(self.ui_folder.as_ref()?, name);
        [in_ui("code.json"), self.stats_file.clone(), in_ui("att_output.csv")].into_iter().flatten()
    }
}
