//! Runs a kernel's waves on the model, and sums them up by loop and by instruction.

use std::collections::BTreeMap;
use std::sync::Arc;

use wavelens_machine::model::{Body, Cause, Conditions, Delays, LoopTime, RowTime, Workload};
use wavelens_machine::{Code, Target};

use super::{CauseCycles, Instruction, KernelPrediction, Loop, Scheduled};
use crate::Row;
use crate::replay::{Replay, least_floors};

/// A kernel, with what is assumed of it.
pub(super) struct Subject<'a> {
    pub name: Arc<str>,
    /// Its rows, and the index of the first in the code.
    pub rows: &'a [Row],
    pub first_row: usize,
    pub lines: &'a [usize],
    pub conditions: Conditions,
    /// The GPUs that may have run it in place of the assumed one.
    pub other_targets: &'a [&'static Target],
    pub said: Vec<String>,
}

impl Subject<'_> {
    /// `aside` are workloads of loops that `replay` does not reach.
    pub(super) fn predict(
        mut self,
        replay: &Replay<'_>,
        aside: &[Workload<'_>],
    ) -> KernelPrediction {
        let (code, run) = (replay.code(), replay.workload.run(&self.conditions));
        let (mut times, mut loop_times, mut bodies) =
            (run.rows(), run.loops(), replay.workload.bodies());
        let weight = |number| {
            replay.shortened.filter(|(cut, _)| *cut == number).map_or(1.0, |(_, weight)| weight)
        };
        let main = main_loop(code, &times, &loop_times, weight);
        for workload in aside {
            let run = workload.run(&self.conditions);
            times.extend(run.rows());
            loop_times.extend(run.loops());
            bodies.extend(workload.bodies());
        }
        let mut repeated: Vec<_> =
            loop_times.iter().filter(|(_, time)| time.iterations > time.visits).collect();
        repeated.sort_by_key(|(number, _)| (code.loops()[**number].span.start, **number));
        let numbers: BTreeMap<_, _> =
            repeated.iter().map(|(number, _)| **number).zip(1..).collect();
        let number_of =
            |inner| code.loops_outwards(inner).find_map(|number| numbers.get(&number).copied());

        let describe = |(number, time): (&usize, &LoopTime)| {
            let (each, body) = (&code.loops()[*number], bodies.get(number)?);
            let full = [replay.workload.waves_per_simd(), replay.workload.resident_waves() as f64];
            let sharing = if replay.workload.is_endless() { full } else { time.waves_sharing() };
            let text = |row: usize| {
                self.rows.get(row.wrapping_sub(self.first_row)).map_or("s_nop 0", |it| &*it.text)
            };
            let floors = least_floors(&replay.workload, body, sharing, self.other_targets, text);
            let (schedule, causes) = self.schedule(code, body, time, &times);
            Some(Loop {
                number: numbers[number],
                parent: number_of(each.parent),
                is_main: main == Some(*number),
                addresses: [each.span.start, each.span.end - 1].map(|row| code.pc(row).address),
                trips: weight(*number) * time.iterations as f64 / time.visits as f64,
                // A few iterations can run ahead of a unit, on the room in its queue.
                mean_iteration_cycles: time.mean_iteration_cycles().max(floors.binding().1),
                floor_cycles: floors.binding().1,
                binding_floor: floors.binding().0,
                floors,
                causes,
                schedule,
            })
        };
        let loops = repeated.into_iter().filter_map(describe).collect();
        let mut first_issues = vec![None; self.rows.len()];
        for issued in run.issues(0) {
            let place = issued
                .row
                .checked_sub(self.first_row)
                .and_then(|place| first_issues.get_mut(place));
            place.into_iter().for_each(|first| _ = first.get_or_insert(issued.cycle));
        }
        let instruction = |(place, row): (usize, &Row)| {
            let time = times.get(&(self.first_row + place));
            let delays = || {
                time.into_iter()
                    .flat_map(|time| time.cycles.iter())
                    .filter(|(cause, _)| *cause != Cause::Issue)
            };
            let delay: u64 = delays().map(|(_, cycles)| cycles).sum();
            Instruction {
                address: row.pc.address,
                instruction: row.text.clone(),
                line: self.lines.get(place).copied(),
                source: row.source.clone(),
                in_loop: number_of(code.loop_of(self.first_row + place)),
                issue_cycle: first_issues[place],
                mean_delay_cycles: delay as f64 / time.map_or(1, |time| time.hits) as f64,
                cause: delays().max_by_key(|(_, cycles)| *cycles).map(|(cause, _)| cause),
            }
        };
        let instructions = self.rows.iter().enumerate().map(instruction).collect();
        self.warn(code, &times);
        KernelPrediction {
            name: self.name,
            gpu: code.target().name,
            is_calibrated: code.target().is_calibrated,
            assumptions: self.said,
            waves_per_simd: replay.workload.waves_per_simd(),
            memory: self.conditions,
            cycles_per_wave: replay.wave_cycles(&run) / run.waves() as f64,
            causes: ranked(&run.cycles_by_cause(), 1.0 / run.waves() as f64),
            loops,
            instructions,
        }
    }

    /// A mean iteration, with its cycles by cause.
    fn schedule(
        &self,
        code: &Code,
        body: &Body,
        time: &LoopTime,
        times: &BTreeMap<usize, RowTime>,
    ) -> (Vec<Scheduled>, Vec<CauseCycles>) {
        let (mut all, mut schedule) = (Delays::default(), Vec::new());
        let turn = f64::from(*code.target().turn_cycles);
        for (row, own) in body.rows().filter_map(|(row, _)| Some((row, times.get(&row)?))) {
            all.add(&own.cycles);
            let cycle = (all.of(|_| true) as f64 / time.iterations as f64 - turn).max(0.0);
            schedule.extend(
                row.checked_sub(self.first_row).map(|instruction| Scheduled { instruction, cycle }),
            );
        }
        (schedule, ranked(&all, 1.0 / time.iterations as f64))
    }

    fn warn(&mut self, code: &Code, times: &BTreeMap<usize, RowTime>) {
        let unknown = times.keys().filter(|row| !code[**row].is_known()).count();
        self.said.extend(
            (unknown > 0)
                .then(|| format!("{unknown} instructions are not known, and take one turn each.")),
        );
        if !code.target().is_calibrated {
            let name = code.target().name;
            self.said.insert(
                0,
                format!(
                    "The model is uncalibrated for {name}: it has the timing of a related GPU."
                ),
            );
        }
    }
}

fn main_loop(
    code: &Code,
    times: &BTreeMap<usize, RowTime>,
    loops: &BTreeMap<usize, LoopTime>,
    weight: impl Fn(usize) -> f64,
) -> Option<usize> {
    let repeats =
        |number: &usize| loops.get(number).is_some_and(|time| time.iterations > time.visits);
    let mut own = BTreeMap::<usize, f64>::new();
    for (row, time) in times {
        if let Some(number) = code.loops_outwards(code.loop_of(*row)).find(repeats) {
            *own.entry(number).or_default() += weight(number) * time.cycles.of(|_| true) as f64;
        }
    }
    own.into_iter().max_by(|one, other| one.1.total_cmp(&other.1)).map(|(number, _)| number)
}

fn ranked(delays: &Delays, factor: f64) -> Vec<CauseCycles> {
    let mut all: Vec<_> = delays
        .iter()
        .map(|(cause, cycles)| CauseCycles { cause, cycles: cycles as f64 * factor })
        .collect();
    all.sort_by(|one, other| other.cycles.total_cmp(&one.cycles));
    all
}
