//! The one pass over an engine's records that a profile needs.

use std::collections::{BTreeMap, BTreeSet};

use wavelens_decode::{self as decode, Pc, Record, Wave};

use super::{EngineSummary, Tally};

/// The waves that start at one address.
#[derive(Debug, Default)]
pub(super) struct Waves {
    pub(super) tally: Tally,
    pub(super) count: u64,
    pub(super) cut_off: u64,
    pub(super) pre_empted: u64,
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

    pub(super) fn add(&mut self, record: Record<'_>) {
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
        waves.units.insert((self.summary.number, wave.place.cu));
    }
}
