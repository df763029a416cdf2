//! Reads the text files of a capture, which may come from anyone.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::Issue;

/// Opens a regular file. A pipe or a device could block for ever.
pub(super) fn open(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

/// Applies `look` to the text of at most `max_bytes` at the start of a file.
pub(super) fn with_text<T>(
    path: &Path,
    max_bytes: u64,
    look: impl FnOnce(&str) -> T,
) -> Result<T, Issue> {
    let read = || {
        let (file, mut bytes) = (open(path)?, Vec::new());
        bytes.try_reserve_exact(file.metadata()?.len().min(max_bytes) as usize)?;
        file.take(max_bytes).read_to_end(&mut bytes)?;
        io::Result::Ok(look(&encoding_rs::UTF_8.decode(&bytes).0))
    };
    read().map_err(|cause| Issue::unreadable(path, cause))
}

pub(super) fn read(path: &Path) -> Result<String, Issue> {
    with_text(path, u64::MAX, str::to_owned)
}

/// Reads a JSON file. The parser refuses values nested more than 128 deep.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Issue> {
    with_text(path, u64::MAX, |json| serde_json::from_str(json))?
        .map_err(|cause| bad_json(path, cause))
}

pub(super) fn bad_json(path: &Path, cause: impl std::fmt::Display) -> Issue {
    Issue::unreadable(path, format_args!("not the JSON that rocprofv3 writes: {cause}"))
}

/// The file that a capture calls `name`, unless the name or a link leads out of the canonical
/// `folder`. The file need not exist.
pub(super) fn inside(folder: &Path, name: &str) -> Result<PathBuf, Issue> {
    let path = folder.join(name);
    let plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    // Resolving a path costs a system call for each of its parts, and most names need none.
    let may_be_link = name.contains('/') || path.is_symlink();
    if plain && !(may_be_link && path.canonicalize().is_ok_and(|real| !real.starts_with(folder))) {
        Ok(path)
    } else {
        Err(Issue::unreadable(
            folder,
            format_args!("{name:?} leads out of the folder, and was not read"),
        ))
    }
}
