//! Each thread's own stream of events. Appending takes no lock and shares no cache line.

use std::cell::{RefCell, RefMut};
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Once, OnceLock};

use wavelens_tracefile::format::{ChunkHeader, MAX_CHUNK_BYTES, MAX_TEXT_BYTES, PAGE_BYTES, Tag};

use crate::chunk::Chunk;
use crate::clock::Clock;
use crate::hip::Described;
use crate::session::Session;
use crate::settings::Settings;
use crate::{state, warn};

thread_local! {
    /// Has no destructor, because the program's own destructors still make calls.
    static LOG: ManuallyDrop<RefCell<ThreadLog>> =
        const { ManuallyDrop::new(RefCell::new(ThreadLog::new())) };
}

pub(crate) struct ThreadLog {
    pub(crate) clock: Clock,
    pub(crate) described: Described,
    chunk: Option<Chunk>,
    /// Starts small and grows, so that short-lived threads take little of the file.
    next_chunk_bytes: usize,
    /// 0 until the first chunk.
    serial: u64,
    last_ns: u64,
    /// Events before this time are known to be in the window.
    wanted_until_ns: u64,
}

/// The current thread's log. It cannot be sent to another, and is worth keeping for the length of
/// a call, since thread-local storage is slow to reach from a shared library.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct LogHandle(&'static RefCell<ThreadLog>);

impl LogHandle {
    #[inline(always)]
    pub(crate) fn current() -> Self {
        // SAFETY: the log is never dropped, so it lasts as long as the one thread that can use it.
        Self(unsafe { &*LOG.with(|log| &raw const **log) })
    }

    /// Gives `None` if a signal handler interrupted this thread's own use of its log.
    #[inline(always)]
    pub(crate) fn borrow(self) -> Option<RefMut<'static, ThreadLog>> {
        self.0.try_borrow_mut().ok()
    }
}

pub(crate) fn with<T>(action: impl FnOnce(&mut ThreadLog) -> T) {
    LogHandle::current().borrow().map(|mut log| action(&mut log));
}

/// In a forked child, which has none of the parent's mappings, starts afresh without unmapping.
pub(crate) fn forget() {
    with(|log| std::mem::forget(std::mem::replace(log, ThreadLog::new())));
}

impl ThreadLog {
    const fn new() -> Self {
        Self {
            clock: Clock::new(),
            described: Described::new(),
            chunk: None,
            next_chunk_bytes: PAGE_BYTES,
            serial: 0,
            last_ns: 0,
            wanted_until_ns: 0,
        }
    }

    /// Whether `--delay` and `--duration` allow an event at this time.
    #[inline]
    pub(crate) fn in_window(&mut self, time_ns: u64) -> bool {
        time_ns < self.wanted_until_ns || self.check_window(time_ns)
    }

    #[cold]
    fn check_window(&mut self, time_ns: u64) -> bool {
        let window_ns = &Settings::get().window_ns;
        if window_ns.contains(&time_ns) {
            self.wanted_until_ns = window_ns.end;
            return true;
        }
        if time_ns >= window_ns.end && state::stop() && Session::with_buffer().is_some() {
            self.append(window_ns.end, Tag::Stop, 0, &[], &[]);
        }
        false
    }

    /// Returns whether the event was stored.
    #[inline(always)]
    pub(crate) fn append(
        &mut self,
        time_ns: u64,
        tag: Tag,
        code: u16,
        words: &[u64],
        text: &[u8],
    ) -> bool {
        let text = &text[..text.len().min(MAX_TEXT_BYTES)];
        self.last_ns = self.last_ns.max(time_ns);
        self.chunk.as_mut().is_some_and(|chunk| chunk.append(self.last_ns, tag, code, words, text))
            || self.append_to_new_chunk(tag, code, words, text)
    }

    #[cold]
    fn append_to_new_chunk(&mut self, tag: Tag, code: u16, words: &[u64], text: &[u8]) -> bool {
        let _errno = KeptErrno::new();
        let is_first = self.serial == 0;
        // With room for the thread's name.
        let needed_bytes = Chunk::bytes_for(words, text) + 64;
        self.chunk = None;
        self.chunk = self.new_chunk(needed_bytes.next_multiple_of(PAGE_BYTES));
        let Some(chunk) = &mut self.chunk else {
            state::stop();
            return false;
        };
        if is_first {
            chunk.append(self.last_ns, Tag::ThreadName, 0, &[], &thread_name());
        }
        chunk.append(self.last_ns, tag, code, words, text)
    }

    fn new_chunk(&mut self, needed_bytes: usize) -> Option<Chunk> {
        static LAST_SERIAL: AtomicU64 = AtomicU64::new(0);
        static REPORTED: Once = Once::new();
        let report = |error| REPORTED.call_once(|| warn(error));
        let size_bytes = self.next_chunk_bytes.max(needed_bytes);
        let mapping = Session::current().create_buffer().map_err(report).ok()?.grow(size_bytes)?;
        self.next_chunk_bytes = (size_bytes * 2).min(MAX_CHUNK_BYTES);
        if self.serial == 0 {
            self.serial = LAST_SERIAL.fetch_add(1, Relaxed) + 1;
        }
        unmap_when_thread_ends();
        let header = ChunkHeader {
            size_bytes: size_bytes as u64,
            thread_serial: self.serial,
            // SAFETY: the call has no arguments. Its glibc wrapper is newer than we require.
            thread_id: unsafe { libc::syscall(libc::SYS_gettid) } as u64,
            start_ns: self.last_ns,
            used_bytes: 0,
        };
        Some(Chunk::new(mapping, header))
    }
}

/// Hides our system calls from the program.
struct KeptErrno(i32);

impl KeptErrno {
    fn new() -> Self {
        Self(std::io::Error::last_os_error().raw_os_error().unwrap_or(0))
    }
}

impl Drop for KeptErrno {
    fn drop(&mut self) {
        // SAFETY: the location is this thread's own.
        unsafe { *libc::__errno_location() = self.0 };
    }
}

fn thread_name() -> Vec<u8> {
    let mut name = [0u8; 16];
    // SAFETY: the kernel writes at most 16 bytes.
    unsafe { libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr()) };
    CStr::from_bytes_until_nul(&name).unwrap_or_default().to_bytes().to_vec()
}

/// A key's destructor runs after those of `thread_local` objects, and again if it is set again.
fn unmap_when_thread_ends() {
    extern "C" fn unmap(_: *mut c_void) {
        with(|log| (log.chunk, log.next_chunk_bytes) = (None, PAGE_BYTES));
    }
    static KEY: OnceLock<Option<libc::pthread_key_t>> = OnceLock::new();
    let key = KEY.get_or_init(|| {
        let mut key = 0;
        // SAFETY: `key` is a valid place, and the destructor is never unloaded.
        (unsafe { libc::pthread_key_create(&mut key, Some(unmap)) } == 0).then_some(key)
    });
    if let Some(key) = *key {
        // SAFETY: the key exists, and its value is never read through.
        unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) };
    }
}
