//! The walk along one wave, which feeds every analysis that needs no other wave.

use wavelens_decode::Instruction;

use super::busy::{Busy, LONGEST_CYCLES};
use super::charge::{InFlight, Operation, Waiting};
use super::meetings::Arrival;
use super::step::{HeldWave, Step};
use super::sums::{KernelSums, add_each};
use super::trips::Tracker;
use crate::ListedWave;
use crate::explain::isa::Role;
use crate::explain::pipes::{Pipe, Work, valu_part};
use crate::explain::program::Program;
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
        mut log: Option<&mut WaveLog>,
    ) -> u32 {
        self.compact(wave, &mut held.steps);
        self.in_flight.clear();
        let (origin, ops) = (busy.offset(held.begin), &self.program.ops[..]);
        let (mut now, mut latest_end, mut work) = (0, 0, Work::default());
        for index in 0..held.steps.len() {
            let step = held.steps[index];
            let (slot, op) = (step.slot(), &ops[step.slot()]);
            if op.zone != self.loops.zone {
                self.loops.cross(op.zone, now, &work, &mut sums.nests);
            }
            occupy(busy, origin, &step, op.matrix_cycles, &mut work);

            // Execution overlaps from gfx10 on: an instruction owns the time until the next tries.
            let next = held.steps.get(index + 1);
            let until = match next {
                Some(next) if op.role == Role::Barrier => self.release(&step, next),
                Some(next) => step.end.min(next.attempt),
                None => step.end,
            };
            let attempt = step.attempt.max(now);
            let issue = step.issue.max(attempt);
            let end = until.max(issue);
            let cycles = [attempt - now, issue - attempt, end - issue];

            let slot_sums = &mut sums.slots[slot];
            slot_sums.hits += 1;
            add_each(&mut slot_sums.cycles, &cycles.map(u64::from));
            if cycles[0] >= FETCH_CYCLES && held.time(now) < slot_sums.first_attempt {
                let cold = sums.cold.entry(slot).or_default();
                (cold.hits, cold.idle_cycles) =
                    (cold.hits + 1, cold.idle_cycles + u64::from(cycles[0]));
            }
            slot_sums.first_attempt = slot_sums.first_attempt.min(held.time(attempt));
            if let Some(log) = &mut log {
                log.add(slot, cycles);
            }

            let (position, row) = (index as u32, slot as u32);
            match &op.role {
                Role::Plain if !op.is_matched() => self.in_flight.clear(),
                Role::Access(access) => {
                    let operation = Operation { index: position, row, issue, kind: access.kind };
                    self.in_flight.issue(access, operation);
                }
                Role::Wait(limits) => {
                    let wait =
                        Waiting { index: position, row, attempt, end, cycles: end - attempt };
                    let log = log.as_mut().map(|log| &mut log.waits);
                    self.in_flight.wait(limits, wait, &mut sums.links, log);
                }
                Role::Barrier => arrive(held, index, [attempt, end]),
                Role::Call => self.loops.call(),
                Role::Return => self.loops.return_from_call(),
                _ => {}
            }
            (now, latest_end) = (end, latest_end.max(step.end));
        }

        let life = offset(wave.end, wave.begin).max(now);
        self.loops.finish(now, life, &work, &mut sums.nests);
        held.end = held.time(life.max(latest_end));
        add_each(&mut sums.work, &work);
        sums.tail_cycles += u64::from(life - now);
        sums.outran_window |= origin + u64::from(life) > LONGEST_CYCLES;
        life
    }

    fn compact(&self, wave: &ListedWave<'_>, steps: &mut Vec<Step>) {
        let program = self.program;
        steps.clear();
        steps.extend(wave.instructions.iter().zip(wave.rows).map(|(instruction, row)| {
            let category = instruction.category();
            let slot = row.map_or_else(|| program.unmatched_slot(category), |row| row.index());
            let is_matrix = matches!(program.ops[slot].role, Role::Matrix);
            let pipe = if is_matrix { Pipe::Matrix } else { Pipe::of(category) };
            Step::new(times(instruction, wave.begin), slot, pipe)
        }));
    }

    /// When a wave left the barrier `step`.
    fn release(&self, step: &Step, next: &Step) -> u32 {
        match self.program.ops[next.slot()].role {
            _ if !self.program.barrier_wait_follows() => step.end.min(next.attempt),
            // Such an instruction is traced as it ends, and seems to have stalled since the barrier.
            Role::Nop | Role::Barrier => next.issue,
            _ => next.attempt,
        }
    }
}

#[inline]
fn offset(time: i64, begin: i64) -> u32 {
    time.wrapping_sub(begin).clamp(0, u32::MAX.into()) as u32
}

/// The attempt, the issue and the end.
#[inline]
fn times(instruction: &Instruction, begin: i64) -> [u32; 3] {
    let (attempt, stall) = (offset(instruction.time, begin), instruction.stall());
    let length = (instruction.duration.max(0) as u32).max(stall);
    [attempt, attempt.saturating_add(stall), attempt.saturating_add(length)]
}

#[inline]
fn occupy(busy: &mut Busy, origin: u64, step: &Step, matrix_cycles: u16, work: &mut Work) {
    const PIPES: [Pipe; 4] = [Pipe::Matrix, Pipe::Valu, Pipe::Memory, Pipe::Scalar];
    let Some(&pipe) = PIPES.get(step.pipe()) else { return };
    let traced = (step.end - step.issue).min(LONGEST_BUSY_CYCLES);
    let cycles = u64::from(traced.max(matrix_cycles.into()));
    let start = origin + u64::from(step.issue);
    work[pipe as usize] += cycles;
    busy.occupy(pipe, start, cycles);
    if pipe == Pipe::Matrix {
        busy.occupy(Pipe::Valu, start, valu_part(cycles));
    }
}

fn arrive(held: &mut HeldWave, index: usize, stay: [u32; 2]) {
    let ([arrived, released], row) = (stay.map(|time| held.time(time)), held.steps[index].slot());
    let (ordinal, first_step, path_began) = match held.arrivals.back_mut() {
        // Under the timing conventions of 0.2, a gfx9 barrier is an entry and an exit.
        Some(last) if last.row == row && last.path.end + 1 == index => {
            last.released = released;
            return;
        }
        Some(last) => {
            let exits =
                held.steps.get(last.path.end + 1).is_some_and(|step| step.slot() == last.row);
            (last.ordinal + 1, last.path.end + 1 + usize::from(exits), last.released)
        }
        None => (0, 0, held.begin),
    };
    let path = first_step.min(index)..index;
    held.arrivals.push_back(Arrival { row, ordinal, arrived, released, path, path_began });
}
