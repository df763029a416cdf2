//! The loop that lets the waves of a workload issue, in order of time.

use std::mem::take;

use super::agenda::{Agenda, MOST_SLOTS, Rank};
use super::cause::{Cause, Until};
use super::conditions::Conditions;
use super::memory::{Lds, Memory};
use super::op::{Boundary, Kind, Op, Sharing};
use super::run::{Run, Timed, WaveRun};
use super::simd::{Simd, take_port};
use super::wave::Wave;
use super::workload::Workload;
use crate::{Counter, Timing};

impl<'a> Workload<'a> {
    /// Works out when each instruction issues.
    pub fn run<'w>(&'w self, conditions: &Conditions) -> Run<'w> {
        let mut unit = ComputeUnit::new(self, conditions);
        (0..unit.groups.len()).for_each(|place| unit.launch(place, 0));
        while let Some((now, slot)) = unit.agenda.next() {
            unit.attempt(slot, now);
        }
        Run { workload: self, waves: unit.finished }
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

struct ComputeUnit<'a> {
    workload: &'a Workload<'a>,
    timing: &'static Timing,
    conditions: Conditions,
    turn: u64,
    fetch_cycles: u64,
    capacities: [u8; Counter::ALL.len()],
    agenda: Agenda,
    /// Each place in `groups` has this many slots in `waves`.
    group_slots: usize,
    waves: Vec<Wave<'a>>,
    groups: Vec<Group>,
    launched: usize,
    simds: [Simd; 4],
    lds: Lds,
    memory: Memory,
    /// In the order of launch.
    finished: Vec<WaveRun>,
}

