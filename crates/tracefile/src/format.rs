//! The layout of a buffer file, shared with the tracer that writes it. Not a stable interface.
//!
//! The file is made of little-endian 64-bit words: a header, then chunks, each a whole number of
//! pages. A chunk belongs to one thread, which only appends to it and raises the chunk's count of
//! used bytes after each event. So the file is valid at every instant.

use serde::{Deserialize, Serialize};

/// The first word of the file.
pub const FILE_MAGIC: u64 = u64::from_le_bytes(*b"WLTRACE\0");
/// The second word of the file. Any change to this module or to `operation` raises it.
pub const VERSION: u64 = 1;
/// The index of the header's word that is not zero once events could not be stored.
pub const OUT_OF_SPACE_WORD: usize = 2;
/// The size of the header's words. The last is the length of the [`Origin`] that follows, as JSON.
pub const FILE_HEADER_BYTES: usize = 32;
/// The alignment of chunks.
pub const PAGE_BYTES: usize = 4096;
/// The size of the largest chunk, and so the memory that a thread's buffer takes.
pub const MAX_CHUNK_BYTES: usize = 256 << 10;
/// The first word of a chunk.
pub const CHUNK_MAGIC: u64 = u64::from_le_bytes(*b"WLCHUNK\0");
/// The size of a [`ChunkHeader`] with its magic word.
pub const CHUNK_HEADER_BYTES: usize = 48;
/// The index of [`ChunkHeader::used_bytes`] among a chunk's words.
pub const USED_WORD: usize = 5;
/// The longest text of an event, which leaves room for words before it.
pub const MAX_TEXT_BYTES: usize = 65_000;
/// The longest gap that a [`Head`] can hold. A longer one takes a [`Tag::Time`] event.
pub const MAX_GAP_NS: u64 = (1 << 24) - 1;

/// The process that wrote a buffer file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The process id.
    pub pid: u32,
    /// When tracing began.
    pub start_ns: u64,
    /// The command line.
    pub command: Vec<String>,
    /// The machine, as rocprofv3's `metadata.node`.
    pub node: serde_json::Map<String, serde_json::Value>,
}

impl Origin {
    /// The start of a buffer file, padded to whole pages.
    pub fn file_header(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("plain data");
        let mut bytes = [FILE_MAGIC, VERSION, 0, json.len() as u64].map(u64::to_le_bytes).concat();
        bytes.extend(json);
        bytes.resize(bytes.len().next_multiple_of(PAGE_BYTES), 0);
        bytes
    }
}

/// The start of a chunk.
#[derive(Clone, Copy, Debug)]
pub struct ChunkHeader {
    /// The chunk's size, with this header.
    pub size_bytes: u64,
    /// Tells threads apart even when the kernel reuses an id.
    pub thread_serial: u64,
    /// The kernel's id of the thread.
    pub thread_id: u64,
    /// The time from which the first event's gap counts.
    pub start_ns: u64,
    /// The size of the complete events that follow.
    pub used_bytes: u64,
}

impl ChunkHeader {
    /// The header as it is stored.
    pub fn to_words(self) -> [u64; CHUNK_HEADER_BYTES / 8] {
        let Self { size_bytes, thread_serial, thread_id, start_ns, used_bytes } = self;
        [CHUNK_MAGIC, size_bytes, thread_serial, thread_id, start_ns, used_bytes]
    }

    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let [magic, size_bytes, thread_serial, thread_id, start_ns, used_bytes] =
            leading_words(bytes)?;
        let sound = magic == CHUNK_MAGIC
            && (PAGE_BYTES as u64..=MAX_CHUNK_BYTES as u64).contains(&size_bytes)
            && size_bytes.is_multiple_of(PAGE_BYTES as u64)
            && used_bytes <= size_bytes - CHUNK_HEADER_BYTES as u64;
        sound.then_some(Self { size_bytes, thread_serial, thread_id, start_ns, used_bytes })
    }
}

/// The type of an event, which gives the meaning of its code and payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tag {
    /// Payload: the absolute time.
    Time = 1,
    /// Code: an operation. Payload: its description as JSON. Precedes a thread's first use of it.
    Operation,
    /// Payload: a kernel's handle, then its name, which holds for this thread from now on.
    KernelName,
    /// Payload: the operating system's name of the thread.
    ThreadName,
    /// Code: an operation. Payload: its arguments.
    Enter,
    /// Code: an operation. Payload: what it stored through its arguments.
    Exit,
    /// Code: a [`Moment`]. Payload: its text.
    Moment,
    /// Code: a ROCTx library. Payload: the range's text.
    Push,
    /// Code: a ROCTx library. A push during a pause, kept only so that its pop closes nothing else.
    HiddenPush,
    /// Code: a ROCTx library.
    Pop,
    /// Code: a ROCTx library. Payload: the range's id, then its text.
    RangeStart,
    /// Code: a ROCTx library. Payload: the range's id.
    RangeStop,
    /// Recording stopped, so the ends of the open ranges will not be seen.
    Stop,
    /// The trace was written while recording went on.
    Flush,
}

impl Tag {
    const ALL: [Self; 14] = {
        use Tag::*;
        [
            Time, Operation, KernelName, ThreadName, Enter, Exit, Moment, Push, HiddenPush, Pop,
            RangeStart, RangeStop, Stop, Flush,
        ]
    };
}

/// The ROCTx calls that have no duration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
#[allow(missing_docs, reason = "named as in ROCTx")]
pub enum Moment {
    Mark,
    GetThreadId,
    ProfilerPause,
    ProfilerResume,
    NameOsThread,
    NameHsaAgent,
    NameHipDevice,
    NameHipStream,
}

/// The first word of an event. The payload follows, padded to whole words.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// The type of the event.
    pub tag: Tag,
    /// See [`Tag`].
    pub code: u16,
    /// The size of the payload before padding.
    pub payload_bytes: u16,
    /// The time since the chunk's previous event, at most [`MAX_GAP_NS`].
    pub gap_ns: u64,
}

impl Head {
    /// The head as it is stored.
    #[inline]
    pub fn to_word(self) -> u64 {
        self.tag as u64
            | u64::from(self.code) << 8
            | u64::from(self.payload_bytes) << 24
            | self.gap_ns << 40
    }

    pub(crate) fn parse(word: u64) -> Option<Self> {
        Some(Self {
            tag: *Tag::ALL.get(usize::from(word as u8).checked_sub(1)?)?,
            code: (word >> 8) as u16,
            payload_bytes: (word >> 24) as u16,
            gap_ns: word >> 40,
        })
    }
}

pub(crate) fn leading_words<const N: usize>(bytes: &[u8]) -> Option<[u64; N]> {
    Some(bytes.as_chunks().0.first_chunk::<N>()?.map(u64::from_le_bytes))
}
