//! Encodes the waves of one engine: all of them coarsely, and those that fit one by one.

use std::collections::HashMap;
use std::mem;

use serde_json::{Value, json};
use wavelens_analysis::decode::Record;
use wavelens_analysis::explain::RegionSpan;
use wavelens_analysis::explain::account::{Account, Reader};
use wavelens_analysis::explain::timeline::{CurveRecorder, Timeline};
use wavelens_analysis::{ClockReadings, Fold, ListedWave};

use super::part::{Numbers, Part};

/// A chunk is closed once it has this many bytes: some 50,000 instructions.
const CHUNK_BYTES: usize = 1 << 18;

/// What the engines of a dispatch share.
pub(super) struct Plan<'a> {
    pub timeline: &'a Timeline<'a>,
    pub block_instructions: usize,
    /// By the id of the wave.
    pub regions: HashMap<u64, &'a [RegionSpan]>,
}

pub(super) struct Encoder<'a> {
    plan: &'a Plan<'a>,
    reader: Reader<'a>,
    /// How the names of its chunks start.
    prefix: String,
    next_id: u64,
    /// The instructions that may still be kept. The wave that uses them up is kept whole.
    room: u64,
    chunk: Numbers,
    encoded: Encoded,
}

#[derive(Default)]
pub(super) struct Encoded {
    pub waves: Vec<Value>,
    pub left_out: u64,
    pub overview: Numbers,
    pub chunks: Vec<Part>,
    pub curves: CurveRecorder,
    pub clock: ClockReadings,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(plan: &'a Plan<'a>, prefix: String, first_id: u64, room: u64) -> Self {
        let (chunk, encoded) = Default::default();
        Encoder {
            plan,
            reader: plan.timeline.accounts().reader(),
            prefix,
            next_id: first_id,
            room,
            chunk,
            encoded,
        }
    }

    pub(super) fn finish(mut self) -> Encoded {
        self.close_chunk();
        self.encoded
    }

    fn chunk_name(&self) -> String {
        format!("{}-{}", self.prefix, self.encoded.chunks.len())
    }

    fn close_chunk(&mut self) {
        if self.chunk.len_bytes() > 0 {
            let name = self.chunk_name();
            self.encoded.chunks.push(mem::take(&mut self.chunk).into_part(&name));
        }
    }

    /// Returns the name of the chunk that took the wave's instructions.
    fn keep(&mut self, wave: &ListedWave<'_>, account: &Account) -> Option<String> {
        if wave.instructions.is_empty() {
            return None;
        }
        if self.room == 0 {
            self.encoded.left_out += 1;
            return None;
        }
        self.room = self.room.saturating_sub(wave.instructions.len() as u64);
        if self.chunk.len_bytes() >= CHUNK_BYTES {
            self.close_chunk();
        }
        encode_instructions(&mut self.chunk, self.plan.timeline, wave);
        encode_waits(&mut self.chunk, account);
        Some(self.chunk_name())
    }
}

impl Fold for Encoder<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        let Plan { timeline, block_instructions, regions } = self.plan;
        self.encoded.clock.record(Record::Wave(wave));
        let account = self.reader.read(wave);
        for block in timeline.blocks(wave, &account, *block_instructions) {
            let values = [block.cycles].into_iter().chain(block.by_kind).chain(block.by_pipe);
            values.for_each(|value| self.encoded.overview.unsigned(value));
        }
        let regions = regions.get(&self.next_id).copied().unwrap_or_default().iter().map(|span| {
            let end = span.end.unwrap_or(wave.end.max(span.begin));
            json!({"name": span.name, "begin": span.begin, "end": end, "depth": span.depth})
        });
        let chunk = self.keep(wave, &account);
        self.encoded.waves.push(json!({
            "kernel": timeline.accounts().kernel(wave),
            "cu": wave.place.cu,
            "simd": wave.place.simd,
            "slot": wave.place.slot,
            "begin": wave.begin,
            "end": wave.end,
            "complete": wave.complete,
            "instructions": wave.instructions.len(),
            "chunk": chunk,
            "regions": regions.collect::<Value>(),
        }));
        self.next_id += 1;
    }

    fn record(&mut self, record: Record<'_>) {
        self.encoded.clock.record(record);
        self.encoded.curves.record(record);
    }
}

/// Column by column and as differences, so that the iterations of a loop look alike to gzip.
fn encode_instructions(out: &mut Numbers, timeline: &Timeline<'_>, wave: &ListedWave<'_>) {
    let mut previous_row = -1;
    for row in wave.rows.iter().map(|row| row.map_or(-1, |row| row.index() as i64)) {
        out.signed(row - mem::replace(&mut previous_row, row));
    }
    wave.steps().for_each(|(one, row)| out.unsigned(timeline.kind(one, row) as u64));
    let all = || wave.instructions.iter().map(|one| (one.time, one.stall(), one.duration.max(0)));
    all().for_each(|(_, stall, _)| out.unsigned(stall.into()));
    all().for_each(|(_, stall, duration)| out.signed(i64::from(duration) - i64::from(stall)));
    let mut previous_end = wave.begin;
    for (time, _, duration) in all() {
        out.signed(time.wrapping_sub(previous_end));
        previous_end = time.wrapping_add(duration.into());
    }
}

/// A count, then pairs: how far a wait lies beyond the previous one, and its operation before it.
fn encode_waits(out: &mut Numbers, Account { waits, .. }: &Account) {
    out.unsigned(waits.iter().map(|wait| wait.charged.len() as u64).sum());
    let mut previous = 0;
    for wait in waits {
        for operation in &wait.charged {
            out.unsigned((wait.instruction - mem::replace(&mut previous, wait.instruction)).into());
            out.unsigned((wait.instruction - operation).into());
        }
    }
}
