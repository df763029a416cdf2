//! Counts the waves on every SIMD of an engine from their starts and ends.

use rustc_hash::FxHashMap;
use serde::Serialize;
use wavelens_decode::{Occupancy, Place};

use crate::explain::spread::Samples;
use crate::explain::{Spread, ratio};

use crate::KernelIndex;

const SPARSE_EMPTY_SHARE: f64 = 0.4;

/// The occupancy that a trace shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Achieved {
    /// The most waves on one SIMD.
    pub peak_waves_per_simd: u32,
    /// The waves on a SIMD while it has any.
    pub mean_waves_per_simd: f64,
    /// The waves that started, traced or not.
    pub waves: u64,
    /// The compute units that they ran on. From gfx10 on, these are WGPs.
    pub compute_units: u64,
    /// Those that the traced engines have. One that never gets a wave cannot be seen, so it counts
    /// only where the GPU's record has it and no workgroup had to wait or to share a unit.
    pub available_compute_units: u64,
    /// The fewest and the most waves that one of the units got.
    pub waves_per_unit: [u64; 2],
    /// The lives of the waves, traced or not.
    pub wave_cycles: Option<Spread>,
    /// The wave that lived longest.
    pub longest_wave: LongestWave,
    /// The traced engines.
    pub engines: u64,
    /// Those that got no wave.
    pub engines_without_waves: u64,
    /// From the first start to the last end, on the engine where that is longest.
    pub elapsed_cycles: u64,
    /// The share of that time in which the available compute units lay empty.
    pub empty_share: f64,
    /// The same for the units that got a wave.
    pub used_empty_share: f64,
    /// Whether no compute unit got a wave after one had ended there: there was room for all.
    pub is_single_round: bool,
    /// The most kernel launches that one engine recorded. With several, the time between them and
    /// that of other kernels counts as empty.
    pub launches: u64,
}

/// The wave with the longest life, traced or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct LongestWave {
    /// Its life.
    pub cycles: u64,
    /// Its shader engine.
    pub engine: u32,
    /// Its compute unit.
    pub cu: u8,
}

/// What is known of the room that a launch had.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    /// The fewest units that an engine of the GPU has.
    pub units_per_engine: Option<u64>,
    /// The most waves that a workgroup can have had.
    pub group_waves: u32,
}

/// The waves of one kernel in one place, over time.
#[derive(Clone, Copy, Debug, Default)]
struct Level {
    waves: u32,
    peak: u32,
    since: i64,
    occupied_cycles: f64,
    wave_cycles: f64,
}

impl Level {
    fn change(&mut self, Occupancy { time, start, .. }: &Occupancy) {
        let cycles = time.saturating_sub(self.since).max(0) as f64;
        if self.waves > 0 {
            self.occupied_cycles += cycles;
            self.wave_cycles += cycles * f64::from(self.waves);
        }
        self.since = self.since.max(*time);
        self.waves = self.waves.saturating_add_signed(if *start { 1 } else { -1 });
        self.peak = self.peak.max(self.waves);
    }
}

#[derive(Debug, Default)]
struct Unit {
    all: Level,
    simds: [Level; 4],
    /// For each SIMD, a bit for each slot that holds a wave.
    taken_slots: [u64; 4],
    starts: u64,
    lives: Samples,
    has_seen_an_end: bool,
    was_refilled: bool,
}

#[derive(Debug, Default)]
pub(in crate::explain) struct Residents {
    /// By kernel and compute unit.
    units: FxHashMap<(usize, u8), Unit>,
    start_times: FxHashMap<Place, i64>,
}

/// One kernel on one engine.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::explain) struct EngineOccupancy {
    units: u64,
    waves: u64,
    peak: u32,
    unit_peak: u32,
    waves_per_unit: [u64; 2],
    lives: Samples,
    longest_wave: LongestWave,
    unit_cycles: f64,
    simd_cycles: f64,
    wave_cycles: f64,
    was_refilled: bool,
}

impl Residents {
    pub(in crate::explain) fn add(&mut self, changes: &[Occupancy], index: &KernelIndex<'_>) {
        for change in changes {
            let Some(kernel) = index.of(change.entry) else { continue };
            let unit = self.units.entry((kernel, change.place.cu)).or_default();
            let (simd, slot) = (usize::from(change.place.simd % 4), 1 << (change.place.slot % 64));
            // Where ends were lost a slot starts again, and still holds only one wave.
            if change.start != (unit.taken_slots[simd] & slot != 0) {
                unit.taken_slots[simd] ^= slot;
                unit.all.change(change);
                unit.simds[simd].change(change);
            }
            if change.start {
                unit.starts += 1;
                self.start_times.insert(change.place, change.time);
                unit.was_refilled |= unit.has_seen_an_end;
            } else {
                unit.has_seen_an_end = true;
                if let Some(start) = self.start_times.remove(&change.place) {
                    unit.lives.add(change.time.abs_diff(start).try_into().unwrap_or(u32::MAX));
                }
            }
        }
    }

