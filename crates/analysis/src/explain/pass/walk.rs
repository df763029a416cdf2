//! The walk along one wave, which feeds every analysis that needs no other wave.
//!
//! Most instructions only add their cycles to a row. The loop over all does just that, and leaves
//! the rest to functions of their own, so that its state fits in registers.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use super::add_each;
use super::busy::{Busy, LONGEST_CYCLES};
use super::charge::{InFlight, Operation, Waiting};
use super::held::{Arrival, HeldWave};
use super::log::WaveLog;
use super::slots::SlotSums;
use super::sums::{ColdSums, KernelSums};
use super::trips::Tracker;
use crate::ListedWave;
use crate::explain::BarrierStay;
use crate::explain::code::Role;
use crate::explain::pipes::{HELD_VALU, Pipe, Work};
use crate::explain::program::{Op, Program, Zone};
use crate::explain::step::{self, Step};
use crate::explain::turn::Turn;

/// No instruction holds a pipe for longer; a trace that says so is damaged.
const LONGEST_BUSY_CYCLES: u32 = 1 << 12;
/// A shorter gap before an instruction is no fetch from memory.
const FETCH_CYCLES: u32 = 64;

#[derive(Debug)]
pub(super) struct Walker<'a> {
    program: &'a Program<'a>,
    pub in_flight: InFlight,
    loops: Tracker<'a>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(program: &'a Program<'a>) -> Walker<'a> {
        Walker { program, in_flight: InFlight::default(), loops: Tracker::new(&program.loops) }
    }

    /// Fills in the steps of `held`, gives their work and cycles to `into`, and returns its life.
    pub(super) fn walk(
        &mut self,
        wave: &ListedWave<'_>,
        held: &mut HeldWave,
        into: Books<'_>,
        horizon: i64,
    ) -> u32 {
        let (Books { busy, slots, sums, mut log }, mut steps) = (into, take(&mut held.steps));
        step::compact(self.program, wave, &mut steps);
        self.in_flight.clear();
        self.loops.start(wave.begin, held.lane, horizon, log.is_some());
        let origin = busy.as_ref().map_or(0, |busy| busy.offset(held.begin));
        let mut walk = Walk {
            walker: self,
            steps: &steps,
            held,
            busy,
            sums,
            log: log.as_deref_mut(),
            origin,
            work: Work::default(),
            occupied: 0,
        };
        let mut turns = Vec::new();
        turns.reserve_exact(if walk.log.is_some() { steps.len() } else { 0 });
        let (now, latest_end) = match (slots, &walk.log) {
            (Some(slots), None) => walk.add_cycles(Some(slots), drop),
            (slots, _) => walk.add_cycles(slots, |turn| turns.push(turn)),
        };
        walk.occupy_until(steps.len());
        let work = walk.work;
        held.steps = steps;

        let life = step::offset(wave.end, wave.begin).max(now);
        self.loops.finish(now, life, &work, &mut sums.nests);
        held.end = held.time(life.max(latest_end));
        add_each(&mut sums.work, &work);
        sums.tail_cycles += u64::from(life - now);
        sums.outran_window |= origin + u64::from(life) > LONGEST_CYCLES;
        if let Some(log) = log {
            let stay = |each: &Arrival| BarrierStay {
                instruction: each.path.end as u32,
                arrived: each.arrived,
                released: each.released,
            };
            (log.end, log.barriers) = (held.time(life), held.arrivals.iter().map(stay).collect());
            log.loops = self.loops.log.take().unwrap_or_default();
            log.turns = turns;
        }
        life
    }
}

/// What a walk writes into.
pub(super) struct Books<'a> {
    /// The pipes of the wave's SIMD, and the sums of the rows. A wave that is read by itself has neither.
    pub busy: Option<&'a mut Busy>,
    pub slots: Option<&'a mut [SlotSums]>,
    pub sums: &'a mut KernelSums,
    pub log: Option<&'a mut WaveLog>,
}

struct Walk<'a, 'p> {
    walker: &'a mut Walker<'p>,
    steps: &'a [Step],
    held: &'a mut HeldWave,
    busy: Option<&'a mut Busy>,
    sums: &'a mut KernelSums,
    log: Option<&'a mut WaveLog>,
    /// The place of the wave's start in `busy`.
    origin: u64,
    /// What the first `occupied` steps gave to the pipes.
    work: Work,
    occupied: usize,
}

impl Walk<'_, '_> {
    /// Returns the end of the last turn, and the latest end of any step.
    #[inline(never)]
    fn add_cycles(
        &mut self,
        mut slots: Option<&mut [SlotSums]>,
        mut keep: impl FnMut(Turn),
    ) -> (u32, u32) {
        let (steps, ops) = (self.steps, &self.walker.program.ops[..]);
        let (begin, mut zone) = (self.held.begin, self.walker.loops.zone);
        let (mut now, mut latest_end, mut rest) = (0, 0, steps.iter());
        while let Some(step) = rest.next() {
            let op = &ops[step.slot()];
            let mut turn = Turn::plain(now, step, rest.as_slice().first());
            latest_end = latest_end.max(step.end);
            if op.quiet_zone != zone {
                std::hint::cold_path();
                turn.end = self.follow(steps.len() - rest.len() - 1, step.slot(), op, turn);
                zone = self.walker.loops.zone;
            }
            if let Some(sums) = slots.as_mut().map(|slots| &mut slots[step.slot()]) {
                sums.hits += 1;
                add_each(&mut sums.cycles, &turn.cycles().map(u64::from));
                if begin.saturating_add(now.into()) < sums.first_attempt {
                    note_first(self.held, step.slot(), turn, sums, &mut self.sums.cold);
                }
            }
            now = turn.end;
            keep(turn);
        }
        (now, latest_end)
    }

