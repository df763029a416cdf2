//! Occupancy, counters and the neighbouring SIMD's work, as values over time.

use std::collections::BTreeMap;

use serde::Serialize;
use wavelens_decode::{CounterSample, Record};

/// The period of counter samples on MI300, for traces with too few to measure it.
const USUAL_PERIOD_CYCLES: i64 = 40;
const COUNTERS_IN_BANK: usize = 4;

/// A value that holds from each time to the next. It is 0 before the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Steps {
    /// On the clock of the engine, in order.
    pub times: Vec<i64>,
    /// One for each time.
    pub values: Vec<f32>,
}

impl Steps {
    /// Adds up changes, each a time and an amount. Beyond `most` steps, neighbours are averaged.
    fn new(mut changes: Vec<(i64, i32)>, most: usize) -> Steps {
        changes.sort_unstable_by_key(|(time, _)| *time);
        let mut level = 0;
        let levels = changes.chunk_by(|a, b| a.0 == b.0).map(|same| {
            level += same.iter().map(|(_, by)| i64::from(*by)).sum::<i64>();
            (same[0].0, level as f64)
        });
        let levels: Vec<_> = levels.collect();
        let stride = levels.len().div_ceil(most.max(1)).max(1);
        let mean = |first: usize| {
            let run = &levels[first..levels.len().min(first + stride + 1)];
            let areas =
                run.array_windows().map(|[now, next]| now.1 * next.0.abs_diff(now.0) as f64);
            (run[0].0, (areas.sum::<f64>() / run[run.len() - 1].0.abs_diff(run[0].0) as f64) as f32)
        };
        let means = (0..levels.len().saturating_sub(1)).step_by(stride).map(mean);
        let last = levels.last().map(|(time, level)| (*time, *level as f32));
        let (times, values) = means.chain(last).unzip();
        Steps { times, values }
    }
}

/// The curves of one shader engine.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curves {
    /// The waves on all its compute units.
    pub occupancy: Steps,
    /// The memory instructions that the neighbouring SIMD is executing.
    pub other_simd: Steps,
    /// For each counter, its samples summed over compute units. Each holds for the period before it.
    pub counters: Vec<Steps>,
}

/// Gathers the [`Curves`] of one engine.
#[derive(Debug, Default)]
pub struct CurveRecorder {
    occupancy: Vec<(i64, i32)>,
    other_simd: Vec<(i64, i32)>,
    /// By bank and compute unit.
    samples: BTreeMap<(u8, u8), Vec<CounterSample>>,
}

impl CurveRecorder {
    /// Takes any record of the engine.
    pub fn record(&mut self, record: Record<'_>) {
        match record {
            Record::Occupancy(all) => {
                self.occupancy
                    .extend(all.iter().map(|one| (one.time, if one.start { 1 } else { -1 })));
            }
            Record::OtherSimd(all) => {
                self.other_simd.extend(all.iter().flat_map(|one| {
                    [(one.time, 1), (one.time.saturating_add(one.cycles.into()), -1)]
                }))
            }
            Record::Counters(all) => {
                all.iter()
                    .for_each(|one| self.samples.entry((one.bank, one.cu)).or_default().push(*one));
            }
            _ => {}
        }
    }

    /// The curves, each with about `most_steps` at most.
    pub fn finish(self, most_steps: usize) -> Curves {
        let period = self.period_cycles();
        let banks = self.samples.keys().map(|(bank, _)| usize::from(*bank) + 1).max().unwrap_or(0);
        let counter = |number: usize| {
            let in_bank = self
                .samples
                .iter()
                .filter(|((bank, _), _)| usize::from(*bank) == number / COUNTERS_IN_BANK);
            let changes = in_bank.flat_map(|(_, samples)| samples).flat_map(|sample| {
                let value = i32::from(sample.values[number % COUNTERS_IN_BANK]);
                [(sample.time.saturating_sub(period), value), (sample.time, -value)]
            });
            Steps::new(changes.filter(|(_, by)| *by != 0).collect(), most_steps)
        };
        Curves {
            counters: (0..banks * COUNTERS_IN_BANK).map(counter).collect(),
            occupancy: Steps::new(self.occupancy, most_steps),
            other_simd: Steps::new(self.other_simd, most_steps),
        }
    }

    /// The median gap, since the hardware leaves out the samples of an idle compute unit.
    fn period_cycles(&self) -> i64 {
        let gaps = self.samples.values().flat_map(|samples| samples.array_windows());
        let gaps = gaps.map(|[first, second]| second.time.saturating_sub(first.time));
        let mut gaps: Vec<_> = gaps.filter(|gap| *gap > 0).collect();
        gaps.sort_unstable();
        gaps.get(gaps.len() / 2).copied().unwrap_or(USUAL_PERIOD_CYCLES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_area_and_the_ends() {
        let changes = vec![(40, -1), (0, 4), (10, -4), (30, 2), (30, -1)];
        assert_eq!(Steps::new(changes.clone(), 9).values, [4.0, 0.0, 1.0, 0.0]);
        let thin = Steps::new(changes, 1);
        assert_eq!((thin.times, thin.values), (vec![0, 40], vec![1.25, 0.0]));
    }

    #[test]
    fn a_sample_holds_for_the_period_before_it_and_no_longer() {
        let mut recorder = CurveRecorder::default();
        for (time, cu, value) in [(100, 0, 1), (200, 0, 2), (300, 0, 3), (900, 0, 4), (200, 1, 10)]
        {
            let mut sample = CounterSample::default();
            (sample.time, sample.cu, sample.bank, sample.values[1]) = (time, cu, 1, value);
            recorder.record(Record::Counters(&[sample]));
        }
        let counter = &recorder.finish(100).counters[5];
        assert_eq!(counter.times, [0, 100, 200, 300, 800, 900]);
        assert_eq!(counter.values, [1.0, 12.0, 3.0, 0.0, 4.0, 0.0]);
    }
}
