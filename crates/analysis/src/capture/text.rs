//! Reads the files of a capture, which may come from anyone.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::MultiGzDecoder;
use serde::de::DeserializeOwned;

use super::paths;
use crate::Issue;

/// The most that `packed` bytes may unpack to. Real captures shrink to a tenth or so.
pub(super) fn unpacked_limit(packed: u64) -> u64 {
    packed.saturating_mul(100).clamp(1 << 30, 32 << 30)
}

pub(super) fn over_limit(limit: u64) -> io::Error {
    let mib = limit >> 20;
    io::Error::other(format!("it unpacks to more than the limit of {mib} MiB; unpack it yourself"))
}

/// Opens a regular file. A pipe or a device could block for ever.
pub(super) fn open(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

/// The content of a file, unpacked if it is gzip'd.
pub(super) fn reader(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = open(path)?;
    Ok(if paths::is_gzipped(path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
}

/// At most `max_bytes` from the start of a file's content.
pub(super) fn bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    refill(&mut bytes, path, max_bytes).map(|()| bytes)
}

fn refill(bytes: &mut Vec<u8>, path: &Path, max_bytes: u64) -> io::Result<()> {
    let size = paths::size(path);
    bytes.clear();
    let limit = if paths::is_gzipped(path) { unpacked_limit(size) } else { u64::MAX - 1 };
    bytes.try_reserve_exact(size.min(max_bytes) as usize)?;
    reader(path)?.take(max_bytes.min(limit + 1)).read_to_end(bytes)?;
    if bytes.len() as u64 > limit { Err(over_limit(limit)) } else { Ok(()) }
}

/// Applies `look` to the text of at most `max_bytes` at the start of a file.
pub(super) fn with_text<T>(
    path: &Path,
    max_bytes: u64,
    look: impl FnOnce(&str) -> T,
) -> Result<T, Issue> {
    with_text_in(&mut Vec::new(), path, max_bytes, look)
}

/// The same, in a buffer of the caller's.
pub(super) fn with_text_in<T>(
    bytes: &mut Vec<u8>,
    path: &Path,
    max_bytes: u64,
    look: impl FnOnce(&str) -> T,
) -> Result<T, Issue> {
    refill(bytes, path, max_bytes).map_err(|cause| Issue::unreadable(path, cause))?;
    if bytes.is_empty() {
        return Err(Issue::unreadable(path, "the file is empty"));
    }
    Ok(look(&encoding_rs::UTF_8.decode(bytes).0))
}

pub(super) fn read(path: &Path) -> Result<String, Issue> {
    with_text(path, u64::MAX, str::to_owned)
}

/// Reads a JSON file. The parser refuses values nested more than 128 deep.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Issue> {
    with_text(path, u64::MAX, |json| serde_json::from_str(json))?
        .map_err(|cause| bad_json(path, cause))
}

pub(super) fn bad_json(path: &Path, cause: impl std::fmt::Display) -> Issue {
    Issue::unreadable(path, format_args!("not the JSON that rocprofv3 writes: {cause}"))
}

/// The file that a capture calls `name`, unless the name leads out of `folder`. The file need not
/// exist, and may be a link.
pub(super) fn inside(folder: &Path, name: &str) -> Result<PathBuf, Issue> {
    if Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        return Ok(folder.join(name));
    }
    Err(Issue::unreadable(
        folder,
        format_args!("{name:?} leads out of the folder, and was not read"),
    ))
}
