//! The one pass over an engine's records that a profile needs.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use wavelens_decode::{self as decode, Pc, Record, Wave};

use super::{EngineSummary, RecordCounts, Tally};
use crate::capture::Part;

/// The waves that start at one address.
#[derive(Debug, Default)]
pub(super) struct Waves {
    pub(super) tally: Tally,
    pub(super) count: u64,
    pub(super) cut_off: u64,
    pub(super) pre_empted: u64,
    /// The fewest and the most of a whole wave.
    pub(super) whole_instructions: Option<[usize; 2]>,
    /// Engine and compute unit.
    pub(super) units: BTreeSet<(u32, u8)>,
}

impl Waves {
    pub(super) fn merge(&mut self, other: Waves) {
        self.tally.merge(&other.tally);
        self.count += other.count;
        self.cut_off += other.cut_off;
        self.pre_empted += other.pre_empted;
        self.units.extend(other.units);
        other.whole_instructions.into_iter().flatten().for_each(|count| self.note_whole(count));
    }

    fn note_whole(&mut self, instructions: usize) {
        let [fewest, most] = self.whole_instructions.get_or_insert([instructions; 2]);
        (*fewest, *most) = (instructions.min(*fewest), instructions.max(*most));
    }
}

#[derive(Debug, Default)]
pub(super) struct Survey {
    pub(super) summary: EngineSummary,
    pub(super) by_entry: BTreeMap<Pc, Waves>,
    /// The first launch at each entry address.
    pub(super) launches: BTreeMap<Pc, decode::Dispatch>,
}

impl Survey {
    pub(super) fn new(number: u32) -> Survey {
        Survey {
            summary: EngineSummary { number, ..EngineSummary::default() },
            ..Survey::default()
        }
    }
}

impl Part for Survey {
    fn blank(&self) -> Survey {
        Survey::new(self.summary.number)
    }

    fn append(&mut self, later: Survey, shift: i64) {
        let EngineSummary { counts, wave_starts, horizon, .. } = &mut self.summary;
        counts.add(later.summary.counts);
        later
            .summary
            .wave_starts
            .into_iter()
            .for_each(|(simd, starts)| *wave_starts.entry(simd).or_default() += starts);
        horizon.append(later.summary.horizon, shift);
        for (entry, waves) in later.by_entry {
            match self.by_entry.entry(entry) {
                Entry::Occupied(earlier) => earlier.into_mut().merge(waves),
                Entry::Vacant(place) => _ = place.insert(waves),
            }
        }
        for (entry, mut launch) in later.launches {
            launch.time = launch.time.wrapping_add(shift);
            self.launches.entry(entry).or_insert(launch);
        }
    }

    fn add(&mut self, record: Record<'_>) {
        self.summary.horizon.note(record);
        let counts = &mut self.summary.counts;
        match record {
            Record::Wave(wave) => self.add_wave(wave),
            Record::Occupancy(records) => {
                for record in records {
                    counts.wave_starts += u64::from(record.start);
                    counts.wave_ends += u64::from(!record.start);
                    if record.start {
                        *self
                            .summary
                            .wave_starts
                            .entry((record.place.cu, record.place.simd))
                            .or_default() += 1;
                    }
                }
            }
            Record::Counters(records) => counts.counter_samples += records.len() as u64,
            Record::ShaderData(records) => counts.shader_data += records.len() as u64,
            Record::RealTime(records) => counts.real_time += records.len() as u64,
            Record::OtherSimd(records) => counts.other_simd += records.len() as u64,
            Record::Event(_) => counts.events += 1,
            Record::Dispatch(launch) => {
                counts.launches += 1;
                self.launches.entry(launch.entry).or_insert(launch);
            }
            _ => {}
        }
    }
}

impl Survey {
    fn add_wave(&mut self, wave: &Wave<'_>) {
        self.summary.counts.waves += 1;
        self.summary.counts.instructions += wave.instructions.len() as u64;
        // An engine can report the waves of its traced unit without their instructions.
        if wave.instructions.is_empty() {
            return;
        }
        let waves = self.by_entry.entry(wave.entry).or_default();
        waves.tally.add(wave);
        waves.count += 1;
        waves.cut_off += u64::from(!wave.complete);
        waves.pre_empted += u64::from(wave.contexts > 0);
        if wave.complete {
            waves.note_whole(wave.instructions.len());
        }
        waves.units.insert((self.summary.number, wave.place.cu));
    }
}

impl RecordCounts {
    fn add(&mut self, other: RecordCounts) {
        let RecordCounts {
            waves,
            instructions,
            wave_starts,
            wave_ends,
            counter_samples,
            shader_data,
            real_time,
            other_simd,
            launches,
            events,
        } = other;
        self.waves += waves;
        self.instructions += instructions;
        self.wave_starts += wave_starts;
        self.wave_ends += wave_ends;
        self.counter_samples += counter_samples;
        self.shader_data += shader_data;
        self.real_time += real_time;
        self.other_simd += other_simd;
        self.launches += launches;
        self.events += events;
    }
}