    pub(in crate::explain) fn of_kernel(&self, engine: u32, kernel: usize) -> EngineOccupancy {
        let units = || (0..=u8::MAX).filter_map(|cu| self.units.get(&(kernel, cu)));
        let simds = || units().flat_map(|unit| &unit.simds);
        let longest = |cu| {
            let cycles = self.units.get(&(kernel, cu))?.lives.spread()?.max;
            Some(LongestWave { cycles, engine, cu })
        };
        let starts = || units().map(|unit| unit.starts);
        EngineOccupancy {
            unit_peak: units().map(|unit| unit.all.peak).max().unwrap_or(0),
            waves_per_unit: [starts().min(), starts().max()].map(Option::unwrap_or_default),
            lives: units().map(|unit| unit.lives).sum(),
            longest_wave: (0..=u8::MAX).filter_map(longest).max().unwrap_or_default(),
            units: units().count() as u64,
            waves: starts().sum(),
            peak: simds().map(|simd| simd.peak).max().unwrap_or(0),
            unit_cycles: units().map(|unit| unit.all.occupied_cycles).sum(),
            simd_cycles: simds().map(|simd| simd.occupied_cycles).sum(),
            wave_cycles: simds().map(|simd| simd.wave_cycles).sum(),
            was_refilled: units().any(|unit| unit.was_refilled),
        }
    }
}

impl Achieved {
    /// Whether one launch leaves the compute units empty for much of its time.
    pub(in crate::explain) fn is_sparse(&self) -> bool {
        self.launches <= 1 && self.empty_share >= SPARSE_EMPTY_SHARE
    }

    /// The part of the GPU that works beside the traced waves.
    pub(in crate::explain) fn busy_share(&self) -> f64 {
        match self.is_sparse() {
            true => 1.0 - self.empty_share,
            false => ratio(self.compute_units, self.available_compute_units),
        }
    }

    pub(super) fn of(
        engines: &[EngineOccupancy],
        elapsed_cycles: u64,
        launches: u64,
        room: Room,
    ) -> Option<Achieved> {
        let used = || engines.iter().filter(|engine| engine.waves > 0);
        let sum = |figure: fn(&EngineOccupancy) -> f64| used().map(figure).sum::<f64>();
        let compute_units: u64 = used().map(|engine| engine.units).sum();
        let engines_without_waves = (engines.len() - used().count()) as u64;
        // Had there been an empty unit, it would have got the workgroup that waited or shared.
        let had_room = engines_without_waves > 0
            || used().all(|engine| !engine.was_refilled && engine.unit_peak <= room.group_waves);
        let available_compute_units = match room.units_per_engine.filter(|_| had_room) {
            Some(known) => engines.iter().map(|engine| engine.units.max(known)).sum(),
            None => {
                compute_units + engines_without_waves * used().map(|engine| engine.units).min()?
            }
        };
        let empty_share = |units: u64| {
            (1.0 - sum(|engine| engine.unit_cycles) / (units as f64 * elapsed_cycles as f64))
                .max(0.0)
        };
        let shares = || used().flat_map(|engine| engine.waves_per_unit);
        (sum(|engine| engine.simd_cycles) > 0.0 && elapsed_cycles > 0).then(|| Achieved {
            peak_waves_per_simd: used().map(|engine| engine.peak).max().unwrap_or(0),
            mean_waves_per_simd: sum(|engine| engine.wave_cycles)
                / sum(|engine| engine.simd_cycles),
            waves: used().map(|engine| engine.waves).sum(),
            compute_units,
            engines: engines.len() as u64,
            engines_without_waves,
            elapsed_cycles,
            available_compute_units,
            waves_per_unit: [shares().min(), shares().max()].map(Option::unwrap_or_default),
            wave_cycles: used().map(|engine| engine.lives).sum::<Samples>().spread(),
            longest_wave: used().map(|engine| engine.longest_wave).max().unwrap_or_default(),
            empty_share: empty_share(available_compute_units),
            used_empty_share: empty_share(compute_units),
            is_single_round: !used().any(|engine| engine.was_refilled),
            launches,
        })
    }
}
