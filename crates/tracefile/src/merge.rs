//! Yields the events of all threads in order of time, holding only the chunks that overlap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io;
use std::ops::Range;

use crate::format::{CHUNK_HEADER_BYTES, Head, Tag, leading_words};
use crate::recording::{ChunkEntry, Source};

pub(crate) struct Event<'a> {
    pub(crate) tag: Tag,
    pub(crate) code: u16,
    pub(crate) payload: &'a [u8],
    pub(crate) time_ns: u64,
    pub(crate) thread_serial: u64,
    pub(crate) thread_id: u64,
}

/// A loaded chunk, and the event of it that is due next.
struct Cursor {
    bytes: Vec<u8>,
    time_ns: u64,
    head: Head,
    payload: Range<usize>,
}

enum Step {
    Event,
    End,
    Damaged,
}

impl Cursor {
    fn before_first_event(bytes: Vec<u8>, time_ns: u64) -> Self {
        let head = Head { tag: Tag::Time, code: 0, payload_bytes: 0, gap_ns: 0 };
        Self { bytes, time_ns, head, payload: 0..0 }
    }

    fn advance(&mut self) -> Step {
        let position = self.payload.end.next_multiple_of(8);
        if position >= self.bytes.len() {
            return Step::End;
        }
        self.read_event(position).map_or(Step::Damaged, |()| Step::Event)
    }

    fn read_event(&mut self, position: usize) -> Option<()> {
        let [word] = leading_words(&self.bytes[position..])?;
        self.head = Head::parse(word)?;
        self.payload = position + 8..position + 8 + usize::from(self.head.payload_bytes);
        let payload = self.bytes.get(self.payload.clone())?;
        self.time_ns = match self.head.tag {
            Tag::Time => leading_words::<1>(payload)?[0].max(self.time_ns),
            _ => self.time_ns.checked_add(self.head.gap_ns)?,
        };
        Some(())
    }
}

/// Time, then the chunk's offset, which keeps a thread's order among equal times; then its index.
type Turn = Reverse<(u64, u64, usize)>;

pub(crate) struct Merge<'a> {
    source: &'a mut dyn Source,
    /// In order of their start.
    chunks: &'a [ChunkEntry],
    /// One for each chunk that has been reached. A finished one holds no bytes.
    cursors: Vec<Cursor>,
    waiting: BinaryHeap<Turn>,
    current: Option<usize>,
    pub(crate) damaged: bool,
}

impl<'a> Merge<'a> {
    pub(crate) fn new(source: &'a mut dyn Source, chunks: &'a [ChunkEntry]) -> Self {
        let (cursors, waiting) = Default::default();
        Self { source, chunks, cursors, waiting, current: None, damaged: false }
    }

    pub(crate) fn next(&mut self) -> io::Result<Option<Event<'_>>> {
        if let Some(index) = self.current.take() {
            self.queue_next_event(index);
        }
        while let Some(chunk) = self.chunks.get(self.cursors.len())
            && self.waiting.peek().is_none_or(|Reverse(due)| chunk.header.start_ns <= due.0)
        {
            self.load(chunk)?;
        }
        let Some(Reverse((time_ns, _, index))) = self.waiting.pop() else { return Ok(None) };
        self.current = Some(index);
        let (cursor, header) = (&self.cursors[index], &self.chunks[index].header);
        Ok(Some(Event {
            tag: cursor.head.tag,
            code: cursor.head.code,
            payload: &cursor.bytes[cursor.payload.clone()],
            time_ns,
            thread_serial: header.thread_serial,
            thread_id: header.thread_id,
        }))
    }

    fn load(&mut self, ChunkEntry { offset, header }: &ChunkEntry) -> io::Result<()> {
        let bytes = self.source.bytes_at(offset + CHUNK_HEADER_BYTES as u64, header.used_bytes)?;
        self.damaged |= (bytes.len() as u64) < header.used_bytes;
        self.cursors.push(Cursor::before_first_event(bytes, header.start_ns));
        self.queue_next_event(self.cursors.len() - 1);
        Ok(())
    }

    fn queue_next_event(&mut self, index: usize) {
        let cursor = &mut self.cursors[index];
        match cursor.advance() {
            Step::Event => {
                self.waiting.push(Reverse((cursor.time_ns, self.chunks[index].offset, index)));
            }
            step => {
                self.damaged |= matches!(step, Step::Damaged);
                cursor.bytes = Vec::new();
            }
        }
    }
}
