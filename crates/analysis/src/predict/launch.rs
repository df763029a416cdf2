//! Makes up the waves of a kernel that has no trace.

use std::collections::BTreeSet;

use wavelens_machine::Action;
use wavelens_machine::model::{Launch, LikelyPaths, Way, Workload};

use super::input::{Kernel, Linked};
use super::occupancy::{self, Resident};
use super::summary::{Subject, Times};
use super::trips::{self, Trips};
use super::{KernelPrediction, Options};
use crate::replay::Replay;

/// The instructions of all waves together, past which loops make fewer trips.
const STEPS: usize = 400_000;
/// A path is cut off at this many times its share of those, or of the code.
const OVERRUN: usize = 16;
const MOST_STEPS: usize = 32_000_000;
/// A sentence names this many instructions. Each has its own member in the result.
const PLACES_NAMED: usize = 24;

/// The waves that run a kernel's likely paths.
struct Waves<'a> {
    linked: &'a Linked,
    likely: LikelyPaths<'a>,
    trips: Trips,
    resident: Resident,
    is_cut_off: bool,
}

pub(super) fn predict(kernel: &Kernel, options: &Options) -> KernelPrediction {
    let (linked, code, mut said) =
        (&kernel.linked, &kernel.linked.code, kernel.assumptions.clone());
    let earlier = options.like.as_ref().map(|like| like.kernel(&kernel.name));
    let conditions = options.conditions(&kernel.name, code.target(), &mut said);
    let resident = occupancy::of(kernel, options, earlier, &mut said);
    let counted = trips::counted(code, linked.entry, &kernel.hits);
    let real_trips = counted.map(|(_, trips)| trips).or(earlier.and_then(|earlier| earlier.trips));
    let trips = Trips::new(code, real_trips, STEPS / resident.waves());
    let mut likely = LikelyPaths::new(code);
    (likely.hits, likely.calls) = (&kernel.hits, &linked.calls);
    let mut waves = Waves { linked, likely, trips, resident, is_cut_off: false };

    let workload = waves.through(None);
    let bodies = workload.bodies();
    let innermost = bodies.iter().filter(|(number, _)| waves.trips.is_innermost(**number));
    let longest = innermost.max_by_key(|(_, body)| body.rows().count()).map(|(number, _)| *number);
    let weight = real_trips.map(|real| real / f64::from(waves.trips.innermost));
    let shortened = counted.map(|(number, _)| number).or(longest).zip(weight);
    let replay = Replay { workload, shortened };
    let mut times = Times::of(&replay, &conditions);
    // A loop that the likely path passes by is run on its own.
    let mut reached: BTreeSet<_> = bodies.into_keys().collect();
    let mut aside = Vec::new();
    for (number, each) in code.loops().iter().enumerate() {
        if reached.insert(number) {
            reached.extend(times.add_loops(
                &waves.through(Some(number)),
                each.nested.clone(),
                &conditions,
            ));
            aside.push(each.header);
        }
    }

    let whence =
        if counted.is_some() { "by the capture's counts" } else { "as in the earlier capture" };
    said.extend(waves.trips_in_words(shortened.and(real_trips), whence));
    said.extend(waves.branches_in_words(!kernel.hits.is_empty()));
    said.extend(places(linked, "Not on the likely path, and timed apart", "loop", &aside));
    said.extend(others_in_words(linked));
    said.extend(
        waves.is_cut_off.then(|| "The path is too long, so only its start is timed.".into()),
    );
    let (name, rows, lines) = (kernel.name.clone(), &linked.rows[..], &linked.lines[..]);
    let subject = Subject { name, rows, first_row: 0, lines, conditions, other_targets: &[], said };
    let mut prediction = subject.predict(&replay, times);
    for choice in waves.likely.choices() {
        prediction.instructions[choice.row].branch = Some(choice.way);
    }
    prediction
}