impl<'a> ComputeUnit<'a> {
    fn new(workload: &'a Workload<'a>, conditions: &Conditions) -> ComputeUnit<'a> {
        let (target, conditions) = (workload.code.target(), workload.meets(conditions));
        let (groups, group_slots) = (workload.resident_workgroups(), workload.workgroup_waves());
        ComputeUnit {
            workload,
            timing: target.timing,
            conditions,
            turn: (*target.turn_cycles).into(),
            fetch_cycles: if conditions.has_ideal_fetch {
                0
            } else {
                (*target.timing.fetch).into()
            },
            capacities: Counter::ALL.map(|counter| target.counter_capacity(counter).max(1) as u8),
            agenda: Agenda::new(groups * group_slots),
            group_slots,
            waves: vec![Wave::empty(target.timing.interlocks.is_some()); groups * group_slots],
            groups: vec![Group::default(); groups],
            launched: 0,
            simds: Default::default(),
            lds: Lds::default(),
            memory: Memory::default(),
            finished: Vec::new(),
        }
    }

    /// Starts the next workgroup, if there is one, at a place that has become free.
    fn launch(&mut self, place: usize, now: u64) {
        let workload = self.workload;
        let Some(paths) = workload.workgroups.get(self.launched) else { return };
        self.launched += 1;
        self.groups[place].running = paths.len();
        for (slot, path) in (place * self.group_slots..).zip(paths) {
            let simds = &mut self.simds[..*self.timing.simds as usize];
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
            self.prepare(slot);
        }
    }

    /// The first turn at or after `cycle`. A turn's length is a power of two.
    #[inline]
    fn turn_at(&self, cycle: u64) -> u64 {
        (cycle + self.turn - 1) & !(self.turn - 1)
    }

    /// Works out when a wave is ready for its next op, and gives that op.
    #[inline(always)]
    fn look_ahead(&mut self, slot: usize) -> Option<&'a Op> {
        let (workload, turn, wave) = (self.workload, self.turn, &mut self.waves[slot]);
        let next = wave.steps.first().map(|step| &workload.ops[step.op()]);
        let mut ready = next.map_or(wave.next_turn(), |op| wave.ready_for(op, &self.capacities));
        if let Some(op) = next.filter(|op| self.timing.interlocks.is_some() && op.is_instruction())
        {
            let registers = wave.registers_allow(&workload.code[op.row as usize]);
            ready = if registers.cycle() > ready.cycle() { registers } else { ready };
        }
        wave.ready = ready.rounded_up(turn);
        next
    }

    /// Puts a wave on the agenda for when it is ready for its next op.
    fn prepare(&mut self, slot: usize) {
        self.look_ahead(slot);
        self.agenda.wake(self.waves[slot].rank, self.waves[slot].ready.cycle());
    }

    /// Lets a wave issue, and go on for as long as no other wave can make a difference to it.
    #[inline(always)]
    fn attempt(&mut self, slot: usize, mut now: u64) {
        let Some(step) = self.waves[slot].steps.first() else { return self.retire(slot) };
        let mut op = &self.workload.ops[step.op()];
        if matches!(op.kind, Kind::Barrier) {
            self.agenda.park(self.waves[slot].rank);
            self.groups[slot / self.group_slots].arrived.push(slot);
            return self.release_if_all_arrived(slot / self.group_slots, now);
        }
        let none_can_join =
            self.groups.len() == 1 || self.launched == self.workload.workgroups.len();
        let is_alone = none_can_join && self.simds[self.waves[slot].simd % 4].waves == 1;
        let reach = if is_alone { Sharing::Simd } else { Sharing::None };
        loop {
            match self.take_unit(slot, op, now) {
                Ok(start) => self.issue(slot, op, now, start),
                Err(busy) => {
                    self.waves[slot].blocked_by = busy.cause();
                    now = self.turn_at(busy.cycle());
                    match op.kind {
                        _ if op.sharing <= reach => continue,
                        Kind::Lds => return self.agenda.wake_first(self.waves[slot].rank, now),
                        _ => return self.agenda.wake(self.waves[slot].rank, now),
                    }
                }
            }
            let next = self.look_ahead(slot);
            now = self.waves[slot].ready.cycle();
            match next {
                Some(next) if next.sharing <= reach => op = next,
                _ => return self.agenda.wake(self.waves[slot].rank, now),
            }
        }
    }

    /// Gives the cycle at which the op's work starts, or says until when its unit is busy.
    #[inline(always)]
    fn take_unit(&mut self, slot: usize, op: &Op, now: u64) -> Result<u64, Until> {
        let (wave, timing, conditions) = (&mut self.waves[slot], self.timing, &self.conditions);
        let simd = &mut self.simds[wave.simd % 4];
        match op.kind {
            Kind::Valu(pairing) => simd.valu(op, pairing, now, timing)?,
            Kind::Packed => simd.packed(op, now, timing)?,
            Kind::Transcendental => simd.transcendental(op, now, timing)?,
            Kind::Matrix => return simd.matrix(op, &mut wave.has_loaded_scales, now, timing),
            Kind::Salu => take_port(&mut simd.scalar_free, op, now)?,
            Kind::Branch => take_port(&mut simd.branch_free, op, now)?,
            Kind::ScalarLoad => {
                take_port(&mut simd.scalar_free, op, now)?;
                let longest = if op.hits_cache { *timing.scalar_cache_hit } else { u16::MAX };
                let latency = (conditions.scalar_latency_cycles as u64).min(longest.into());
                wave.count(op, now + latency.saturating_sub(self.turn));
            }
            Kind::Lds => wave.count(op, self.lds.access(op, wave.simd, now, timing, conditions)?),
            Kind::Memory => {
                wave.count(op, self.memory.access(op, wave.simd, now, timing, conditions)?);
            }
            Kind::Priority(level) => {
                (wave.priority, wave.rank) = (level, Rank::new(level, wave.age, slot));
            }
            Kind::Mark(_, Boundary::Again) if self.workload.is_endless => {
                wave.age += MOST_SLOTS;
                wave.rank = Rank::new(wave.priority, wave.age, slot);
            }
            _ => {}
        }
        Ok(now)
    }

    #[inline(always)]
    fn issue(&mut self, slot: usize, op: &Op, now: u64, start: u64) {
        let wave = &mut self.waves[slot];
        let Some(step) = wave.steps.split_off_first() else { return };
        wave.times.push(Timed {
            issue: now,
            blocked_cycles: (now - wave.ready.cycle()) as u32,
            causes: [wave.ready.cause(), wave.blocked_by],
        });
        wave.begin(op, start);
        if start > now {
            // Nothing follows in the turn of the work itself.
            wave.hold(Until::new(start + self.turn, Cause::LongInstruction));
        }
        wave.refill_line(op, now + self.fetch_cycles);
        if step.jumps() {
            wave.hold(Until::new(now + u64::from(*self.timing.taken_branch), Cause::Branch));
        }
        if let Some(gaps) = self.timing.interlocks.as_ref().filter(|_| op.is_instruction()) {
            wave.use_registers(&self.workload.code[op.row as usize], op, now, gaps);
        }
    }

    /// Waves that have ended no longer count at a barrier.
    fn release_if_all_arrived(&mut self, place: usize, now: u64) {
        let group = &mut self.groups[place];
        if group.arrived.len() < group.running {
            return;
        }
        let (mut arrived, release) = (take(&mut group.arrived), now + self.turn);
        for slot in arrived.drain(..) {
            self.waves[slot].blocked_by = Cause::Barrier;
            let op = &self.workload.ops[self.waves[slot].steps[0].op()];
            self.issue(slot, op, release, release);
            self.prepare(slot);
        }
        self.groups[place].arrived = arrived;
    }

    /// A wave keeps its slot until its stores have finished.
    fn retire(&mut self, slot: usize) {
        let (wave, place) = (&mut self.waves[slot], slot / self.group_slots);
        let (now, end) = (wave.ready.cycle(), wave.drained());
        let run = &mut self.finished[wave.number];
        (run.end, run.times) = (end, take(&mut wave.times));
        self.agenda.park(wave.rank);
        self.simds[wave.simd].waves -= 1;
        let group = &mut self.groups[place];
        (group.running, group.end) = (group.running - 1, group.end.max(end));
        if group.running == 0 {
            let free = group.end;
            self.launch(place, self.turn_at(free));
        } else {
            self.release_if_all_arrived(place, now);
        }
    }
}
