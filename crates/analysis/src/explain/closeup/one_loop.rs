//! One loop: its instructions in order with their times, their mix, and its live registers.

use rustc_hash::FxHashMap;
use serde::Serialize;
use wavelens_machine::{File, Unit};

use super::{Issue, Mean};
use crate::Dispatch;
use crate::explain::program::Program;
use crate::explain::rows::Table;
use crate::explain::{KernelExplanation, Loop, Site, ratio};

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

/// All but the cycles of issue, which [`add_issue_cycles`] finds for all kernels in one pass.
pub(in crate::explain) fn of(table: &Table<'_>, each: &Loop) -> Option<LoopDetail> {
    let (program, head) = (table.program, each.head.row.index());
    let mut rows = program.loops.rows(&program.code, program.loops.nest_of(head)?);
    rows.retain(|row| table.slots.contains_key(row));
    let (liveness, mut instructions) = (program.code.machine.liveness(head), Vec::new());
    liveness.each_before(&rows, |row, live| {
        instructions.push(LoopRow {
            site: table.site(row),
            mean_issue_cycle: None,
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

pub(in crate::explain) fn add_issue_cycles(
    dispatch: &Dispatch,
    program: &Program<'_>,
    kernels: &mut [KernelExplanation],
) {
    let chosen = |kernel: &KernelExplanation| {
        let head = &kernel.numbered_loop(kernel.loop_detail.as_ref()?.number)?.head;
        program.loops.nest_of(head.row.index())
    };
    let nests: Vec<_> = kernels.iter().map(chosen).collect();
    if nests.iter().all(Option::is_none) {
        return;
    }
    // The iterations so far, and by kernel and row the mean and the last iteration that is in it.
    type Sums = (u64, FxHashMap<(usize, usize), (Mean, u64)>);
    let add = |(iteration, sums): &mut Sums,
               kernel: usize,
               wave: &mut dyn Iterator<Item = Issue>| {
        let mut began = None;
        for (row, time) in wave.filter_map(|(row, time)| Some((row?, time))) {
            let nest = program.loops.nest_of(row);
            if nest == nests[kernel] && program.ops[row].zone.starts_iteration() {
                (began, *iteration) = (Some(time), *iteration + 1);
            }
            let is_inside = program.loops.outwards(nest).any(|outer| Some(outer) == nests[kernel]);
            if let Some(began) = began.filter(|_| is_inside) {
                let (mean, last) = sums.entry((kernel, row)).or_default();
                if std::mem::replace(last, *iteration) != *iteration {
                    mean.add(began, time);
                }
            }
        }
    };
    let paths = |kernel: usize| nests[kernel].map(|_| &kernels[kernel].paths);
    let engines = super::fold(dispatch, paths, Sums::default, add);
    for (place, kernel) in kernels.iter_mut().enumerate() {
        for row in kernel.loop_detail.iter_mut().flat_map(|detail| &mut detail.instructions) {
            let mut mean = Mean::default();
            let own =
                engines.iter().filter_map(|(_, sums)| sums.get(&(place, row.site.row.index())));
            own.for_each(|(other, _)| mean.merge(*other));
            row.mean_issue_cycle = mean.value();
        }
    }
}
