//! Runs a kernel's waves on the model, and sums them up by loop and by instruction.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavelens_machine::model::{
    Body, Cause, Conditions, Delays, Issued, LoopTime, RowTime, Workload,
};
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

/// What came of the runs.
pub(super) struct Times {
    rows: BTreeMap<usize, RowTime>,
    loops: BTreeMap<usize, LoopTime>,
    bodies: BTreeMap<usize, Body>,
    main_loop: Option<usize>,
    /// When the first wave first issued each row.
    first_issues: FxHashMap<usize, Issued>,
    cycles_per_wave: f64,
    causes: Vec<CauseCycles>,
}

impl Times {
    pub(super) fn of(replay: &Replay<'_>, conditions: &Conditions) -> Times {
        let run = replay.workload.run(conditions);
        let (rows, loops, mut first_issues) = (run.rows(), run.loops(), FxHashMap::default());
        run.issues(0).for_each(|issued| _ = first_issues.entry(issued.row).or_insert(issued));
        Times {
            main_loop: main_loop(replay, &rows, &loops),
            bodies: replay.workload.bodies(),
            cycles_per_wave: replay.wave_cycles(&run) / run.waves() as f64,
            causes: ranked(&run.cycles_by_cause(), 1.0 / run.waves() as f64),
            rows,
            loops,
            first_issues,
        }
    }

    /// Adds a run of the loops `numbers` alone, and gives those that it reached.
    pub(super) fn add_loops(
        &mut self,
        workload: &Workload<'_>,
        numbers: Range<usize>,
        conditions: &Conditions,
    ) -> Vec<usize> {
        let run = workload.run(conditions);
        run.rows().into_iter().for_each(|(row, time)| _ = self.rows.entry(row).or_insert(time));
        self.loops.extend(run.loops().into_iter().filter(|it| numbers.contains(&it.0)));
        self.bodies.extend(workload.bodies().into_iter().filter(|it| numbers.contains(&it.0)));
        self.bodies.range(numbers).map(|(number, _)| *number).collect()
    }
}

/// How many iterations of a loop each that was run stands for.
fn weight(replay: &Replay<'_>, number: usize) -> f64 {
    replay.shortened.filter(|(cut, _)| *cut == number).map_or(1.0, |(_, weight)| weight)
}

impl Subject<'_> {
    pub(super) fn predict(mut self, replay: &Replay<'_>, all: Times) -> KernelPrediction {
        let (code, Times { rows: times, loops: loop_times, bodies, .. }) = (replay.code(), &all);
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
            let (schedule, causes) = self.schedule(code, body, time, times);
            let ends = [each.span.start, each.span.end - 1];
            Some(Loop {
                number: numbers[number],
                parent: number_of(each.parent),
                is_main: all.main_loop == Some(*number),
                addresses: ends.map(|row| code.pc(row).address),
                lines: (!self.lines.is_empty()).then(|| ends.map(|row| self.lines[row])),
                trips: weight(replay, *number) * time.iterations as f64 / time.visits as f64,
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
        let instruction = |(place, row): (usize, &Row)| {
            let time = times.get(&(self.first_row + place));
            let delays = || {
                time.into_iter()
                    .flat_map(|time| time.cycles.iter())
                    .filter(|(cause, _)| *cause != Cause::Issue)
            };
            let delay: u64 = delays().map(|(_, cycles)| cycles).sum();
            let first = all.first_issues.get(&(self.first_row + place));
            Instruction {
                address: row.pc.address,
                instruction: row.text.clone(),
                line: self.lines.get(place).copied(),
                source: row.source.clone(),
                in_loop: number_of(code.loop_of(self.first_row + place)),
                issue_cycle: first.map(|issued| issued.cycle),
                issue_delay: first.and_then(delay_of),
                mean_delay_cycles: delay as f64 / time.map_or(1, |time| time.hits) as f64,
                cause: delays().max_by_key(|(_, cycles)| *cycles).map(|(cause, _)| cause),
                branch: None,
            }
        };
        let instructions = self.rows.iter().enumerate().map(instruction).collect();
        self.warn(code, times);
        KernelPrediction {
            name: self.name,
            gpu: code.target().name,
            is_calibrated: code.target().is_calibrated,
            assumptions: self.said,
            waves_per_simd: replay.workload.waves_per_simd(),
            memory: self.conditions,
            cycles_per_wave: all.cycles_per_wave,
            causes: all.causes,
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
        self.said.extend((unknown > 0).then(|| {
            format!("Instructions that are not known take one turn each: {unknown} in all.")
        }));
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
    replay: &Replay<'_>,
    times: &BTreeMap<usize, RowTime>,
    loops: &BTreeMap<usize, LoopTime>,
) -> Option<usize> {
    let code = replay.code();
    let repeats =
        |number: &usize| loops.get(number).is_some_and(|time| time.iterations > time.visits);
    let mut own = BTreeMap::<usize, f64>::new();
    for (row, time) in times {
        if let Some(number) = code.loops_outwards(code.loop_of(*row)).find(repeats) {
            *own.entry(number).or_default() +=
                weight(replay, number) * time.cycles.of(|_| true) as f64;
        }
    }
    own.into_iter().max_by(|one, other| one.1.total_cmp(&other.1)).map(|(number, _)| number)
}

fn delay_of(issued: &Issued) -> Option<CauseCycles> {
    let [own, blocked] = issued.delays;
    let (cause, cycles) = (if own.1 > blocked.1 { own.0 } else { blocked.0 }, own.1 + blocked.1);
    (cycles > 0).then_some(CauseCycles { cause, cycles: cycles as f64 })
}

fn ranked(delays: &Delays, factor: f64) -> Vec<CauseCycles> {
    let mut all: Vec<_> = delays
        .iter()
        .map(|(cause, cycles)| CauseCycles { cause, cycles: cycles as f64 * factor })
        .collect();
    all.sort_by(|one, other| other.cycles.total_cmp(&one.cycles));
    all
}
