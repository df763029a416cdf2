//! What the pass adds up for one kernel. Everything merges.

use std::collections::BTreeMap;

use super::charge::Links;
use super::coverage::Coverage;
use super::meetings::BarrierSums;
use super::trips::NestSums;
use crate::explain::WaveName;
use crate::explain::markers::RegionSums;
use crate::explain::occupancy::EngineOccupancy;
use crate::explain::pipes::Work;
use crate::explain::program::Program;
use crate::explain::spread::Samples;
use crate::explain::wave::WaveLog;

/// One row, or one category of unmatched instructions.
#[derive(Clone, Copy, Debug)]
pub(in crate::explain) struct SlotSums {
    pub hits: u64,
    /// Idle, stall and busy cycles, cut so that no cycle of a wave counts twice.
    pub cycles: [u64; 3],
    /// The hidden cycles of the same three windows, uncut.
    pub hidden: [u64; 3],
    /// The earliest attempt so far on this engine.
    pub first_attempt: i64,
}

impl SlotSums {
    pub(in crate::explain) const NEW: SlotSums =
        SlotSums { hits: 0, cycles: [0; 3], hidden: [0; 3], first_attempt: i64::MAX };
}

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
    /// Empty until the kernel has a wave.
    pub slots: Vec<SlotSums>,
    pub nests: Vec<NestSums>,
    pub cold: BTreeMap<usize, ColdSums>,
    pub links: Links,
    /// By row.
    pub barriers: BTreeMap<usize, BarrierSums>,
    pub waves: u64,
    /// From the end of each wave's last instruction to its own.
    pub tail_cycles: u64,
    pub whole_waves: Samples,
    /// The shortest and the longest whole wave.
    pub extremes: Option<[(u32, WaveName); 2]>,
    pub work: Work,
    pub(super) resident: [Coverage; 4],
    pub simd_cycles: u64,
    /// Whether some wave lay beyond the time for which hidden cycles are tracked.
    pub outran_window: bool,
    pub occupancy: Vec<EngineOccupancy>,
    pub regions: RegionSums,
    pub logs: Vec<WaveLog>,
}

impl KernelSums {
    pub(super) fn make_room(&mut self, program: &Program<'_>) {
        if self.slots.is_empty() {
            self.slots = vec![SlotSums::NEW; program.ops.len()];
            self.nests = vec![NestSums::default(); program.flow.nests.len()];
        }
    }

    pub(super) fn note_whole_wave(&mut self, cycles: u32, name: WaveName) {
        self.whole_waves.add(cycles);
        self.widen_extremes([(cycles, name); 2]);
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
        self.nests.iter_mut().for_each(NestSums::close);
    }

    pub(super) fn merge(&mut self, other: KernelSums) {
        if self.slots.is_empty() {
            (self.slots, self.nests) = (other.slots, other.nests);
        } else {
            for (sum, slot) in self.slots.iter_mut().zip(&other.slots) {
                sum.hits += slot.hits;
                add_each(&mut sum.cycles, &slot.cycles);
                add_each(&mut sum.hidden, &slot.hidden);
            }
            self.nests.iter_mut().zip(&other.nests).for_each(|(sum, nest)| sum.merge(nest));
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
        self.tail_cycles += other.tail_cycles;
        self.whole_waves.merge(&other.whole_waves);
        other.extremes.into_iter().for_each(|extremes| self.widen_extremes(extremes));
        add_each(&mut self.work, &other.work);
        self.simd_cycles += other.simd_cycles;
        self.outran_window |= other.outran_window;
        self.occupancy.extend(other.occupancy);
        self.regions.merge(other.regions);
        self.logs.extend(other.logs);
    }
}

#[inline]
pub(super) fn add_each<const N: usize>(sums: &mut [u64; N], others: &[u64; N]) {
    sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += other);
}
