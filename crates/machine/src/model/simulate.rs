//! The loop that lets the waves of a workload issue, in order of time.

use std::mem::take;

use super::agenda::{Agenda, Rank};
use super::cause::{Cause, Until};
use super::conditions::Conditions;
use super::issue::Units;
use super::op::{Kind, Sharing};
use super::run::{Run, WaveRun};
use super::wave::Wave;
use super::workload::Workload;

impl<'a> Workload<'a> {
    /// Works out when each instruction issues.
    pub fn run<'w>(&'w self, conditions: &Conditions) -> Run<'w> {
        let waves = match self.resident_waves() {
            ..=4 => ComputeUnit::<2>::run(self, conditions),
            5..=8 => ComputeUnit::<3>::run(self, conditions),
            9..=16 => ComputeUnit::<4>::run(self, conditions),
            17..=32 => ComputeUnit::<5>::run(self, conditions),
            _ => ComputeUnit::<7>::run(self, conditions),
        };
        Run { workload: self, waves }
    }
}

/// A workgroup that is running.
#[derive(Clone, Debug, Default)]
struct Group {
    running: usize,
    /// The slots of its waves that are at a barrier.
    arrived: Vec<usize>,
    end: u64,
}

/// It has at most 2 to the power of `SLOT_BITS` waves.
struct ComputeUnit<'a, const SLOT_BITS: u32> {
    workload: &'a Workload<'a>,
    units: Units<'a>,
    agenda: Agenda<SLOT_BITS>,
    /// Each place in `groups` has this many slots in `waves`.
    group_slots: usize,
    waves: Vec<Wave<'a>>,
    groups: Vec<Group>,
    launched: usize,
    /// In the order of launch.
    finished: Vec<WaveRun>,
}

impl<'a, const SLOT_BITS: u32> ComputeUnit<'a, SLOT_BITS> {
    fn run(workload: &'a Workload<'a>, conditions: &Conditions) -> Vec<WaveRun> {
        let (groups, group_slots) = (workload.resident_workgroups(), workload.workgroup_waves());
        let has_interlocks = workload.code.target().timing.interlocks.is_some();
        let mut unit = Self {
            workload,
            units: Units::new(workload, conditions),
            agenda: Agenda::new(),
            group_slots,
            waves: vec![Wave::empty(has_interlocks); groups * group_slots],
            groups: vec![Group::default(); groups],
            launched: 0,
            finished: Vec::new(),
        };
        (0..groups).for_each(|place| unit.launch(place, 0));
        while let Some((now, slot)) = unit.agenda.next() {
            unit.attempt(slot, now);
        }
        unit.finished
    }

    /// Starts the next workgroup, if there is one, at a place that has become free.
    fn launch(&mut self, place: usize, now: u64) {
        let workload = self.workload;
        let Some(paths) = workload.workgroups.get(self.launched) else { return };
        self.launched += 1;
        self.groups[place].running = paths.len();
        for (slot, path) in (place * self.group_slots..).zip(paths) {
            let simds = &mut self.units.simds[..*workload.code.target().timing.simds as usize];
            let simd = (0..simds.len()).min_by_key(|simd| simds[*simd].waves).unwrap_or(0);
            simds[simd].waves += 1;
            let (wave, number) = (&mut self.waves[slot], self.finished.len());
            (wave.simd, wave.number, wave.priority, wave.age) = (simd, number, 0, number);
            wave.rank = Rank::new(0, number, slot);
            wave.start(&workload.paths[*path], now);
            self.finished.push(WaveRun {
                path: *path,
                simd: simd as u8,
                slot: (slot / simds.len()) as u8,
                begin: now,
                end: now,
                times: Vec::new(),
            });
            self.units.look_ahead(wave);
            self.agenda.wake(wave.rank, wave.ready.cycle());
        }
        self.note_lone_waves();
    }

    /// A wave that has its SIMD to itself for good need not wait for others' turns there.
    fn note_lone_waves(&mut self) {
        let none_can_join =
            self.groups.len() == 1 || self.launched == self.workload.workgroups.len();
        for wave in &mut self.waves {
            let is_alone = none_can_join && self.units.simds[wave.simd].waves == 1;
            wave.reach = if is_alone { Sharing::Simd } else { Sharing::None };
        }
    }

    /// Lets a wave issue, and go on for as long as no other wave can make a difference to it.
    #[inline(always)]
    fn attempt(&mut self, slot: usize, mut now: u64) {
        let wave = &mut self.waves[slot];
        let Some(mut op) = wave.next else { return self.retire(slot) };
        if matches!(op.kind, Kind::Barrier) {
            self.agenda.park(wave.rank);
            self.groups[slot / self.group_slots].arrived.push(slot);
            return self.release_if_all_arrived(slot / self.group_slots, now);
        }
        loop {
            match self.units.take(wave, op, now) {
                Ok(start) => self.units.issue(wave, op, now, start),
                Err(busy) => {
                    (wave.blocked_by, now) = (busy, self.units.turn_at(busy.cycle()));
                    match op.kind {
                        _ if op.sharing <= wave.reach => continue,
                        Kind::Lds => return self.agenda.wake_first(wave.rank, now),
                        _ => return self.agenda.wake(wave.rank, now),
                    }
                }
            }
            now = wave.ready.cycle();
            match wave.next {
                Some(next) if next.sharing <= wave.reach => op = next,
                _ => return self.agenda.wake(wave.rank, now),
            }
        }
    }

    /// Waves that have ended no longer count at a barrier.
    #[inline(never)]
    fn release_if_all_arrived(&mut self, place: usize, now: u64) {
        let group = &mut self.groups[place];
        if group.arrived.len() < group.running {
            return;
        }
        let release = now + self.units.turn;
        for slot in group.arrived.drain(..) {
            let wave = &mut self.waves[slot];
            let Some(barrier) = wave.next else { continue };
            wave.blocked_by = Until::new(release, Cause::Barrier);
            self.units.issue(wave, barrier, release, release);
            self.agenda.wake(wave.rank, wave.ready.cycle());
        }
    }

    /// A wave keeps its slot until its stores have finished.
    #[inline(never)]
    fn retire(&mut self, slot: usize) {
        let (wave, place) = (&mut self.waves[slot], slot / self.group_slots);
        let (now, end) = (wave.ready.cycle(), wave.drained());
        let run = &mut self.finished[wave.number];
        (run.end, run.times) = (end, take(&mut wave.times));
        self.agenda.park(wave.rank);
        self.units.simds[wave.simd].waves -= 1;
        self.note_lone_waves();
        let group = &mut self.groups[place];
        (group.running, group.end) = (group.running - 1, group.end.max(end));
        if group.running == 0 {
            let free = group.end;
            self.launch(place, self.units.turn_at(free));
        } else {
            self.release_if_all_arrived(place, now);
        }
    }
}
