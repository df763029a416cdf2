//! The file behind the threads' buffers.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use wavelens_tracefile::format::OUT_OF_SPACE_WORD;

use crate::chunk::Mapping;
use crate::warn;

pub(crate) struct BufferFile {
    pub(crate) path: PathBuf,
    /// Locked, to show that the process lives. It is checked before each use, since a program may
    /// close every descriptor and reuse the number.
    lock: ManuallyDrop<File>,
    identity: (u64, u64),
    size_bytes: AtomicU64,
    closed: AtomicBool,
}

impl BufferFile {
    pub(crate) fn create(path: PathBuf, header: &[u8]) -> io::Result<Self> {
        let mut file = File::create_new(&path)?;
        // Some network file systems have no locks, and tracing works without.
        let _ = file.lock();
        let metadata = file.write_all(header).and_then(|()| file.metadata());
        let metadata = metadata.inspect_err(|_| drop(fs::remove_file(&path)))?;
        Ok(Self {
            path,
            lock: ManuallyDrop::new(file),
            identity: identity(&metadata),
            size_bytes: AtomicU64::new(header.len() as u64),
            closed: AtomicBool::new(false),
        })
    }

    /// Grows the file and maps the new part. After one failure there are no more attempts.
    pub(crate) fn grow(&self, bytes: usize) -> Option<Mapping> {
        if self.closed.load(Relaxed) {
            return None;
        }
        self.try_grow(bytes).inspect_err(|cause| self.give_up(cause)).ok()
    }

    fn try_grow(&self, bytes: usize) -> io::Result<Mapping> {
        static ZEROS: [u8; 64 << 10] = [0; _];
        let file = self.reopen()?;
        let offset = self.size_bytes.fetch_add(bytes as u64, Relaxed);
        // Writing claims the disk space, so that a full disk is an error here and not a `SIGBUS`
        // later. It also fills the page cache faster than faults do.
        for done in (0..bytes).step_by(ZEROS.len()) {
            file.write_all_at(&ZEROS[..ZEROS.len().min(bytes - done)], offset + done as u64)?;
        }
        Mapping::new(&file, offset, bytes)
    }

    fn reopen(&self) -> io::Result<File> {
        let file = OpenOptions::new().read(true).write(true).open(&self.path)?;
        match identity(&file.metadata()?) == self.identity {
            true => Ok(file),
            false => Err(io::Error::other("another file took its place")),
        }
    }

    fn give_up(&self, cause: &io::Error) {
        if !self.closed.swap(true, Relaxed) {
            warn(format_args!(
                "recording ends early: cannot grow {}: {cause}",
                self.path.display()
            ));
            let flag_offset = OUT_OF_SPACE_WORD as u64 * 8;
            let _ = match self.lock_is_ours() {
                true => self.lock.write_all_at(&[1], flag_offset),
                false => self.reopen().and_then(|file| file.write_all_at(&[1], flag_offset)),
            };
        }
    }

    pub(crate) fn remove(&self) {
        self.closed.store(true, Relaxed);
        let _ = fs::remove_file(&self.path);
    }

    /// In a forked child, closes the copy of the descriptor that would keep the parent's lock held.
    pub(crate) fn release_inherited_lock(&self) {
        if self.lock_is_ours() {
            // SAFETY: the descriptor is ours, and the child never uses this object again.
            unsafe { libc::close(self.lock.as_raw_fd()) };
        }
    }

    fn lock_is_ours(&self) -> bool {
        self.lock.metadata().is_ok_and(|metadata| identity(&metadata) == self.identity)
    }
}

fn identity(metadata: &Metadata) -> (u64, u64) {
    (metadata.dev(), metadata.ino())
}
