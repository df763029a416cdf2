//! Walks the given paths and sorts the files by what they are.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::foreign::Foreign;
use super::paths::{self, file_name, folder_of, has_extension};
use super::{names, stats_csv};
use crate::{Health, Issue};

/// Each folder goes by one path, so that a file reached twice counts once.
#[derive(Debug, Default)]
pub(super) struct Inventory {
    pub(super) traces: BTreeSet<PathBuf>,
    pub(super) ui_folders: BTreeSet<PathBuf>,
    pub(super) stats_files: BTreeSet<PathBuf>,
    pub(super) counter_files: BTreeSet<PathBuf>,
    pub(super) health: Health,
    /// By device and inode.
    folders: HashMap<(u64, u64), PathBuf>,
    linked_files: Vec<PathBuf>,
    last_ui_folder: OsString,
    outcome: Outcome,
}

/// What one path holds.
#[derive(Debug, Default)]
pub(super) struct Outcome {
    pub(super) has_capture: bool,
    pub(super) foreign: Option<(Foreign, PathBuf)>,
}

impl Inventory {
    pub(super) fn add(&mut self, path: &Path) -> io::Result<Outcome> {
        if fs::metadata(path)?.is_dir() {
            fs::read_dir(path)?;
            self.walk(&path.canonicalize()?);
        } else {
            let file = std::path::absolute(path)?;
            let name = file.file_name().unwrap_or_default();
            self.add_named_file(folder_of(&file).canonicalize()?.join(name));
        }
        // A link beside its file is that file again.
        for link in std::mem::take(&mut self.linked_files) {
            for files in [&mut self.traces, &mut self.stats_files, &mut self.counter_files] {
                if files.contains(&link)
                    && link.canonicalize().is_ok_and(|real| files.contains(&real))
                {
                    files.remove(&link);
                }
            }
        }
        Ok(std::mem::take(&mut self.outcome))
    }

    fn add_named_file(&mut self, file: PathBuf) {
        self.sort(&file);
        if self.outcome.has_capture || self.outcome.foreign.is_some() {
            return;
        }
        if let Some(kind) = Foreign::by_content(&file) {
            self.outcome.foreign = Some((kind, file));
        } else if ["csv", "tsv", "txt"].iter().any(|end| has_extension(&file, end)) {
            // It is taken for a table, so that the reader gets to say what is wrong with it.
            self.outcome.has_capture = true;
            self.stats_files.insert(file);
        }
    }

    /// Links come last, so that a folder which is also there itself keeps its own path.
    fn walk(&mut self, root: &Path) {
        let (mut folders, mut links) = (vec![root.to_owned()], BTreeSet::new());
        let mut seen = HashSet::new();
        while let Some(folder) = folders.pop().or_else(|| links.pop_first()) {
            let mut visit = || {
                let identity = folder.metadata().map(|it| (it.dev(), it.ino()))?;
                if !seen.insert(identity) {
                    return Ok(());
                }
                let folder = self.folders.entry(identity).or_insert_with(|| folder.clone()).clone();
                for entry in fs::read_dir(&folder)? {
                    let entry = entry?;
                    let (path, kind) = (entry.path(), entry.file_type()?);
                    if paths::is_hidden(&entry.file_name()) {
                        continue;
                    }
                    match kind.is_symlink().then(|| path.canonicalize()) {
                        None if kind.is_dir() => folders.push(path),
                        None => self.sort(&path),
                        // A link upwards would bring in the neighbouring runs.
                        Some(Ok(real)) if root.starts_with(&real) => {}
                        Some(Ok(real)) if real.is_dir() => _ = links.insert(path),
                        Some(Err(cause)) if file_name(&path).starts_with("ui_output_") => {
                            self.health.add(Issue::unreadable(&path, cause))
                        }
                        Some(_) => {
                            self.sort(&path);
                            self.linked_files.push(path);
                        }
                    }
                }
                io::Result::Ok(())
            };
            if let Err(error) = visit() {
                self.health.add(Issue::unreadable(&folder, error.kind()));
            }
        }
    }

    fn sort(&mut self, file: &Path) {
        let (name, folder) = (file_name(file), folder_of(file));
        let in_ui_folder = matches!(&*name, "filenames.json" | "code.json" | "att_output.csv")
            || names::wave_file(&name).is_some();
        if in_ui_folder && self.last_ui_folder != folder.as_os_str() && is_rocprofv2_ui(folder) {
            return self.note_foreign(Foreign::Rocprofv2Viewer, folder);
        } else if in_ui_folder {
            // Such a folder has thousands of files, and paths are slow to compare in order.
            if self.last_ui_folder != folder.as_os_str() {
                self.last_ui_folder = folder.into();
                self.ui_folders.insert(folder.to_owned());
            }
        } else if has_extension(file, "att") {
            self.traces.insert(file.to_owned());
        } else if is_stats_file(file) {
            self.stats_files.insert(file.to_owned());
        } else {
            return Foreign::by_name(file)
                .into_iter()
                .for_each(|kind| self.note_foreign(kind, file));
        }
        self.outcome.has_capture = true;
    }

    fn note_foreign(&mut self, kind: Foreign, path: &Path) {
        if kind == Foreign::Counters {
            self.counter_files.insert(path.to_owned());
        }
        let first = self.outcome.foreign.take().into_iter().chain([(kind, path.to_owned())]).min();
        self.outcome.foreign = first;
    }
}

pub(super) fn is_stats_file(file: &Path) -> bool {
    has_extension(file, "csv")
        && (file_name(file).starts_with("stats_ui_output_") || stats_csv::has_header(file))
}

/// rocprofv2's JSON shares file names with rocprofv3's, but not the format.
fn is_rocprofv2_ui(folder: &Path) -> bool {
    file_name(folder).strip_suffix("_ui").and_then(names::rocprofv2_kernel).is_some()
}
