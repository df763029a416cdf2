//! The mean iteration of a loop, for each wave slot of one SIMD.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use rustc_hash::FxHashMap;
use wavelens_machine::{Traits, Unit};

use super::Timeline;
use crate::explain::account::Account;
use crate::{ListedWave, RowId};

/// The phase between two slots shows long before this many iterations.
const STARTS_KEPT: usize = 4096;
/// Two slots keep step if their phases, as unit vectors, have a mean of this length.
const IN_STEP: f64 = 0.5;

/// One SIMD's waves in a loop.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeanIteration {
    /// The SIMD's compute unit.
    pub cu: u8,
    /// The SIMD.
    pub simd: u8,
    /// By slot.
    pub lanes: Vec<Lane>,
}

impl MeanIteration {
    /// The bytes in flight of all lanes, as steps: from this share of the first lane's iteration
    /// on, so many. The first step is at 0.
    pub fn bytes_in_flight(&self) -> Vec<(f64, f64)> {
        let lanes: Vec<_> = self.lanes.iter().map(Lane::bytes_in_flight).collect();
        let mut shares: Vec<_> = lanes.iter().flatten().map(|step| step.0).chain([0.0]).collect();
        shares.sort_by(f64::total_cmp);
        let at = |steps: &Vec<(f64, f64)>, share: f64| {
            // Before a lane's first step, the last one of its previous iteration holds.
            let passed = &steps[..steps.partition_point(|step| step.0 <= share)];
            passed.last().or(steps.last()).map_or(0.0, |step| step.1)
        };
        let step = |share| (share, lanes.iter().map(|steps| at(steps, share)).sum());
        let mut steps: Vec<(f64, f64)> = shares.into_iter().map(step).collect();
        steps.dedup_by_key(|step| step.1);
        steps
    }
}

/// The waves of one slot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lane {
    /// The slot.
    pub slot: u8,
    /// How many iterations it is the mean of.
    pub iterations: u64,
    /// The mean iteration, which its turns add up to.
    pub cycles: f64,
    /// How far the first lane is through an iteration when one starts here, from 0 to 1. `None` if
    /// the two do not keep step.
    pub phase: Option<f64>,
    /// In the order in which they run.
    pub turns: Vec<MeanTurn>,
}

impl Lane {
    /// As steps, in order. A lane that keeps no step with the first has its mean all along.
    fn bytes_in_flight(&self) -> Vec<(f64, f64)> {
        let share = |turn: &MeanTurn| turn.cycles.iter().sum::<f64>() / self.cycles;
        let lasting = self.turns.iter().filter(|turn| share(turn) > 0.0);
        let Some(mut now) = self.phase else {
            return vec![(0.0, lasting.map(|turn| share(turn) * turn.bytes_in_flight).sum())];
        };
        let step = |turn: &MeanTurn| {
            let start = now;
            now += share(turn);
            (start.fract(), turn.bytes_in_flight)
        };
        let mut steps: Vec<_> = lasting.map(step).collect();
        steps.sort_by(|one, other| one.0.total_cmp(&other.0));
        steps
    }
}

/// What an instruction takes of the mean iteration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeanTurn {
    /// The instruction.
    pub row: RowId,
    /// Idle, stall and busy.
    pub cycles: [f64; 3],
    /// For how long it keeps its pipe busy.
    pub pipe_cycles: f64,
    /// What the wave has asked of vector memory, and no wait has yet proved to have come.
    pub bytes_in_flight: f64,
}

#[derive(Debug, Default)]
struct RowSums {
    hits: u64,
    /// From the start of the iteration.
    offset_cycles: u64,
    cycles: [u64; 3],
    pipe_cycles: u64,
    bytes_in_flight: u64,
}

#[derive(Debug, Default)]
struct SlotSums {
    iterations: u64,
    /// The start and the length of the first ones.
    spans: Vec<(i64, u32)>,
    rows: FxHashMap<RowId, RowSums>,
}

/// Follows one loop on the first SIMD of an engine that runs it.
#[derive(Debug)]
pub struct IterationRecorder {
    loop_number: u32,
    lanes_of_a_wave: u32,
    simd: Option<(u8, u8)>,
    slots: BTreeMap<u8, SlotSums>,
}

impl IterationRecorder {
    /// For the loop with this number, in a kernel whose waves have so many lanes.
    pub fn new(loop_number: u32, lanes_of_a_wave: u32) -> IterationRecorder {
        IterationRecorder { loop_number, lanes_of_a_wave, simd: None, slots: BTreeMap::new() }
    }

    /// Takes a wave of the loop's kernel.
    pub fn add(&mut self, timeline: &Timeline<'_>, wave: &ListedWave<'_>, account: &Account) {
        let (simd, number) = ((wave.place.cu, wave.place.simd), self.loop_number);
        let mut own = account.iterations.iter().filter(|it| it.loop_number == number).peekable();
        if own.peek().is_none() || *self.simd.get_or_insert(simd) != simd {
            return;
        }
        let in_flight = self.bytes_in_flight(timeline, wave, account);
        let slot = self.slots.entry(wave.place.slot).or_default();
        for steps in own.map(|iteration| iteration.steps.clone()) {
            let (start, end) = (account.turns[steps.start].start, account.turns[steps.end - 1].end);
            slot.iterations += 1;
            if slot.spans.len() < STARTS_KEPT {
                slot.spans.push((wave.begin.saturating_add(start.into()), end - start));
            }
            for (step, row) in steps.filter_map(|step| Some((step, wave.rows[step]?))) {
                let (sums, turn) = (slot.rows.entry(row).or_default(), account.turns[step]);
                sums.hits += 1;
                sums.offset_cycles += u64::from(turn.start - start);
                sums.cycles
                    .iter_mut()
                    .zip(turn.cycles())
                    .for_each(|(sum, it)| *sum += u64::from(it));
                sums.pipe_cycles += timeline.pipe_cycles(&wave.instructions[step], Some(row));
                sums.bytes_in_flight += in_flight[step];
            }
        }
    }

