//! Follows the starts and ends of all waves of one engine.

use rustc_hash::FxHashMap;
use wavelens_decode::{Occupancy, Place, Record, Warning};

use super::{Doubt, EngineSpan};
use crate::KernelIndex;
use crate::explain::spread::Samples;

/// Other kernels' waves matter if they live for this share of the time that the kernel's own do.
const CROWDED_SHARE: f64 = 0.01;

/// One kernel on one engine.
#[derive(Clone, Copy, Debug)]
pub(in crate::explain) struct EngineLaunch {
    pub span: EngineSpan,
    pub doubt: Option<Doubt>,
}

#[derive(Debug, Default)]
pub(in crate::explain) struct Launches {
    /// By place in the profile. `None` stands for all kernels that had no traced wave.
    kernels: FxHashMap<Option<usize>, Kernel>,
    /// Each running wave's kernel, its place in that kernel's `lives`, and its start.
    running: FxHashMap<Place, (Option<usize>, usize, i64)>,
    all: Load,
    is_cut_short: bool,
}

/// The lives of some waves until the latest change, added up.
#[derive(Clone, Copy, Debug, Default)]
struct Load {
    waves: u32,
    since: i64,
    wave_cycles: f64,
}

impl Load {
    fn change(&mut self, time: i64, by: i32) {
        self.wave_cycles += time.saturating_sub(self.since).max(0) as f64 * f64::from(self.waves);
        (self.since, self.waves) = (self.since.max(time), self.waves.saturating_add_signed(by));
    }
}

#[derive(Debug, Default)]
struct Kernel {
    launch_times: Vec<i64>,
    first_start: Option<i64>,
    last_start: i64,
    own: Load,
    most_waves: u32,
    /// The load of all kernels at this one's first start, and at its latest change.
    all_wave_cycles: [f64; 2],
    /// In order of start; 0 until the wave ends.
    lives: Vec<u32>,
    lacks_a_start_or_end: bool,
}

impl Kernel {
    /// A launch that starts no wave adds nothing to the span, and real traces have such.
    fn has_waves_of_several_launches(&self) -> bool {
        let splits_the_waves =
            |time: &i64| self.first_start < Some(*time) && *time <= self.last_start;
        self.launch_times.len() > 1 && self.launch_times.iter().any(splits_the_waves)
    }
}

impl Launches {
    pub(in crate::explain) fn note(&mut self, record: Record<'_>, index: &KernelIndex<'_>) {
        match record {
            Record::Occupancy(all) => all.iter().for_each(|one| self.change(one, index)),
            Record::Dispatch(launch) => {
                let kernel = self.kernels.entry(index.of(launch.entry)).or_default();
                kernel.launch_times.push(launch.time);
            }
            Record::Warning(Warning::WaveIncomplete) => self.is_cut_short = true,
            _ => {}
        }
    }

    fn change(&mut self, change: &Occupancy, index: &KernelIndex<'_>) {
        let Occupancy { time, start, place, entry, .. } = *change;
        if let Some((kernel, wave, began)) = self.running.remove(&place) {
            self.all.change(time, -1);
            let kernel = self.kernels.entry(kernel).or_default();
            kernel.own.change(time, -1);
            kernel.all_wave_cycles[1] = self.all.wave_cycles;
            kernel.lives[wave] = time.abs_diff(began).try_into().unwrap_or(u32::MAX);
            kernel.lacks_a_start_or_end |= start;
        } else if !start {
            self.kernels.entry(index.of(entry)).or_default().lacks_a_start_or_end = true;
        }
        if start {
            self.all.change(time, 1);
            let number = index.of(entry);
            let kernel = self.kernels.entry(number).or_default();
            if kernel.first_start.is_none() {
                (kernel.first_start, kernel.all_wave_cycles[0]) =
                    (Some(time), self.all.wave_cycles);
            }
            kernel.last_start = time;
            kernel.own.change(time, 1);
            kernel.most_waves = kernel.most_waves.max(kernel.own.waves);
            self.running.insert(place, (number, kernel.lives.len(), time));
            kernel.lives.push(0);
        }
    }

    pub(in crate::explain) fn of_kernel(&self, engine: u32, kernel: usize) -> Option<EngineLaunch> {
        let kernel = self.kernels.get(&Some(kernel))?;
        let (begin, own) = (kernel.first_start?, kernel.own);
        let others = kernel.all_wave_cycles[1] - kernel.all_wave_cycles[0] - own.wave_cycles;
        // The decoder ends the waves of a cut trace where that ends.
        let is_cut_off = own.waves > 0 || (self.is_cut_short && own.since == self.all.since);
        let doubts = [
            (Doubt::CutShort, is_cut_off || kernel.lacks_a_start_or_end),
            (Doubt::SeveralLaunches, kernel.has_waves_of_several_launches()),
            (Doubt::SeveralKernels, others > CROWDED_SHARE * own.wave_cycles),
        ];
        let mut rounds = Samples::default();
        for lives in kernel.lives.chunks_exact(kernel.most_waves as usize).skip(1) {
            let sum: u64 = lives.iter().copied().map(u64::from).sum();
            rounds.add((sum / lives.len() as u64) as u32);
        }
        let (cycles, waves) = (own.since.abs_diff(begin), kernel.lives.len() as u64);
        Some(EngineLaunch {
            span: EngineSpan { engine, begin, cycles, waves, round_cycles: rounds.spread() },
            doubt: doubts.into_iter().find_map(|(doubt, applies)| applies.then_some(doubt)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Kernel;

    #[test]
    fn only_launches_that_start_waves_count() {
        for (times, several) in [([10, 150], true), ([10, 50], false), ([10, 250], false)] {
            let (launch_times, first_start) = (times.to_vec(), Some(100));
            let kernel = Kernel { launch_times, first_start, last_start: 200, ..Kernel::default() };
            assert_eq!(kernel.has_waves_of_several_launches(), several, "{times:?}");
        }
    }
}
