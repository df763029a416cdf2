//! Names and folders. A gzip'd file goes by the name that it had before.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

const GZIP: &str = ".gz";

pub(super) fn is_gzipped(file: &Path) -> bool {
    file.as_os_str().as_encoded_bytes().ends_with(GZIP.as_bytes())
}

pub(super) fn file_name(path: &Path) -> Cow<'_, str> {
    let name = if is_gzipped(path) { path.file_stem() } else { path.file_name() };
    name.map(OsStr::to_string_lossy).unwrap_or_default()
}

pub(super) fn file_stem(path: &Path) -> String {
    let name = file_name(path);
    name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).to_owned()
}

pub(super) fn has_extension(file: &Path, extension: &str) -> bool {
    file_name(file).rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The file `name` in `folder`, as it is or gzip'd.
pub(super) fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    stored(&folder.join(name))
}

/// `file`, or else its gzip'd form.
pub(super) fn stored(file: &Path) -> Option<PathBuf> {
    let gzipped = || Some(file.with_added_extension(&GZIP[1..])).filter(|file| file.exists());
    if file.exists() { Some(file.to_owned()) } else { gzipped() }
}

/// macOS leaves a `._name` companion beside each file that it copies or archives.
pub(super) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The entries of one folder, in order of name; none if it cannot be listed.
pub(super) fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    names.sort_unstable();
    names.iter().filter(|name| !is_hidden(name)).map(|name| folder.join(name)).collect()
}

/// The size of a file as it is stored, or 0.
pub(super) fn size(file: &Path) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}