    /// Applies a step to the wave's loops, counters, barriers and log. Returns its turn's end,
    /// which a barrier moves.
    #[inline(always)]
    fn follow(&mut self, index: usize, slot: usize, op: &Op, mut turn: Turn) -> u32 {
        if op.zone != self.walker.loops.zone && op.is_matched() {
            self.cross(index, op.zone, turn.start);
        }
        let Turn { attempt, issue, end, .. } = turn;
        let (position, row, walker) = (index as u32, slot as u32, &mut *self.walker);
        match &op.role {
            Role::Plain if !op.is_matched() => walker.in_flight.clear(),
            Role::Access(access) => {
                let operation = Operation { index: position, row, issue, kind: access.kind };
                walker.in_flight.issue(access, operation);
            }
            Role::Wait(limits) => {
                let wait = Waiting { index: position, row, attempt, end, cycles: end - attempt };
                let log = self.log.as_mut().map(|log| &mut log.waits);
                walker.in_flight.wait(limits, wait, &mut self.sums.links, log);
            }
            Role::Barrier => {
                turn = turn.until_release(walker.program, self.steps.get(index + 1));
                arrive(self.held, self.steps, index, [attempt, turn.end]);
            }
            Role::Call => walker.loops.call(),
            Role::Return => walker.loops.return_from_call(),
            _ => {}
        }
        turn.end
    }

    #[inline(never)]
    fn cross(&mut self, index: usize, zone: Zone, now: u32) {
        self.occupy_until(index);
        self.walker.loops.cross(zone, now, &self.work, &mut self.sums.nests);
        if let Some(log) = &mut self.log {
            let outwards_in = [None].into_iter().chain(self.walker.loops.iterations().map(Some));
            log.crossings.extend(outwards_in.map(|iteration| (index, iteration)));
        }
    }

    /// Gives the pipes the work of the steps before `index`.
    fn occupy_until(&mut self, index: usize) {
        let steps = &self.steps[replace(&mut self.occupied, index)..index];
        if let Some(busy) = &mut self.busy {
            occupy(busy, self.origin, steps, self.walker.program, &mut self.work);
        }
    }
}

#[inline(never)]
fn occupy(
    busy: &mut Busy,
    origin: u64,
    mut steps: &[Step],
    program: &Program<'_>,
    work: &mut Work,
) {
    let (ops, traces_execution) = (&program.ops[..], *program.code.target.traces_execution);
    let traced = |step: &Step| u64::from((step.end - step.issue).min(LONGEST_BUSY_CYCLES));
    while let Some(step) = steps.split_off_first() {
        let (pipe, issue, mut cycles) = (step.pipe(), u64::from(step.issue), traced(step));
        if pipe == Pipe::Matrix as usize {
            let op = &ops[step.slot()];
            cycles = cycles.max(op.matrix_cycles.into());
            work[pipe] += cycles;
            busy.occupy_matrix(origin + issue, cycles);
            // Of a traced execution, AMD's viewer takes three quarters to hold the VALU.
            let held = if traces_execution { cycles * 3 / 4 } else { op.held_valu_cycles.into() };
            work[HELD_VALU] += occupy_valu(busy, origin + issue, held, traces_execution);
        } else if pipe < Pipe::None as usize {
            // Steps that follow each other on one pipe without a gap are one piece of work.
            while let [next, later @ ..] = steps
                && next.pipe() == pipe
                && u64::from(next.issue) == issue + cycles
            {
                (cycles, steps) = (cycles + traced(next), later);
            }
            if pipe == Pipe::Valu as usize {
                cycles = occupy_valu(busy, origin + issue, cycles, traces_execution);
            } else {
                busy.occupy(pipe, origin + issue, cycles);
            }
            work[pipe] += cycles;
        }
    }
}

/// Gives the cycles that the VALU is busy for longer. Executions queue, and issues do not.
#[inline(always)]
fn occupy_valu(busy: &mut Busy, start: u64, cycles: u64, queues: bool) -> u64 {
    if !queues {
        return busy.mark_valu(start, cycles);
    }
    busy.occupy(Pipe::Valu as usize, start, cycles);
    cycles
}

/// Takes a turn that began before any wave so far had reached its row.
#[cold]
#[inline(never)]
fn note_first(
    held: &HeldWave,
    slot: usize,
    turn: Turn,
    sums: &mut SlotSums,
    cold: &mut BTreeMap<usize, ColdSums>,
) {
    let [idle_cycles, ..] = turn.cycles();
    if idle_cycles >= FETCH_CYCLES {
        let cold = cold.entry(slot).or_default();
        cold.hits += 1;
        cold.idle_cycles += u64::from(idle_cycles);
    }
    sums.first_attempt = sums.first_attempt.min(held.time(turn.attempt));
}

#[inline(never)]
fn arrive(held: &mut HeldWave, steps: &[Step], index: usize, stay: [u32; 2]) {
    let ([arrived, released], row) = (stay.map(|time| held.time(time)), steps[index].slot());
    let (ordinal, first_step, path_began) = match held.arrivals.back_mut() {
        // Under the timing conventions of 0.2, a gfx9 barrier is an entry and an exit.
        Some(last) if last.row == row && last.path.end + 1 == index => {
            last.released = released;
            return;
        }
        Some(last) => {
            let exits = steps.get(last.path.end + 1).is_some_and(|step| step.slot() == last.row);
            (last.ordinal + 1, last.path.end + 1 + usize::from(exits), last.released)
        }
        None => (0, 0, held.begin),
    };
    let path = first_step.min(index)..index;
    held.arrivals.push_back(Arrival { row, ordinal, arrived, released, path, path_began });
}
