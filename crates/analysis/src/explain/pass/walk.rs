//! The walk along one wave, which feeds every analysis that needs no other wave.
//!
//! Most instructions only add their cycles to a row. The loop over all does just that, and leaves
//! the rest to functions of their own, so that its state fits in registers.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use super::busy::{Busy, LONGEST_CYCLES};
use super::charge::{InFlight, Operation, Waiting};
use super::meetings::Arrival;
use super::step::{self, HeldWave, Step};
use super::sums::{ColdSums, KernelSums, SlotSums, add_each};
use super::trips::Tracker;
use crate::ListedWave;
use crate::explain::isa::Role;
use crate::explain::pipes::{Pipe, Work};
use crate::explain::program::{Op, Program, Zone};
use crate::explain::wave::WaveLog;

/// No instruction holds a pipe for longer; a trace that says so is damaged.
const LONGEST_BUSY_CYCLES: u32 = 1 << 12;
/// A shorter gap before an instruction is no fetch from memory.
const FETCH_CYCLES: u32 = 64;

#[derive(Debug)]
pub(super) struct Walker<'a> {
    program: &'a Program<'a>,
    in_flight: InFlight,
    pub loops: Tracker<'a>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(program: &'a Program<'a>) -> Walker<'a> {
        Walker { program, in_flight: InFlight::default(), loops: Tracker::new(&program.flow) }
    }

    /// Fills in the steps of `held`, and gives their work to the pipes and their cycles to `sums`.
    pub(super) fn walk(
        &mut self,
        wave: &ListedWave<'_>,
        held: &mut HeldWave,
        busy: &mut Busy,
        sums: &mut KernelSums,
        log: Option<&mut WaveLog>,
    ) -> u32 {
        let (mut steps, mut slots) = (take(&mut held.steps), take(&mut sums.slots));
        step::compact(self.program, wave, &mut steps);
        self.in_flight.clear();
        let (origin, work) = (busy.offset(held.begin), Work::default());
        let mut walk =
            Walk { walker: self, steps: &steps, held, busy, sums, log, origin, work, occupied: 0 };
        let (now, latest_end) = walk.add_cycles(&mut slots);
        walk.occupy_until(steps.len());
        let work = walk.work;
        (held.steps, sums.slots) = (steps, slots);

        let life = step::offset(wave.end, wave.begin).max(now);
        self.loops.finish(now, life, &work, &mut sums.nests);
        held.end = held.time(life.max(latest_end));
        add_each(&mut sums.work, &work);
        sums.tail_cycles += u64::from(life - now);
        sums.outran_window |= origin + u64::from(life) > LONGEST_CYCLES;
        life
    }
}

/// The time that one step owns. Those of a wave lie end to end.
#[derive(Clone, Copy)]
struct Turn {
    start: u32,
    attempt: u32,
    issue: u32,
    end: u32,
}

impl Turn {
    #[inline]
    fn new(start: u32, step: &Step, until: u32) -> Turn {
        let (attempt, issue) = (step.attempt.max(start), step.issue.max(start));
        Turn { start, attempt, issue, end: until.max(issue) }
    }

    /// Idle, stall and busy.
    #[inline]
    fn cycles(self) -> [u32; 3] {
        [self.attempt - self.start, self.issue - self.attempt, self.end - self.issue]
    }
}

struct Walk<'a, 'p> {
    walker: &'a mut Walker<'p>,
    steps: &'a [Step],
    held: &'a mut HeldWave,
    busy: &'a mut Busy,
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
    fn add_cycles(&mut self, slots: &mut [SlotSums]) -> (u32, u32) {
        let (steps, ops) = (self.steps, &self.walker.program.ops[..slots.len()]);
        let (begin, mut zone) = (self.held.begin, self.quiet_zone());
        let (mut now, mut latest_end, mut rest) = (0, 0, steps.iter());
        while let Some(step) = rest.next() {
            let (op, sums) = (&ops[step.slot()], &mut slots[step.slot()]);
            // Execution overlaps from gfx10 on: an instruction owns the time until the next tries.
            let until = rest.as_slice().first().map_or(step.end, |next| step.end.min(next.attempt));
            let mut turn = Turn::new(now, step, until);
            latest_end = latest_end.max(step.end);
            if op.quiet_zone != zone {
                std::hint::cold_path();
                turn.end = self.follow(steps.len() - rest.len() - 1, step.slot(), op, turn);
                zone = self.quiet_zone();
            }
            sums.hits += 1;
            add_each(&mut sums.cycles, &turn.cycles().map(u64::from));
            if begin.saturating_add(now.into()) < sums.first_attempt {
                note_first(self.held, step.slot(), turn, sums, &mut self.sums.cold);
            }
            now = turn.end;
        }
        (now, latest_end)
    }

    /// The zone whose quiet rows need no following. A log needs every step.
    #[inline]
    fn quiet_zone(&self) -> Zone {
        if self.log.is_some() { Zone::UNKNOWN } else { self.walker.loops.zone }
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
                turn.end = self.late_release(index).map_or(end, |release| release.max(issue));
                arrive(self.held, self.steps, index, [attempt, turn.end]);
            }
            Role::Call => walker.loops.call(),
            Role::Return => walker.loops.return_from_call(),
            _ => {}
        }
        if let Some(log) = &mut self.log {
            log.add(slot, turn.cycles());
        }
        turn.end
    }

    #[inline(never)]
    fn cross(&mut self, index: usize, zone: Zone, now: u32) {
        self.occupy_until(index);
        self.walker.loops.cross(zone, now, &self.work, &mut self.sums.nests);
    }

    /// When the wave left the barrier at `index`, where only the next step shows that.
    fn late_release(&self, index: usize) -> Option<u32> {
        let program = self.walker.program;
        let next = self.steps.get(index + 1).filter(|_| program.barrier_wait_follows())?;
        Some(match program.ops[next.slot()].role {
            // Such an instruction is traced as it ends, and seems to have stalled since the barrier.
            Role::Nop | Role::Barrier => next.issue,
            _ => next.attempt,
        })
    }

    /// Gives the pipes the work of the steps before `index`.
    fn occupy_until(&mut self, index: usize) {
        let steps = &self.steps[replace(&mut self.occupied, index)..index];
        occupy(self.busy, self.origin, steps, &self.walker.program.ops, &mut self.work);
    }
}

#[inline(never)]
fn occupy(busy: &mut Busy, origin: u64, mut steps: &[Step], ops: &[Op], work: &mut Work) {
    let traced = |step: &Step| u64::from((step.end - step.issue).min(LONGEST_BUSY_CYCLES));
    while let Some(step) = steps.split_off_first() {
        let (pipe, issue, mut cycles) = (step.pipe(), u64::from(step.issue), traced(step));
        if pipe == Pipe::Matrix as usize {
            cycles = cycles.max(ops[step.slot()].matrix_cycles.into());
            work[pipe] += cycles;
            busy.occupy_matrix(origin + issue, cycles);
        } else if pipe < Pipe::None as usize {
            // Steps that follow each other on one pipe without a gap are one piece of work.
            while let [next, later @ ..] = steps
                && next.pipe() == pipe
                && u64::from(next.issue) == issue + cycles
            {
                (cycles, steps) = (cycles + traced(next), later);
            }
            work[pipe] += cycles;
            busy.occupy(pipe, origin + issue, cycles);
        }
    }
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
