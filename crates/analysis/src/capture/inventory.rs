//! Walks the given paths and sorts the files by what they are.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::{names, stats_csv};
use crate::{Error, Health, Issue};

/// Paths are canonical in their folder part, so that a file reached twice counts once.
#[derive(Debug, Default)]
pub(super) struct Inventory {
    pub(super) traces: BTreeSet<PathBuf>,
    pub(super) ui_folders: BTreeSet<PathBuf>,
    pub(super) stats_files: BTreeSet<PathBuf>,
    pub(super) health: Health,
    /// How many parts of a capture were met, repeats included.
    found: usize,
}

impl Inventory {
    pub(super) fn add(&mut self, path: &Path) -> Result<(), Error> {
        let io_error = |cause| Error::Io { path: path.to_owned(), cause };
        let before = self.found;
        if fs::metadata(path).map_err(io_error)?.is_dir() {
            fs::read_dir(path).map_err(io_error)?;
            self.walk(&path.canonicalize().map_err(io_error)?);
        } else {
            let file = in_canonical_folder(path).map_err(io_error)?;
            // A file that is asked for by name is a table unless it is something else, so that its
            // reader gets to say what is wrong with it.
            if !self.sort(&file) && ["csv", "tsv", "txt"].iter().any(|e| has_extension(&file, e)) {
                self.found += 1;
                self.stats_files.insert(file);
            }
        }
        if self.found == before { Err(Error::NoCapture { path: path.to_owned() }) } else { Ok(()) }
    }

    fn walk(&mut self, root: &Path) {
        // macOS leaves a `._name` companion beside each file that it copies or archives.
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(visible) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => _ = self.sort(entry.path()),
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    self.health.add(Issue::unreadable(&path, io::Error::from(error).kind()));
                }
            }
        }
    }

    /// Files `file` away, and tells whether it is part of a capture.
    fn sort(&mut self, file: &Path) -> bool {
        let (name, folder) = (file_name(file), folder_of(file));
        let in_ui_folder = matches!(&*name, "filenames.json" | "code.json" | "att_output.csv")
            || names::wave_file(&name).is_some();
        if has_extension(file, "att") {
            self.traces.insert(file.to_owned());
        } else if in_ui_folder && !is_rocprofv2_ui(folder) {
            self.ui_folders.insert(folder.to_owned());
        } else if is_stats_file(file) {
            self.stats_files.insert(file.to_owned());
        } else {
            return false;
        }
        self.found += 1;
        true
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

fn in_canonical_folder(file: &Path) -> io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    Ok(folder_of(&file).canonicalize()?.join(file.file_name().unwrap_or_default()))
}

/// The entries of one folder, in order of name; none if it cannot be listed.
pub(super) fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort();
    paths
}

pub(super) fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

pub(super) fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().map(OsStr::to_string_lossy).unwrap_or_default()
}

pub(super) fn file_stem(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_stem().map(OsStr::to_string_lossy).unwrap_or_default()
}
