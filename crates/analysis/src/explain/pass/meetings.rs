//! Finds the waves that met at a barrier, the one that came last, and where it lost its time.
//!
//! Not every trace names a wave's workgroup. But the waves of one have passed the same number of
//! barriers, are all inside the barrier at some moment, and leave it together.

use std::collections::BTreeMap;

use super::add_each;
use super::held::{Arrival, HeldWave};
use crate::explain::{LateArrival, step, turn};

/// The waves of a workgroup leave a barrier within this many cycles of each other.
const RELEASE_SKEW_CYCLES: i64 = 64;
/// If even the last wave waits longer, it waited for one that was not traced.
const OWN_WAIT_CYCLES: i64 = 128;
/// On each engine, paths are compared at a barrier's first meetings, and then at one in so many.
const FIRST_COMPARED: u64 = 512;
const LATER_COMPARED_EVERY: u64 = 61;

#[derive(Clone, Debug, Default)]
pub(in crate::explain) struct BarrierSums {
    pub arrivals: u64,
    /// What the waves at this row waited before the last one came.
    pub imbalance_cycles: u64,
    /// The meetings in which the last wave was seen, and the first one waited at this row.
    pub meetings: u64,
    pub last_by_simd: [u64; 4],
    pub latest: Option<LateArrival>,
    /// Over `compared` meetings: the last wave's cycles on each slot, less the first wave's.
    pub compared: u64,
    pub excess_cycles: BTreeMap<usize, i64>,
    /// Likewise, how much later it set out.
    pub late_start_cycles: i64,
}

impl BarrierSums {
    pub(super) fn merge(&mut self, other: BarrierSums) {
        self.arrivals += other.arrivals;
        self.imbalance_cycles += other.imbalance_cycles;
        self.meetings += other.meetings;
        add_each(&mut self.last_by_simd, &other.last_by_simd);
        other.latest.into_iter().for_each(|late| self.note(late));
        self.compared += other.compared;
        for (slot, cycles) in other.excess_cycles {
            *self.excess_cycles.entry(slot).or_default() += cycles;
        }
        self.late_start_cycles = self.late_start_cycles.saturating_add(other.late_start_cycles);
    }

    fn note(&mut self, late: LateArrival) {
        if self.latest.is_none_or(|latest| late.late_cycles > latest.late_cycles) {
            self.latest = Some(late);
        }
    }
}

#[derive(Debug)]
struct Member {
    /// Kernel, workgroup slot and ordinal.
    group: (usize, Option<u8>, u32),
    /// Its place among the held waves.
    wave: usize,
    arrival: Arrival,
}

/// Accounts for the barriers that released before `horizon`, all of whose waves are in `held`.
/// `kernels` has the sums of each kernel, by row.
pub(super) fn resolve(
    held: &mut [HeldWave],
    horizon: i64,
    kernels: &mut [BTreeMap<usize, BarrierSums>],
) {
    let (mut due, reach) = (Vec::new(), horizon.saturating_add(RELEASE_SKEW_CYCLES));
    for (index, wave) in held.iter_mut().enumerate() {
        while let Some(arrival) = wave.arrivals.pop_front_if(|arrival| arrival.released <= reach) {
            let group = (wave.kernel, wave.workgroup, arrival.ordinal);
            due.push(Member { group, wave: index, arrival });
        }
    }
    due.sort_unstable_by_key(|member| (member.group, member.arrival.released, member.wave));
    let (mut rest, mut early) = (&due[..], Vec::new());
    while let Some(Member { group, arrival: Arrival { released, .. }, .. }) = rest.first() {
        let belongs = |other: &&Member| {
            other.group == *group
                && other.arrival.arrived <= *released
                && other.arrival.released.saturating_sub(*released) <= RELEASE_SKEW_CYCLES
        };
        let (members, others) = rest.split_at(1 + rest[1..].iter().take_while(belongs).count());
        if *released <= horizon {
            account(members, held, &mut kernels[group.0]);
        } else {
            early.extend(members);
        }
        rest = others;
    }
    for member in early.into_iter().rev() {
        held[member.wave].arrivals.push_front(member.arrival.clone());
    }
}

fn account(members: &[Member], held: &[HeldWave], barriers: &mut BTreeMap<usize, BarrierSums>) {
    let by_arrival = |member: &&Member| member.arrival.arrived;
    let ends = members.iter().min_by_key(by_arrival).zip(members.iter().max_by_key(by_arrival));
    let Some((first, last)) = ends else { return };
    let Arrival { arrived, released, .. } = last.arrival;
    for member in members {
        let sums = barriers.entry(member.arrival.row).or_default();
        sums.arrivals += 1;
        sums.imbalance_cycles += arrived.abs_diff(member.arrival.arrived);
    }
    if arrived == first.arrival.arrived || released.saturating_sub(arrived) > OWN_WAIT_CYCLES {
        return;
    }
    let (sums, wave) = (barriers.entry(first.arrival.row).or_default(), held[last.wave].name);
    sums.meetings += 1;
    sums.last_by_simd[usize::from(wave.simd % 4)] += 1;
    let late_cycles = arrived.abs_diff(first.arrival.arrived);
    sums.note(LateArrival { wave, time: arrived, late_cycles });
    if sums.meetings <= FIRST_COMPARED || sums.meetings.is_multiple_of(LATER_COMPARED_EVERY) {
        compare_paths(first, last, held, sums);
    }
}

fn compare_paths(first: &Member, last: &Member, held: &[HeldWave], sums: &mut BarrierSums) {
    let path = |member: &Member| {
        let (wave, Arrival { path, path_began, .. }) = (&held[member.wave], &member.arrival);
        let turns = turn::along(&wave.steps, path.clone(), step::offset(*path_began, wave.begin));
        turns.map(|(slot, turn)| (slot, i64::from(turn.end - turn.start)))
    };
    let mut add = |slot, cycles| *sums.excess_cycles.entry(slot).or_default() += cycles;
    let (mut early, mut late) = (path(first), path(last));
    loop {
        match (early.next(), late.next()) {
            (None, None) => break,
            (early, late) if early == late => {}
            (early, late) => {
                early.into_iter().for_each(|(slot, cycles)| add(slot, -cycles));
                late.into_iter().for_each(|(slot, cycles)| add(slot, cycles));
            }
        }
    }
    sums.compared += 1;
    let late_start = last.arrival.path_began.saturating_sub(first.arrival.path_began);
    sums.late_start_cycles = sums.late_start_cycles.saturating_add(late_start);
}
