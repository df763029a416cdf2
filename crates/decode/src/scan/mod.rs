//! Follows a trace's registers without decoding its waves.

mod clock;
mod skim;

use crate::registers::{Effect, Queue, Registers, address};
use crate::tokens::mi400::Recency;
use crate::tokens::{Field, Kind, Token, Tokens};
use crate::write::TraceWriter;
use crate::{CodeRange, Dispatch, Error, Event, EventKind, Family, Header, Record};
use clock::ScanClock;

/// The code objects that `trace` announces as loaded from its start.
///
/// This also reads the announcements of a file that lacks the word that enables them, as some
/// files of a capture do. Pass the result to the decoder as [`Options::known_code`](crate::Options).
/// Announcements come early, so the first megabyte of a large trace is enough.
pub fn announced_code(trace: &[u8]) -> Vec<CodeRange> {
    let Ok(mut scanner) = Scanner::new(trace) else { return Vec::new() };
    scanner.registers.instrumentation.enabled = true;
    scanner.scan(trace, &mut |_, _| {});
    scanner.registers.code().loaded_from_start().collect()
}

/// The state of a live stream between two of its chunks.
///
/// The first chunk starts with the header, and each later one on a token boundary. A clone made
/// before a chunk is scanned can [`cut`](Self::cut) dispatches out of that chunk.
#[derive(Clone, Debug)]
pub struct Scanner {
    header: Header,
    header_bytes: [u8; Header::BYTES],
    at_start: bool,
    registers: Registers,
    recency: Recency,
    clock: ScanClock,
}

impl Scanner {
    /// The state before `first_chunk`, of which only the header is read.
    pub fn new(first_chunk: &[u8]) -> Result<Scanner, Error> {
        let header = Header::read(first_chunk)?;
        Ok(Scanner {
            header,
            header_bytes: first_chunk.first_chunk().copied().unwrap_or_default(),
            at_start: true,
            registers: Registers::new(header),
            recency: Recency::NEW,
            clock: ScanClock::default(),
        })
    }

    /// The stream's header.
    pub fn header(&self) -> Header {
        self.header
    }

    /// Reports each dispatch and queue event of the next chunk, with its byte offset there and a
    /// time of 0.
    pub fn scan(&mut self, chunk: &[u8], sink: &mut dyn FnMut(usize, Record<'static>)) {
        let mut tokens = self.tokens(chunk);
        self.follow_until(&mut tokens, chunk.len(), |token, effect| {
            let record = match effect {
                Effect::Dispatch(dispatch) => Record::Dispatch(Dispatch { time: 0, ..dispatch }),
                Effect::Event(Event {
                    kind: EventKind::CodeObjectLoad | EventKind::CodeObjectUnload,
                    ..
                }) => return,
                Effect::Event(event) => Record::Event(Event { time: 0, ..event }),
                _ => return,
            };
            sink(token.bit_offset / 8, record);
        });
    }

    /// Makes a whole trace of the bytes `begin..end` of the next chunk. They follow the header, and
    /// tokens that recreate the state at `begin`. Offsets past the chunk count as its end.
    pub fn cut(mut self, chunk: &[u8], begin: usize, end: usize) -> Vec<u8> {
        let skips_header = self.at_start && self.header.family == Family::Gfx9;
        let end = end.min(chunk.len());
        let begin = begin.max(if skips_header { Header::BYTES } else { 0 }).min(end);

        let mut tokens = self.tokens(chunk);
        self.follow_until(&mut tokens, begin, |_, _| {});
        let mut trace = self.prologue();
        let cut_start = trace.len();
        trace.extend_from_slice(&chunk[begin..end]);

        // Before MI400 a token can start in the middle of the byte that its offset names. Half a
        // byte of zeros is a NOP.
        if tokens.bit_offset() == 8 * begin + 4 && begin < end {
            trace[cut_start] &= 0xf0;
        }
        self.follow_until(&mut tokens, end, |_, _| {});
        if tokens.bit_offset() == 8 * end + 4 {
            trace.extend(chunk.get(end).map(|byte| byte & 0x0f));
        }
        trace
    }

    /// Follows the tokens that start before the byte `end`.
    fn follow_until(
        &mut self,
        tokens: &mut Tokens,
        end: usize,
        mut sink: impl FnMut(&Token, Effect),
    ) {
        loop {
            tokens.jump(|chunk, bit_offset| self.skim(&chunk[..end], bit_offset));
            if tokens.bit_offset() >= 8 * end {
                return;
            }
            let Some(token) = tokens.next() else { return };
            if let Some(effect) = self.follow(&token) {
                sink(&token, effect);
            }
        }
    }

    fn tokens<'a>(&mut self, chunk: &'a [u8]) -> Tokens<'a> {
        Tokens::new(chunk, self.header.family, std::mem::take(&mut self.at_start))
    }

    #[inline]
    fn follow(&mut self, token: &Token) -> Option<Effect> {
        match self.header.family {
            Family::Gfx9 => self.clock.follow(token),
            Family::Mi400 => _ = self.recency.follow(token.layout, token.word),
            _ => {}
        }
        self.registers.follow(token)
    }

    fn prologue(&self) -> Vec<u8> {
        let Registers { program, packet, workgroup_size, resources, instrumentation, .. } =
            &self.registers;
        let mut writer = TraceWriter::after(self.header.family, &self.header_bytes);
        for queue in Queue::all() {
            for (register, values) in
                [(address::PROGRAM_LOW, program), (address::PACKET_LOW, packet)]
            {
                if values[queue.index()] != 0 {
                    writer.write_pair(queue, register, values[queue.index()]);
                }
            }
        }
        let sizes = (address::THREADS_X..).zip(workgroup_size);
        let resources = [address::RSRC1, address::RSRC2, address::RSRC3].into_iter().zip(resources);
        for (register, &data) in sizes.chain(resources) {
            writer.write_register(Queue::default(), register, data);
        }
        if instrumentation.enabled {
            writer.instrument([]);
            instrumentation.code.loaded().for_each(|range| _ = writer.load_code(range, true));
        }
        // No wave exists yet, so these do nothing but refill MI400's recency list.
        for slot in self.recency.slots_oldest_first() {
            writer.token(Kind::Inst, &[(Field::Slot, slot.into()), (Field::Opcode, 10)]);
        }
        self.clock.recreate(&mut writer);
        writer.take_bytes()
    }
}
