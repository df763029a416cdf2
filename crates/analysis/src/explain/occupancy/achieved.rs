//! Counts the waves on every SIMD of an engine from their starts and ends.

use rustc_hash::FxHashMap;
use serde::Serialize;
use wavelens_decode::Occupancy;

use crate::KernelIndex;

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
    /// The compute units that they ran on. One that never got a wave cannot be seen.
    pub compute_units: u64,
    /// The traced engines.
    pub engines: u64,
    /// Those that got no wave.
    pub engines_without_waves: u64,
    /// From the first start to the last end, on the engine where that is longest.
    pub elapsed_cycles: u64,
    /// The share of that time in which those compute units, and engines without waves, lay empty.
    pub empty_share: f64,
    /// Whether no compute unit got a wave after one had ended there: there was room for all.
    pub is_single_round: bool,
    /// The most kernel launches that one engine recorded. With several, the time between them and
    /// that of other kernels counts as empty.
    pub launches: u64,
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
    has_seen_an_end: bool,
    was_refilled: bool,
}

/// By kernel and compute unit.
#[derive(Debug, Default)]
pub(in crate::explain) struct Residents(FxHashMap<(usize, u8), Unit>);

/// One kernel on one engine.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::explain) struct EngineOccupancy {
    units: u64,
    waves: u64,
    peak: u32,
    unit_cycles: f64,
    simd_cycles: f64,
    wave_cycles: f64,
    was_refilled: bool,
}

impl Residents {
    pub(in crate::explain) fn add(&mut self, changes: &[Occupancy], index: &KernelIndex<'_>) {
        for change in changes {
            let Some(kernel) = index.of(change.entry) else { continue };
            let unit = self.0.entry((kernel, change.place.cu)).or_default();
            let (simd, slot) = (usize::from(change.place.simd % 4), 1 << (change.place.slot % 64));
            // Where ends were lost a slot starts again, and still holds only one wave.
            if change.start != (unit.taken_slots[simd] & slot != 0) {
                unit.taken_slots[simd] ^= slot;
                unit.all.change(change);
                unit.simds[simd].change(change);
            }
            if change.start {
                unit.starts += 1;
                unit.was_refilled |= unit.has_seen_an_end;
            } else {
                unit.has_seen_an_end = true;
            }
        }
    }

    pub(in crate::explain) fn of_kernel(&self, kernel: usize) -> EngineOccupancy {
        let units = || (0..=u8::MAX).filter_map(|cu| self.0.get(&(kernel, cu)));
        let simds = || units().flat_map(|unit| &unit.simds);
        EngineOccupancy {
            units: units().count() as u64,
            waves: units().map(|unit| unit.starts).sum(),
            peak: simds().map(|simd| simd.peak).max().unwrap_or(0),
            unit_cycles: units().map(|unit| unit.all.occupied_cycles).sum(),
            simd_cycles: simds().map(|simd| simd.occupied_cycles).sum(),
            wave_cycles: simds().map(|simd| simd.wave_cycles).sum(),
            was_refilled: units().any(|unit| unit.was_refilled),
        }
    }
}

impl Achieved {
    pub(super) fn of(
        engines: &[EngineOccupancy],
        elapsed_cycles: u64,
        launches: u64,
    ) -> Option<Achieved> {
        let used = || engines.iter().filter(|engine| engine.waves > 0);
        let sum = |figure: fn(&EngineOccupancy) -> f64| used().map(figure).sum::<f64>();
        let compute_units: u64 = used().map(|engine| engine.units).sum();
        let engines_without_waves = (engines.len() - used().count()) as u64;
        let unseen_units = engines_without_waves * used().map(|engine| engine.units).min()?;
        let room_cycles = (compute_units + unseen_units) as f64 * elapsed_cycles as f64;
        (sum(|engine| engine.simd_cycles) > 0.0 && elapsed_cycles > 0).then(|| Achieved {
            peak_waves_per_simd: used().map(|engine| engine.peak).max().unwrap_or(0),
            mean_waves_per_simd: sum(|engine| engine.wave_cycles)
                / sum(|engine| engine.simd_cycles),
            waves: used().map(|engine| engine.waves).sum(),
            compute_units,
            engines: engines.len() as u64,
            engines_without_waves,
            elapsed_cycles,
            empty_share: (1.0 - sum(|engine| engine.unit_cycles) / room_cycles).max(0.0),
            is_single_round: !used().any(|engine| engine.was_refilled),
            launches,
        })
    }
}
