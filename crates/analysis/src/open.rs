//! Everything found under some paths.

use std::path::Path;

use crate::capture::{self, Found};
use crate::{Dispatch, Error, Health, OpenOptions, Profile, parallel};

/// Everything found under some paths.
#[derive(Debug)]
pub struct Capture {
    dispatches: Vec<Dispatch>,
    health: Health,
}

impl Capture {
    /// Finds the dispatches in `paths`: folders at any depth, archives, `.att` files or stats CSV
    /// files. An archive is unpacked into a temporary folder, which lasts as long as the capture.
    pub fn open(paths: &[impl AsRef<Path>], options: &OpenOptions) -> Result<Capture, Error> {
        let paths: Vec<_> = paths.iter().map(AsRef::as_ref).collect();
        let Found { recordings, health } = capture::search(&paths, options)?;
        Ok(Capture { dispatches: recordings.into_iter().map(Dispatch::new).collect(), health })
    }

    /// Whether writing `file` would destroy a trace, or anything that opening `paths` reads.
    #[doc(hidden)]
    pub fn would_lose(paths: &[&Path], file: &Path) -> bool {
        capture::would_read(paths, file)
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
