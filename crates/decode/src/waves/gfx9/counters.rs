//! Collects counter samples, and restores the all-zero ones that the hardware leaves out.

use crate::CounterSample;

/// One series for each of 16 compute units and 4 banks.
const SERIES: usize = 64;

/// A profiler states the interval once or twice. Each statement goes over all samples, so a
/// damaged trace must not be able to make it without end.
const MOST_BACKFILLS: u32 = 16;

pub(super) struct Counters {
    pub samples: Vec<CounterSample>,
    /// Whether there has been a sample. Until then, the interval is all its state.
    pub has_begun: bool,
    pub interval: i64,
    backfills: u32,
    /// The time of each series' last sample since the interval is known, or 0.
    last_time: [i64; SERIES],
}

fn series(sample: &CounterSample) -> usize {
    usize::from(4 * sample.cu + sample.bank) % SERIES
}

fn zeros(series: usize, time: i64) -> CounterSample {
    CounterSample { time, values: [0; 4], cu: series as u8 / 4, bank: series as u8 % 4 }
}

impl Counters {
    pub fn new() -> Counters {
        Counters {
            samples: Vec::new(),
            has_begun: false,
            interval: 0,
            backfills: 0,
            last_time: [0; SERIES],
        }
    }

    pub fn add(&mut self, sample: CounterSample) {
        self.has_begun = true;
        if self.interval != 0 {
            let previous = std::mem::replace(&mut self.last_time[series(&sample)], sample.time);
            if previous > 0 && sample.time > previous + self.interval {
                // The vendor dates this record at the end of the gap, not at its start.
                self.samples.push(zeros(series(&sample), sample.time));
            }
        }
        self.samples.push(sample);
    }

    pub fn set_interval(&mut self, cycles: u32) {
        self.interval = cycles.into();
        if cycles == 0 || self.samples.is_empty() || self.backfills == MOST_BACKFILLS {
            return;
        }
        self.backfills += 1;
        let (count, mut last_time) = (self.samples.len(), [0; SERIES]);
        for index in 0..count {
            let sample = self.samples[index];
            let previous = std::mem::replace(&mut last_time[series(&sample)], sample.time);
            if previous > 0 && sample.time > previous + self.interval {
                self.samples.push(zeros(series(&sample), previous + self.interval));
            }
        }
        if self.samples.len() > count {
            self.samples.sort_by_key(|sample| sample.time);
        }
    }

    /// Brings each series back to zero after its last sample.
    pub fn close(&mut self) {
        for (series, &time) in self.last_time.iter().enumerate() {
            if time != 0 && self.interval != 0 {
                self.samples.push(zeros(series, time + self.interval));
            }
        }
    }
}
