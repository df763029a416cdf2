//! One loop: its instructions in order with their times, their mix, and its live registers.

use serde::Serialize;
use wavelens_machine::{File, Unit};

use super::{Issue, Mean, Waves};
use crate::explain::rows::Table;
use crate::explain::{Loop, Site, ratio};

/// One loop in depth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LoopDetail {
    /// Its [`Loop::number`].
    pub number: u32,
    /// Its instructions that ran, in order of address.
    pub instructions: Vec<LoopRow>,
    /// What an iteration runs on each unit.
    pub mix: Vec<UnitCount>,
    /// The most vector registers, with accumulation registers, that are live at once.
    pub live_vgprs: Option<LiveRegisters>,
    /// The most scalar registers.
    pub live_sgprs: Option<LiveRegisters>,
}

/// An instruction of a loop.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LoopRow {
    /// The instruction.
    #[serde(flatten)]
    pub site: Site,
    /// The time from the issue of the loop's head to its own first issue in an iteration.
    pub mean_issue_cycle: Option<f64>,
    /// Its part of a wave's time, each time that it runs.
    pub mean_cycles: f64,
    /// The vector registers that are live before it.
    pub live_vgprs: u32,
}

/// The instructions of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnitCount {
    /// The unit.
    pub unit: Unit,
    /// How many an iteration runs.
    pub per_iteration: f64,
}

/// A peak of live registers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LiveRegisters {
    /// How many.
    pub count: u32,
    /// The first instruction before which that is so.
    pub at: Site,
}

const VECTOR_FILES: [File; 2] = [File::Vector, File::Accumulation];

pub(in crate::explain) fn of(
    table: &Table<'_>,
    waves: Waves<'_>,
    each: &Loop,
) -> Option<LoopDetail> {
    let (program, head) = (table.program, each.head.row.index());
    let nest = program.loops.nest_of(head)?;
    let mut rows = program.loops.rows(&program.code, nest);
    rows.retain(|row| table.slots.contains_key(row));
    let mut places = vec![None; program.code.len()];
    rows.iter().enumerate().for_each(|(place, row)| places[*row] = Some(place));
    let starts = |row: usize| {
        program.ops[row].zone.starts_iteration() && program.loops.nest_of(row) == Some(nest)
    };
    let add = |means: &mut Vec<Mean>, wave: &mut dyn Iterator<Item = Issue>| {
        let (mut iteration, mut last_seen) = (None, vec![0; rows.len()]);
        for (row, time) in wave.filter_map(|(row, time)| Some((row?, time))) {
            let Some(place) = places[row] else { continue };
            if starts(row) {
                iteration = Some((iteration.map_or(1u64, |(count, _)| count + 1), time));
            }
            if let Some((count, began)) = iteration.filter(|it| it.0 != last_seen[place]) {
                last_seen[place] = count;
                means[place].add(began, time);
            }
        }
    };
    let mut issues = vec![Mean::default(); rows.len()];
    for engine in waves.fold(|| vec![Mean::default(); rows.len()], add) {
        issues.iter_mut().zip(engine).for_each(|(sum, mean)| sum.merge(mean));
    }

    let (liveness, mut instructions) = (program.code.machine.liveness(head), Vec::new());
    liveness.each_before(&rows, |row, live| {
        instructions.push(LoopRow {
            site: table.site(row),
            mean_issue_cycle: places[row].and_then(|place| issues[place].value()),
            mean_cycles: ratio(table.slot(row).all().cycles, table.slot(row).hits),
            live_vgprs: VECTOR_FILES.iter().map(|file| live.count(*file)).sum(),
        });
    });
    instructions.reverse();
    let peak = |files| {
        liveness.peak(&rows, files).map(|(count, row)| LiveRegisters { count, at: table.site(row) })
    };
    let count = |unit: Unit| {
        let own = rows.iter().filter(|row| table.instruction(**row).unit == unit);
        let hits: u64 = own.map(|row| table.slot(*row).hits).sum();
        (hits > 0).then(|| UnitCount { unit, per_iteration: ratio(hits, each.iterations) })
    };
    Some(LoopDetail {
        number: each.number,
        instructions,
        mix: Unit::ALL.into_iter().filter_map(count).collect(),
        live_vgprs: peak(&VECTOR_FILES),
        live_sgprs: peak(&[File::Scalar]),
    })
}