impl<'a> Waves<'a> {
    /// Through the whole kernel, or through one loop.
    fn through(&mut self, within: Option<usize>) -> Workload<'a> {
        let (code, Resident { workgroups, workgroup_waves, lanes }) =
            (&self.linked.code, self.resident);
        let (start, share) = match within.map(|number| &code.loops()[number]) {
            Some(each) => (each.header, each.instruction_count * self.trips.innermost as usize),
            None => (self.linked.entry, self.linked.rows.len().max(STEPS / self.resident.waves())),
        };
        let most = (OVERRUN * share).min(MOST_STEPS / self.resident.waves());
        let goes_on = |row| within.is_none_or(|number| code.is_in_loop(row, number));
        let trips = |number| self.trips.of(number);
        let paths =
            [false, true].map(|is_late| self.likely.path(start, trips, is_late, goes_on, most));
        self.is_cut_off |= paths[0].len() == most;
        let half = |wave| usize::from(2 * wave >= workgroup_waves && workgroup_waves > 1);
        let launch = Launch {
            paths: paths.into(),
            workgroups: vec![(0..workgroup_waves).map(half).collect(); workgroups],
            resident_workgroups: workgroups,
            is_endless: true,
            lanes,
        };
        Workload::new(code, &launch)
    }

    fn trips_in_words(&self, real: Option<f64>, whence: &str) -> Option<String> {
        let (loops, run) = (self.linked.code.loops(), self.trips.innermost);
        let is_nested = loops.iter().any(|each| each.parent.is_some());
        let around = if is_nested { ", and a loop around others 2 or 3" } else { "" };
        Some(match (loops.len(), real) {
            (0, _) => return None,
            (1, None) => format!("The loop makes {run} trips."),
            (1, Some(real)) => format!("The loop makes {real:.0} trips, {whence}."),
            (_, None) => format!("Each innermost loop makes {run} trips{around}."),
            (_, Some(real)) => format!(
                "The busiest innermost loop makes {real:.0} trips, {whence}; any other {run}{around}."
            ),
        })
    }

    fn branches_in_words(&self, has_counts: bool) -> Vec<String> {
        let [taken, not_taken] = match has_counts {
            true => ["Taken, by the capture's counts or for more work", "Not taken, likewise"],
            false => [
                "Taken, since more work lies that way",
                "Not taken, since no more work lies that way",
            ],
        };
        let ways = [
            (Way::Taken, taken),
            (Way::NotTaken, not_taken),
            (
                Way::HalfPassBarrier,
                "Half of the waves skip a barrier, so that the halves take turns",
            ),
        ];
        let sentence = |(way, words)| {
            let rows: Vec<_> =
                self.likely.choices().filter(|it| it.way == way).map(|it| it.row).collect();
            places(self.linked, words, "branch", &rows)
        };
        ways.into_iter().filter_map(sentence).collect()
    }
}

/// Calls and jumps that are not followed, and instructions that the GPU lacks.
fn others_in_words(linked: &Linked) -> impl Iterator<Item = String> {
    let code = &linked.code;
    let rows = |wanted: &dyn Fn(usize) -> bool| {
        (0..linked.rows.len()).filter(|row| wanted(*row)).collect::<Vec<_>>()
    };
    let is_followed = |row| linked.calls.binary_search_by_key(&row, |call| call.0).is_ok();
    let lost =
        |action| rows(&|row| code[row].action == action && code.successors(row)[1].is_none());
    let mut lacks = rustc_hash::FxHashMap::default();
    for one in code.instructions() {
        lacks.entry(&one.mnemonic).or_insert_with(|| code.target().lacks(&one.mnemonic));
    }
    let in_kernel = |row: &usize| code.function_of(linked.entry).contains(row);
    let ends =
        [lost(Action::Jump), lost(Action::Return).into_iter().filter(in_kernel).collect()].concat();
    let lacked = format!("Timed as on a later GPU, since {} lacks it", code.target().name);
    [
        (
            "Its function's time is in the cycles, but in no loop's floors or listing",
            "call",
            rows(&|row| is_followed(row) && code.loop_of(row).is_some()),
        ),
        (
            "It takes no time, since its function is not known",
            "call",
            rows(&|row| code[row].action == Action::Call && !is_followed(row)),
        ),
        ("Not taken, since it leads to no instruction of the code", "branch", lost(Action::Branch)),
        ("The wave ends there, since it leads to no instruction of the code", "jump", ends),
        (&lacked, "instruction", rows(&|row| lacks[&code[row].mnemonic])),
    ]
    .map(|(words, noun, rows)| places(linked, words, noun, &rows))
    .into_iter()
    .flatten()
}

/// A sentence that says `words` of some instructions.
fn places(linked: &Linked, words: &str, noun: &str, rows: &[usize]) -> Option<String> {
    let place = |row: &usize| match linked.lines.get(*row) {
        Some(line) => line.to_string(),
        None => format!("{:#x}", linked.rows[*row].pc.address),
    };
    let shown: Vec<_> = rows.iter().take(PLACES_NAMED).map(place).collect();
    let (one, plural) = if rows.len() == 1 { ("the", "") } else { ("each", "s") };
    let lines = if linked.lines.is_empty() { String::new() } else { format!("line{plural} ") };
    let more =
        (rows.len() > shown.len()).then(|| format!(" and {} more", rows.len() - shown.len()));
    let (shown, more) = (shown.join(", "), more.unwrap_or_default());
    (!rows.is_empty()).then(|| format!("{words}: {one} {noun} at {lines}{shown}{more}."))
}
