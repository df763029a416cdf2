//! One thread's piece of the buffer file, mapped so that the kernel keeps it through a crash.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering::Release};

use wavelens_tracefile::format::{
    CHUNK_HEADER_BYTES, ChunkHeader, Head, MAX_GAP_NS, Tag, USED_WORD,
};

pub(crate) struct Mapping {
    words: *mut u64,
    bytes: usize,
}

impl Mapping {
    pub(crate) fn new(file: &File, offset: u64, bytes: usize) -> io::Result<Self> {
        let (access, fd) = (libc::PROT_READ | libc::PROT_WRITE, file.as_raw_fd());
        // SAFETY: a new mapping, at an address of the kernel's choice, disturbs nothing.
        let address = unsafe {
            libc::mmap(ptr::null_mut(), bytes, access, libc::MAP_SHARED, fd, offset as _)
        };
        if address == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: advice on our own mapping. Kernels before 5.14 refuse the second, which only
        // saves page faults.
        unsafe {
            libc::madvise(address, bytes, libc::MADV_DONTFORK);
            libc::madvise(address, bytes, libc::MADV_POPULATE_WRITE);
        }
        Ok(Self { words: address.cast(), bytes })
    }

    /// Stores a word after everything written before it, as a reader or a crash sees them.
    #[inline]
    fn publish(&self, index: usize, value: u64) {
        assert!(index < self.bytes / 8);
        // SAFETY: the word is aligned and inside the mapping.
        unsafe { AtomicU64::from_ptr(self.words.add(index)) }.store(value, Release);
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and no reference into it outlives a method.
        unsafe { libc::munmap(self.words.cast(), self.bytes) };
    }
}

pub(crate) struct Chunk {
    mapping: Mapping,
    used_bytes: usize,
    last_ns: u64,
}

impl Chunk {
    pub(crate) fn new(mapping: Mapping, header: ChunkHeader) -> Self {
        // Backwards, so that the magic word comes last.
        for (index, word) in header.to_words().into_iter().enumerate().rev() {
            mapping.publish(index, word);
        }
        Self { mapping, used_bytes: 0, last_ns: header.start_ns }
    }

    /// The size of a chunk that can take an event, and the time event that may precede it.
    #[inline]
    pub(crate) fn bytes_for(words: &[u64], text: &[u8]) -> usize {
        CHUNK_HEADER_BYTES + 24 + size_of_val(words) + text.len().next_multiple_of(8)
    }

    /// Returns false if there is no room. Time must not run backwards.
    #[inline(always)]
    pub(crate) fn append(
        &mut self,
        time_ns: u64,
        tag: Tag,
        code: u16,
        words: &[u64],
        text: &[u8],
    ) -> bool {
        if self.used_bytes + Self::bytes_for(words, text) > self.mapping.bytes {
            return false;
        }
        let mut gap_ns = time_ns - self.last_ns;
        self.last_ns = time_ns;
        // SAFETY: `bytes_for` counts both events, and they fit.
        unsafe {
            if gap_ns > MAX_GAP_NS {
                gap_ns = 0;
                self.write(
                    Head { tag: Tag::Time, code: 0, payload_bytes: 8, gap_ns },
                    &[time_ns],
                    &[],
                );
            }
            let payload_bytes = (size_of_val(words) + text.len()) as u16;
            self.write(Head { tag, code, payload_bytes, gap_ns }, words, text);
        }
        self.mapping.publish(USED_WORD, self.used_bytes as u64);
        true
    }

    /// # Safety
    /// The event must fit.
    #[inline(always)]
    unsafe fn write(&mut self, head: Head, words: &[u64], text: &[u8]) {
        // SAFETY: the caller's promise. Only this thread writes to the mapping.
        unsafe {
            let start = self.mapping.words.byte_add(CHUNK_HEADER_BYTES + self.used_bytes);
            start.write(head.to_word());
            start.add(1).copy_from_nonoverlapping(words.as_ptr(), words.len());
            let text_start = start.add(1 + words.len()).cast::<u8>();
            if !text.is_empty() {
                text_start.copy_from_nonoverlapping(text.as_ptr(), text.len());
            }
        }
        self.used_bytes += 8 + size_of_val(words) + text.len().next_multiple_of(8);
    }
}