    /// During each instruction's turn.
    fn bytes_in_flight(
        &self,
        timeline: &Timeline<'_>,
        wave: &ListedWave<'_>,
        account: &Account,
    ) -> Vec<u64> {
        let loaded = |step: usize| {
            let one = wave.rows[step].map(|row| &timeline.code()[row.index()]);
            let load = one.filter(|one| one.unit == Unit::VectorMemory && one.has(Traits::LOAD));
            load.map_or(0, |load| load.bytes(self.lanes_of_a_wave))
        };
        let (mut waits, mut bytes) = (account.waits.iter().peekable(), 0u64);
        let during = |step| {
            let before = bytes;
            let ends = waits.next_if(|wait| wait.instruction as usize == step);
            let retired = ends.into_iter().flat_map(|wait| &wait.retired);
            let came: u64 = retired.map(|step| loaded(*step as usize)).sum();
            bytes = (bytes + loaded(step)).saturating_sub(came);
            before
        };
        (0..account.turns.len()).map(during).collect()
    }

    /// `None` if no wave ran the loop.
    pub fn finish(self) -> Option<MeanIteration> {
        let ((cu, simd), first) = (self.simd?, self.slots.values().next()?);
        let lane = |(slot, sums): (&u8, &SlotSums)| {
            let mut rows: Vec<_> = sums.rows.iter().collect();
            rows.sort_by_key(|(row, sums)| (sums.offset_cycles / sums.hits, **row));
            let each = |total: u64| total as f64 / sums.iterations as f64;
            let turn = |(row, sums): (&RowId, &RowSums)| MeanTurn {
                row: *row,
                cycles: sums.cycles.map(each),
                pipe_cycles: each(sums.pipe_cycles),
                bytes_in_flight: sums.bytes_in_flight as f64 / sums.hits as f64,
            };
            Lane {
                slot: *slot,
                iterations: sums.iterations,
                cycles: each(rows.iter().flat_map(|(_, sums)| sums.cycles).sum()),
                phase: phase(&first.spans, &sums.spans),
                turns: rows.into_iter().map(turn).collect(),
            }
        };
        Some(MeanIteration { cu, simd, lanes: self.slots.iter().map(lane).collect() })
    }
}

/// The circular mean of where the starts of `own` fall within the iterations of `reference`.
fn phase(reference: &[(i64, u32)], own: &[(i64, u32)]) -> Option<f64> {
    let angle = |(time, _): &(i64, u32)| {
        let (start, cycles) = reference[..reference.partition_point(|it| it.0 <= *time)].last()?;
        let since = time.abs_diff(*start);
        (since < u64::from(*cycles)).then(|| TAU * since as f64 / f64::from(*cycles))
    };
    let add = |[count, x, y]: [f64; 3], angle: f64| [count + 1.0, x + angle.cos(), y + angle.sin()];
    let [count, x, y] = own.iter().filter_map(angle).fold([0.0; 3], add);
    (x.hypot(y) > IN_STEP * count).then(|| (y.atan2(x) / TAU).rem_euclid(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_of_all_lanes_add_up_once_at_their_phases() {
        let turn = |(cycles, bytes_in_flight)| MeanTurn {
            row: RowId::new(0),
            cycles: [0.0, cycles, 0.0],
            pipe_cycles: 0.0,
            bytes_in_flight,
        };
        let steps = |phase| {
            let turns = [(25.0, 64.0), (0.0, 999.0), (75.0, 16.0)].map(turn).to_vec();
            let lane =
                |phase| Lane { slot: 0, iterations: 1, cycles: 100.0, phase, turns: turns.clone() };
            MeanIteration { cu: 0, simd: 0, lanes: vec![lane(Some(0.0)), lane(phase)] }
                .bytes_in_flight()
        };
        assert_eq!(steps(Some(0.0)), [(0.0, 128.0), (0.25, 32.0)]);
        assert_eq!(steps(Some(0.875)), [(0.0, 128.0), (0.125, 80.0), (0.25, 32.0), (0.875, 80.0)]);
        assert_eq!(steps(None), [(0.0, 92.0), (0.25, 44.0)]);
    }

    #[test]
    fn a_phase_is_known_only_where_two_slots_keep_step() {
        let spans =
            |first: i64, step: i64| (0..8).map(|at| (first + at * step, 100)).collect::<Vec<_>>();
        assert_eq!(phase(&spans(0, 100), &spans(0, 100)), Some(0.0));
        assert!(phase(&spans(0, 100), &spans(75, 100)).is_some_and(|it| (it - 0.75).abs() < 1e-9));
        assert_eq!(phase(&spans(0, 100), &spans(0, 75)), None);
        assert_eq!(phase(&spans(0, 100), &spans(900, 100)), None);
    }
}
