//! Opens a buffer file and finds its chunks.

use std::fs::{File, TryLockError};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::format::{
    CHUNK_HEADER_BYTES, ChunkHeader, FILE_HEADER_BYTES, FILE_MAGIC, Origin, PAGE_BYTES, VERSION,
    leading_words,
};
use crate::merge::Merge;
use crate::pairing::{Pairing, Wanted};
use crate::{Error, Process, Record};

pub(crate) trait Source: Read + Seek {
    /// Reads up to `length` bytes, fewer at the end of the file.
    fn bytes_at(&mut self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(1 << 20) as usize);
        self.seek(SeekFrom::Start(offset))?;
        self.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl<T: Read + Seek> Source for T {}

/// Where a chunk is in the file.
pub(crate) struct ChunkEntry {
    pub(crate) offset: u64,
    pub(crate) header: ChunkHeader,
}

/// The events that a buffer file held when it was opened.
///
/// Damage after the header is skipped and becomes a warning of the [`Process`].
pub struct Recording {
    path: PathBuf,
    source: Box<dyn Source>,
    pub(crate) origin: Origin,
    chunks: Vec<ChunkEntry>,
    out_of_space: bool,
    damaged: bool,
    pub(crate) live: bool,
}

impl Recording {
    /// Opens a buffer file, which its process may still be writing.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::reading(path))?;
        // The tracer locks its file for as long as the process lives.
        let live = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        Self::new(path, Box::new(file), live)
    }

    /// Reads a buffer file that is in memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        Self::new(Path::new("buffer"), Box::new(Cursor::new(bytes)), false)
    }

    fn new(path: &Path, mut source: Box<dyn Source>, live: bool) -> Result<Self, Error> {
        let header = source.bytes_at(0, FILE_HEADER_BYTES as u64).map_err(Error::reading(path))?;
        let Some([FILE_MAGIC, version, out_of_space, origin_bytes]) = leading_words(&header) else {
            return Err(Error::invalid(path, "not a buffer file of the Wavelens tracer"));
        };
        if version != VERSION {
            let problem = format!(
                "buffer format {version}, but this Wavelens reads format {VERSION}; \
                 use the version that recorded it"
            );
            return Err(Error::invalid(path, problem));
        }
        // The command line is the bulk of it, and Linux limits that to a few megabytes.
        let json = source
            .bytes_at(FILE_HEADER_BYTES as u64, origin_bytes.min(64 << 20))
            .map_err(Error::reading(path))?;
        let origin = serde_json::from_slice(&json)
            .map_err(|cause| Error::invalid(path, format!("damaged header: {cause}")))?;
        let mut recording = Self {
            path: path.to_owned(),
            source,
            origin,
            chunks: Vec::new(),
            out_of_space: out_of_space != 0,
            damaged: false,
            live,
        };
        let first_chunk = (FILE_HEADER_BYTES + json.len()).next_multiple_of(PAGE_BYTES);
        recording.find_chunks(first_chunk as u64).map_err(Error::reading(path))?;
        Ok(recording)
    }

    fn find_chunks(&mut self, mut offset: u64) -> io::Result<()> {
        let file_bytes = self.source.seek(SeekFrom::End(0))?;
        while offset < file_bytes {
            let bytes = self.source.bytes_at(offset, CHUNK_HEADER_BYTES as u64)?;
            if let Some(header) = ChunkHeader::parse(&bytes) {
                self.chunks.push(ChunkEntry { offset, header });
                offset += header.size_bytes;
            } else {
                // A chunk whose thread has not yet stored the magic word is no damage, even if
                // the thread catches up and fills later pages while we look.
                self.damaged |= leading_words(&bytes) != Some([0]) && !self.live;
                offset += PAGE_BYTES as u64;
            }
        }
        self.chunks.sort_by_key(|chunk| chunk.header.start_ns);
        Ok(())
    }

    /// Gives every record to `visit`, in the order in which they ended.
    ///
    /// Memory grows with the number of threads and of open ranges, not with the number of records.
    pub fn records(
        &mut self,
        mut visit: impl FnMut(&Record) -> io::Result<()>,
    ) -> Result<Process, Error> {
        self.replay(Wanted::All, &mut visit)
    }

    pub(crate) fn replay(
        &mut self,
        wanted: Wanted,
        visit: &mut dyn FnMut(&Record) -> io::Result<()>,
    ) -> Result<Process, Error> {
        let mut pairing = Pairing::new(&self.origin, wanted, visit);
        let mut merge = Merge::new(&mut *self.source, &self.chunks);
        while let Some(event) = merge.next().map_err(Error::reading(&self.path))? {
            pairing.apply(&event).map_err(Error::Visitor)?;
        }
        let damaged = self.damaged || merge.damaged || pairing.damaged;
        let mut process = pairing.finish().map_err(Error::Visitor)?;
        let path = self.path.display();
        if damaged {
            process.warnings.push(format!("{path} is damaged or cut short: events are missing"));
        }
        if self.out_of_space {
            process.warnings.push(format!("{path} could not grow: later events are missing"));
        }
        Ok(process)
    }
}
