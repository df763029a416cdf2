//! The bytes of a trace, mapped so that its size costs no memory.
//!
//! Reading a part of a map that the file no longer has raises SIGBUS. The handler here puts zeros
//! in the file's place, so that the reader ends normally and can say what happened.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::Deref;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::{io, mem, ptr};

use memmap2::Mmap;

use super::{paths, text};

/// Below this, reading is quicker than mapping.
const SMALLEST_MAP: u64 = 64 << 10;

/// The content of a trace file. It dereferences to the bytes.
pub struct TraceBytes(Content);

enum Content {
    Read(Vec<u8>),
    Mapped(Mmap, File, &'static Watch),
}

impl TraceBytes {
    /// Maps or reads `path`.
    pub fn open(path: &Path) -> io::Result<TraceBytes> {
        if !paths::is_gzipped(path) && paths::size(path) >= SMALLEST_MAP {
            let file = text::open(path)?;
            // SAFETY: the map is only read, by readers that accept any bytes, and it is watched.
            let map = unsafe { Mmap::map(&file) }?;
            if let Some(watch) = Watch::begin(&map) {
                return Ok(TraceBytes(Content::Mapped(map, file, watch)));
            }
        }
        text::bytes(path, u64::MAX).map(|bytes| TraceBytes(Content::Read(bytes)))
    }

    /// Fails if the file has lost bytes since it was opened, which were then read as zeros.
    pub fn check_whole(&self) -> io::Result<()> {
        let Content::Mapped(map, file, watch) = &self.0 else { return Ok(()) };
        if watch.has_faulted.load(SeqCst) || file.metadata()?.len() < map.len() as u64 {
            return Err(io::Error::other("the file was truncated while it was read"));
        }
        Ok(())
    }
}

impl Deref for TraceBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.0 {
            Content::Read(bytes) => bytes,
            Content::Mapped(map, ..) => map,
        }
    }
}

impl Drop for TraceBytes {
    fn drop(&mut self) {
        if let Content::Mapped(.., watch) = self.0 {
            watch.end.store(0, SeqCst);
            watch.start.store(0, SeqCst);
        }
    }
}

/// The addresses of one map. A handler can take no lock, so these are atomics in a fixed table.
struct Watch {
    start: AtomicUsize,
    end: AtomicUsize,
    has_faulted: AtomicBool,
}

static WATCHES: [Watch; 1024] = [const {
    Watch {
        start: AtomicUsize::new(0),
        end: AtomicUsize::new(0),
        has_faulted: AtomicBool::new(false),
    }
}; _];
static EARLIER_ACTION: OnceLock<libc::sigaction> = OnceLock::new();

impl Watch {
    fn begin(map: &[u8]) -> Option<&'static Watch> {
        EARLIER_ACTION.get_or_init(install_handler);
        let range = map.as_ptr_range();
        let claim = |watch: &&Watch| {
            watch.start.compare_exchange(0, range.start.addr(), SeqCst, SeqCst).is_ok()
        };
        let watch = WATCHES.iter().find(claim)?;
        watch.has_faulted.store(false, SeqCst);
        watch.end.store(range.end.addr(), SeqCst);
        Some(watch)
    }
}

fn install_handler() -> libc::sigaction {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the form that SA_SIGINFO asks for.
    unsafe {
        let (mut ours, mut earlier): (libc::sigaction, _) = (mem::zeroed(), mem::zeroed());
        ours.sa_sigaction = on_bus_error as *const () as usize;
        ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(libc::SIGBUS, &ours, &mut earlier);
        earlier
    }
}

extern "C" fn on_bus_error(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the system passes the record of the fault.
    let address = unsafe { (*info).si_addr() }.addr();
    for watch in &WATCHES {
        let (start, end) = (watch.start.load(SeqCst), watch.end.load(SeqCst));
        if start != 0 && (start..end).contains(&address) && watch.start.load(SeqCst) == start {
            watch.has_faulted.store(true, SeqCst);
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
            // SAFETY: this replaces exactly the pages of a map that is ours, by readable ones.
            let zeros =
                unsafe { libc::mmap(start as _, end - start, libc::PROT_READ, flags, -1, 0) };
            if zeros != libc::MAP_FAILED {
                return;
            }
        }
    }
    // SAFETY: not ours, so the earlier action is put back and gets the signal.
    unsafe {
        libc::sigaction(
            libc::SIGBUS,
            EARLIER_ACTION.get().unwrap_or(&mem::zeroed()),
            ptr::null_mut(),
        );
        libc::raise(libc::SIGBUS);
    }
}

#[test]
fn a_file_that_shrinks_reads_as_zeros_and_says_so() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, vec![7; 1 << 20]).unwrap();
    let bytes = TraceBytes::open(file.path()).unwrap();
    assert!(bytes[1 << 19] == 7 && bytes.check_whole().is_ok());
    file.as_file().set_len(100).unwrap();
    assert_eq!(*std::hint::black_box(&bytes[(1 << 20) - 1]), 0);
    assert!(bytes.check_whole().is_err());
}
