//! From paths to dispatches: `inventory` sorts files by `names`, and `discover` joins them.

mod att;
mod code;
mod discover;
mod dispatch;
mod inventory;
mod names;
mod objects;
mod placement;
mod process;
mod resources;
mod saved;
mod side_files;
mod spreadsheet;
mod stats_csv;
mod text;
mod ui;

use std::path::{Path, PathBuf};

use wavelens_decode::Timing;

pub(crate) use code::Program;
pub use dispatch::{Dispatch, Engine, Origin};
pub use resources::Resources;
pub(crate) use saved::SavedListing;

use crate::{Error, Health, Profile, Progress, parallel};

/// How to open a capture.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// The timing conventions for raw traces. JSON and CSV files keep those of their writer.
    pub timing: Timing,
    /// Code objects besides the capture's own, which they take precedence over.
    pub code_objects: Vec<ExtraCode>,
    /// Counts the bytes read.
    pub progress: Progress,
}

/// A code object that the user supplies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtraCode {
    /// Its file.
    pub path: PathBuf,
    /// Where it was loaded, for traces that do not announce it.
    pub load_address: Option<u64>,
}

impl ExtraCode {
    /// The code object in the file `path`.
    pub fn new(path: impl Into<PathBuf>, load_address: Option<u64>) -> ExtraCode {
        ExtraCode { path: path.into(), load_address }
    }
}

/// Everything found under some paths.
#[derive(Debug)]
pub struct Capture {
    dispatches: Vec<Dispatch>,
    health: Health,
}

impl Capture {
    /// Finds the dispatches in `paths`: folders at any depth, `.att` files or stats CSV files.
    pub fn open(paths: &[impl AsRef<Path>], options: &OpenOptions) -> Result<Capture, Error> {
        let mut inventory = inventory::Inventory::default();
        paths.iter().try_for_each(|path| inventory.add(path.as_ref()))?;
        inventory.ui_folders.iter().try_for_each(|folder| ui::check_format(folder))?;
        let dispatches = discover::dispatches(&inventory, options)?;
        Ok(Capture { dispatches, health: inventory.health })
    }

    /// The dispatches, by folder and then by number.
    pub fn dispatches(&self) -> &[Dispatch] {
        &self.dispatches
    }

    /// Drops the dispatches that `wanted` refuses.
    pub fn retain(&mut self, wanted: impl FnMut(&Dispatch) -> bool) {
        self.dispatches.retain(wanted);
    }

    /// What went wrong outside any dispatch, such as a folder that could not be listed.
    pub fn health(&self) -> &Health {
        &self.health
    }

    /// The [`profile`](Dispatch::profile) of each dispatch, computed in parallel.
    pub fn profiles(&self) -> Vec<&Profile> {
        self.map(Dispatch::profile)
    }

    /// Applies `work` to each dispatch in parallel, and keeps their order.
    pub fn map<'a, T: Send>(&'a self, work: impl Fn(&'a Dispatch) -> T + Send + Sync) -> Vec<T> {
        parallel::map(&self.dispatches, work)
    }
}
