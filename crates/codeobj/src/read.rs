//! Fetches bytes, within the size limit.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result, from_io};

/// The most that one file, decompressed bundle or debug section may hold.
pub(crate) const MAX_BYTES: u64 = 8 << 30;

pub(crate) fn check_size(size: u64) -> Result<()> {
    if size > MAX_BYTES {
        let cause = format!("{size} bytes is over the limit of {} GiB", MAX_BYTES >> 30);
        return Err(Error::new(ErrorKind::TooLarge, cause));
    }
    Ok(())
}

/// Fails unless `size` bytes could be had now. None of them is touched.
pub(crate) fn check_memory(size: u64) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(usize::try_from(size).unwrap_or(usize::MAX));
    // An allocation that is never used may be optimised away.
    std::hint::black_box(probe);
    let cause = |_| format!("it needs {} MiB of memory, which is not available", size >> 20);
    reserved.map_err(|error| Error::new(ErrorKind::TooLarge, cause(error)))
}

/// Reads `size` bytes. The buffer grows with the data, so a false size reserves nothing.
pub(crate) fn exactly(source: impl Read, size: u64) -> Result<Vec<u8>> {
    check_size(size)?;
    let mut bytes = Vec::new();
    source.take(size).read_to_end(&mut bytes).map_err(from_io)?;
    if bytes.len() as u64 != size {
        return Err(Error::malformed(format!("cut short after {} of {size} bytes", bytes.len())));
    }
    Ok(bytes)
}

/// Reads part of a file; without a size, up to its end.
pub(crate) fn file_range(path: &Path, offset: u64, size: Option<u64>) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(from_io)?;
    // Opening a pipe or reading a device could block for ever.
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Io, "not a regular file"));
    }
    let mut file = File::open(path).map_err(from_io)?;
    file.seek(SeekFrom::Start(offset)).map_err(from_io)?;
    exactly(file, size.unwrap_or(metadata.len().saturating_sub(offset)))
}

/// The `size` bytes at `offset`, if all are there.
pub(crate) fn slice(bytes: &[u8], offset: u64, size: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(size).ok()?)
}
