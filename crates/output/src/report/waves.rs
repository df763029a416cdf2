//! Encodes the waves of one engine: all of them coarsely, and those that fit one by one.

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::sync::Arc;

use wavelens_analysis::decode::{Place, Record};
use wavelens_analysis::explain::RegionSpan;
use wavelens_analysis::explain::account::{Account, Reader};
use wavelens_analysis::explain::timeline::{Block, CurveRecorder, IterationRecorder, Timeline};
use wavelens_analysis::{ClockReadings, Fold, ListedWave};

use super::data::page_data;
use super::instructions;
use super::part::{Numbers, Part};

/// A chunk is closed once it has this many bytes: some 30,000 instructions.
const CHUNK_BYTES: usize = 1 << 18;

page_data! {
    /// One wave, or several that followed each other in one slot. Times are on its engine's clock.
    pub(super) struct WaveData {
        /// As `wavelens explain --wave` takes it; of several waves, that of the first.
        id: u64,
        count: u64,
        kernel: Option<usize>,
        cu: u8,
        simd: u8,
        slot: u8,
        begin: i64,
        end: i64,
        complete: bool,
        instructions: usize,
        /// How many blocks of the overview it has.
        blocks: usize,
        /// The part with its instructions; null if they were left out.
        chunk: Option<String>,
        regions: Vec<Region>,
    }

    struct Region {
        name: Arc<str>,
        begin: i64,
        end: i64,
        depth: u32,
    }
}

/// What the engines of a dispatch share.
pub(super) struct Plan<'a> {
    pub timeline: &'a Timeline<'a>,
    pub block_instructions: usize,
    /// By the id of the wave.
    pub regions: HashMap<u64, &'a [RegionSpan]>,
    /// How many waves of each engine are listed one by one.
    pub single_waves: u64,
    /// Later ones are summed up so many at a time.
    pub waves_in_summary: u64,
    /// By kernel: the number of its main loop, and the lanes of its waves.
    pub main_loops: BTreeMap<usize, (u32, u32)>,
}

pub(super) struct Encoder<'a> {
    plan: &'a Plan<'a>,
    reader: Reader<'a>,
    /// How the names of its chunks start.
    prefix: String,
    first_id: u64,
    seen: u64,
    /// The instructions that may still be kept. The wave that uses them up is kept whole.
    room: u64,
    chunk: Numbers,
    summaries: BTreeMap<Place, (WaveData, Block)>,
    encoded: Encoded,
}

#[derive(Default)]
pub(super) struct Encoded {
    pub waves: Vec<WaveData>,
    pub left_out: u64,
    pub summarised: u64,
    pub overview: Numbers,
    pub chunks: Vec<Part>,
    pub curves: CurveRecorder,
    pub clock: ClockReadings,
    /// By kernel.
    pub main_loops: BTreeMap<usize, IterationRecorder>,
}

impl Encoded {
    fn list(&mut self, wave: WaveData, blocks: &[Block]) {
        for block in blocks {
            let values = [block.cycles].into_iter().chain(block.by_kind).chain(block.by_pipe);
            values.for_each(|value| self.overview.unsigned(value));
        }
        self.waves.push(WaveData { blocks: blocks.len(), ..wave });
    }

    fn list_summary(&mut self, (wave, mut sums): (WaveData, Block)) {
        sums.cycles = wave.end.abs_diff(wave.begin);
        self.summarised += wave.count;
        self.list(wave, &[sums]);
    }
}

impl<'a> Encoder<'a> {
    pub(super) fn new(plan: &'a Plan<'a>, prefix: String, first_id: u64, room: u64) -> Self {
        let (reader, (chunk, summaries, encoded)) =
            (plan.timeline.accounts().reader(), Default::default());
        Encoder { plan, reader, prefix, first_id, seen: 0, room, chunk, summaries, encoded }
    }

    pub(super) fn finish(mut self) -> Encoded {
        self.close_chunk();
        self.summaries.into_values().for_each(|summary| self.encoded.list_summary(summary));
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
        instructions::encode(&mut self.chunk, self.plan.timeline, wave, account);
        Some(self.chunk_name())
    }

    fn summarise(&mut self, place: Place, wave: WaveData, blocks: &[Block]) {
        let empty = || (WaveData { count: 0, instructions: 0, ..wave.clone() }, Block::default());
        let (mut all, mut sums) = self.summaries.remove(&place).unwrap_or_else(empty);
        (all.count, all.instructions) = (all.count + 1, all.instructions + wave.instructions);
        (all.end, all.complete) = (wave.end, wave.complete);
        all.kernel = all.kernel.filter(|_| all.kernel == wave.kernel);
        blocks.iter().for_each(|block| sums += *block);
        if all.count < self.plan.waves_in_summary {
            self.summaries.insert(place, (all, sums));
        } else {
            self.encoded.list_summary((all, sums));
        }
    }

    fn regions(&self, id: u64, wave_end: i64) -> Vec<Region> {
        let spans = self.plan.regions.get(&id).copied().unwrap_or_default().iter();
        let region = |RegionSpan { name, begin, end, depth, .. }: &RegionSpan| Region {
            name: name.clone(),
            begin: *begin,
            end: end.unwrap_or(wave_end.max(*begin)),
            depth: *depth,
        };
        spans.map(region).collect()
    }
}

impl Fold for Encoder<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        let Plan { timeline, block_instructions, single_waves, main_loops, .. } = self.plan;
        self.encoded.clock.record(Record::Wave(wave));
        let (account, kernel) = (self.reader.read(wave), timeline.accounts().kernel(wave));
        if let Some((kernel, (number, lanes))) = kernel.and_then(|it| main_loops.get_key_value(&it))
        {
            let recorder = self.encoded.main_loops.entry(*kernel);
            recorder
                .or_insert_with(|| IterationRecorder::new(*number, *lanes))
                .add(timeline, wave, &account);
        }
        let (id, Place { cu, simd, slot }) = (self.first_id + self.seen, wave.place);
        let listed = WaveData {
            id,
            count: 1,
            kernel,
            cu,
            simd,
            slot,
            begin: wave.begin,
            end: wave.end,
            complete: wave.complete,
            instructions: wave.instructions.len(),
            blocks: 0,
            chunk: None,
            regions: self.regions(id, wave.end),
        };
        let blocks = timeline.blocks(wave, &account, *block_instructions);
        if self.seen < *single_waves {
            let chunk = self.keep(wave, &account);
            self.encoded.list(WaveData { chunk, ..listed }, &blocks);
        } else {
            self.summarise(wave.place, listed, &blocks);
        }
        self.seen += 1;
    }

    fn record(&mut self, record: Record<'_>) {
        self.encoded.clock.record(record);
        self.encoded.curves.record(record);
    }
}
