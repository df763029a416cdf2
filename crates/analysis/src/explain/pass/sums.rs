//! What the pass adds up for one kernel. Everything merges.

use std::collections::BTreeMap;

use super::add_each;
use super::charge::Links;
use super::coverage::Coverage;
use super::in_flight::InFlightSums;
use super::log::WaveLog;
use super::meetings::BarrierSums;
use super::routes::Routes;
use super::slots::SlotSums;
use super::trips::Nests;
use crate::explain::WaveName;
use crate::explain::elapsed::EngineLaunch;
use crate::explain::markers::RegionSums;
use crate::explain::occupancy::EngineOccupancy;
use crate::explain::pipes::Work;
use crate::explain::spread::Samples;
use crate::replay::Sample;

/// The long gaps before a row that began before any wave of the compute unit had reached it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::explain) struct ColdSums {
    pub hits: u64,
    pub idle_cycles: u64,
}

#[derive(Debug, Default)]
pub(in crate::explain) struct KernelSums {
    /// Whether the pass lost waves, which it can do for lack of memory where the profile did not.
    pub is_partial: bool,
    /// Those that were hit, once the engine has ended.
    pub slots: BTreeMap<usize, SlotSums>,
    pub nests: Nests,
    pub cold: BTreeMap<usize, ColdSums>,
    pub links: Links,
    /// By row.
    pub barriers: BTreeMap<usize, BarrierSums>,
    pub waves: u64,
    /// From the end of each wave's last instruction to its own.
    pub tail_cycles: u64,
    pub whole_waves: Samples,
    pub routes: Routes,
    /// The shortest and the longest whole wave.
    pub extremes: Option<[(u32, WaveName); 2]>,
    pub work: Work,
    pub(super) resident: [Coverage; 4],
    pub simd_cycles: u64,
    /// Whether some wave lay beyond the time for which hidden cycles are tracked.
    pub outran_window: bool,
    pub occupancy: Vec<EngineOccupancy>,
    pub launches: Vec<EngineLaunch>,
    pub regions: RegionSums,
    pub logs: Vec<WaveLog>,
    pub sample: Sample,
    pub in_flight: InFlightSums,
}

impl KernelSums {
    pub(super) fn note_whole_wave(&mut self, cycles: u32, name: WaveName) {
        self.whole_waves.add(cycles);
        self.widen_extremes([(cycles, name); 2]);
    }

    /// Takes the sums of some of its waves in place of its own, but for what is about all waves.
    pub(in crate::explain) fn narrow_to(&mut self, some: KernelSums) {
        let KernelSums { routes, logs, .. } = std::mem::replace(self, some);
        (self.routes, self.logs) = (routes, logs);
    }

    fn widen_extremes(&mut self, [short, long]: [(u32, WaveName); 2]) {
        let [shortest, longest] = self.extremes.get_or_insert([short, long]);
        if short.0 < shortest.0 {
            *shortest = short;
        }
        if long.0 > longest.0 {
            *longest = long;
        }
    }

    /// Ends an engine: its times mean nothing on another.
    pub(super) fn close(&mut self) {
        self.simd_cycles = self.resident.iter_mut().map(Coverage::cycles).sum();
        self.nests.values_mut().for_each(|nest| nest.close());
    }

    pub(super) fn merge(&mut self, other: KernelSums) {
        for (slot, sums) in other.slots {
            self.slots.entry(slot).or_insert(SlotSums::NEW).merge(&sums);
        }
        for (nest, sums) in other.nests {
            self.nests.entry(nest).or_default().merge(&sums);
        }
        for (row, cold) in other.cold {
            let sum = self.cold.entry(row).or_default();
            sum.hits += cold.hits;
            sum.idle_cycles += cold.idle_cycles;
        }
        self.links.merge(other.links);
        for (row, barrier) in other.barriers {
            self.barriers.entry(row).or_default().merge(barrier);
        }
        self.waves += other.waves;
        self.routes.merge(other.routes);
        self.tail_cycles += other.tail_cycles;
        self.whole_waves.merge(&other.whole_waves);
        other.extremes.into_iter().for_each(|extremes| self.widen_extremes(extremes));
        add_each(&mut self.work, &other.work);
        self.simd_cycles += other.simd_cycles;
        self.outran_window |= other.outran_window;
        self.occupancy.extend(other.occupancy);
        self.launches.extend(other.launches);
        self.regions.merge(other.regions);
        self.logs.extend(other.logs);
        self.sample.merge(other.sample);
        self.in_flight.merge(other.in_flight);
    }
}
