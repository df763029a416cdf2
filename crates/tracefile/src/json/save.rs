//! Turns buffer files into a JSON file that is either whole or absent.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::write::JsonWriter;
use crate::{Error, Process, Recording};

/// What [`save_json`] wrote.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Saved {
    /// One for each buffer file.
    pub processes: Vec<Process>,
    /// The number of HIP calls.
    pub calls: u64,
    /// The number of ROCTx ranges, marks and other calls.
    pub markers: u64,
    /// Whether a process was still writing one of the buffer files.
    pub live: bool,
}

/// Writes the buffer files, which it leaves as they are, as one trace with a process for each.
///
/// On failure, an earlier file at `output` is untouched.
pub fn save_json(buffers: &[impl AsRef<Path>], output: &Path) -> Result<Saved, Error> {
    let failed = |cause| Error::Write { path: output.to_owned(), cause };
    // Renaming would replace a link or a device instead of writing to it.
    let target = output.canonicalize().unwrap_or_else(|_| output.to_owned());
    if target.exists() && !target.is_file() {
        return Err(failed(io::Error::other("not a regular file")));
    }
    let mut partial = target.clone().into_os_string();
    partial.push(".partial");
    let partial = PathBuf::from(partial);

    let saved = File::create(&partial).map_err(Error::Visitor).and_then(|mut file| {
        let saved = write_json(buffers, &mut file)?;
        fs::rename(&partial, &target).map(|()| saved).map_err(Error::Visitor)
    });
    saved.map_err(|error| {
        let _ = fs::remove_file(&partial);
        match error {
            Error::Visitor(cause) => failed(cause),
            other => other,
        }
    })
}

/// Writes what [`save_json`] does to any writer, whose failure becomes [`Error::Visitor`].
pub fn write_json(buffers: &[impl AsRef<Path>], out: &mut dyn io::Write) -> Result<Saved, Error> {
    let mut writer = JsonWriter::begin(out)?;
    let mut saved = Saved::default();
    for buffer in buffers {
        let mut recording = Recording::open(buffer.as_ref())?;
        saved.live |= recording.live;
        saved.processes.push(writer.process(&mut recording)?);
    }
    (saved.calls, saved.markers) = (writer.calls, writer.markers);
    writer.finish()?;
    Ok(saved)
}
