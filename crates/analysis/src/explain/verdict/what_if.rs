//! What the traced waves would take on another machine, or with the user's edits.

use serde::Serialize;
use wavelens_machine::model::{Conditions, Edit, Refusal};
use wavelens_machine::{Conflict, Counter};

use super::request::{Change, EditRequest};
use crate::explain::KernelExplanation;
use crate::explain::fitted::{Fitted, Gain};
use crate::explain::rows::Table;

/// A change, and what the model expects of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WhatIf {
    /// A stable name for programs: `memory_twice_as_fast`, `lds_without_conflicts`, `no_barriers`,
    /// `one_more_wave`, `half_the_valu_work`, or `edit` for the user's own.
    pub name: &'static str,
    /// The change, for people.
    pub change: String,
    /// What it gains; `None` if it was refused.
    pub predicted_gain_share: Option<Gain>,
    /// Why it cannot be made.
    pub refusal: Option<String>,
}

/// The changes that are tried on every kernel.
pub(super) fn usual(kernel: &KernelExplanation, fitted: &Fitted<'_>) -> Vec<WhatIf> {
    let workload = fitted.workload();
    let twice_as_fast = |all: &mut Conditions| {
        all.memory_latency_cycles /= 2.0;
        all.scalar_latency_cycles /= 2.0;
        all.memory_path_slowdown = (all.memory_path_slowdown / 2.0).max(1.0);
        all.dram.iter_mut().for_each(|limit| limit.bytes_per_cycle *= 2.0);
    };
    // Taking a cost away loses nothing, though the waves may meet by worse luck in one replay.
    let unless = |is_moot: bool, gain: &dyn Fn() -> Gain| {
        (!is_moot).then(gain).filter(|gain| gain.high > 0.0).unwrap_or_default()
    };
    let faster = unless(false, &|| fitted.gain(workload, twice_as_fast));
    let half_valu = unless(false, &|| fitted.gain_of(&[Edit::HalfValu]));
    let no_conflicts = unless(fitted.model.memory.lds_slowdown == 1.0, &|| {
        fitted.gain(workload, |all| all.lds_slowdown = 1.0)
    });
    let no_barriers = unless(kernel.barriers.is_empty(), &|| fitted.gain_of(&[Edit::NoBarriers]));
    let more_waves = fitted.gain_of_more_waves().map(|(waves, gain)| {
        let in_one_round =
            kernel.occupancy.achieved.is_some_and(|achieved| achieved.is_single_round);
        let room = kernel.occupancy.possible.as_ref().map(|possible| possible.waves_per_simd);
        let given = match () {
            _ if room.is_some_and(|room| room < waves) => ", if they fitted",
            _ if in_one_round => ", if the grid had them",
            _ => "",
        };
        ("one_more_wave", format!("{waves} waves on each SIMD{given}"), gain)
    });
    let all = [
        Some(("memory_twice_as_fast", "memory twice as fast".into(), faster)),
        Some(("lds_without_conflicts", "LDS without conflicts".into(), no_conflicts)),
        Some(("no_barriers", "no barriers".into(), no_barriers)),
        more_waves,
        Some(("half_the_valu_work", "half the VALU work".into(), half_valu)),
    ];
    let what_if = |(name, change, gain)| WhatIf {
        name,
        change,
        predicted_gain_share: Some(gain),
        refusal: None,
    };
    all.into_iter().flatten().map(what_if).collect()
}

/// The user's edits together, unless the kernel has not run the first one's instruction.
pub(super) fn asked(
    table: &Table<'_>,
    fitted: &Fitted<'_>,
    requests: &[EditRequest],
) -> Option<WhatIf> {
    row_at(table, requests.first()?.addresses[0]).ok()?;
    let edited = requests.iter().try_fold(fitted.workload().clone(), |workload, request| {
        workload.edited(&edit(table, request)?).map_err(|refusal| words(table, refusal))
    });
    let change = requests.iter().map(ToString::to_string).collect::<Vec<_>>().join(", then ");
    let gain = edited.map(|edited| fitted.gain(&edited, |_| ()));
    Some(WhatIf {
        name: "edit",
        change,
        predicted_gain_share: gain.as_ref().ok().copied(),
        refusal: gain.err(),
    })
}

fn row_at(table: &Table<'_>, address: u64) -> Result<usize, String> {
    let code = &table.program.code.machine;
    let mut rows = table.rows().map(|(row, ..)| row);
    rows.find(|row| code.pc(*row).address == address)
        .ok_or_else(|| format!("no instruction ran at {address:#x}"))
}

fn edit(table: &Table<'_>, request: &EditRequest) -> Result<Edit, String> {
    let [first, last] =
        [row_at(table, request.addresses[0])?, row_at(table, request.addresses[1])?];
    let rows = (first..=last).collect();
    Ok(match &request.change {
        Change::Remove => Edit::Remove(rows),
        Change::Move { goal, is_after } => {
            let before = row_at(table, *goal)? + usize::from(*is_after);
            if (first..=last + 1).contains(&before) {
                return Err("it is there already".into());
            }
            Edit::Move { rows, before, is_up: before < first }
        }
        Change::Loosen(counts) => {
            let old = table
                .instruction(first)
                .limits()
                .ok_or_else(|| format!("{} is not a wait for memory", named(table, first)))?;
            let mut limits = *old;
            for (name, count) in counts {
                let mut counters = old.each().map(|(counter, _)| counter);
                let is_meant =
                    |counter: &Counter| name.as_deref().is_none_or(|name| name == counter.name());
                let lacks = || {
                    format!(
                        "{} does not wait for {}",
                        named(table, first),
                        name.as_deref().unwrap_or("anything")
                    )
                };
                limits.set(counters.find(is_meant).ok_or_else(lacks)?, Some(*count));
            }
            Edit::Wait { row: first, limits }
        }
    })
}

fn named(table: &Table<'_>, row: usize) -> String {
    format!(
        "{} at {:#x}",
        table.instruction(row).mnemonic,
        table.program.code.machine.pc(row).address
    )
}

fn words(table: &Table<'_>, refusal: Refusal) -> String {
    let both = |rows: [usize; 2]| rows.map(|row| named(table, row));
    match refusal {
        Refusal::Order(rows, conflict) => {
            let [earlier, later] = both(rows);
            match conflict {
                Conflict::ReadAfterWrite(register) => {
                    format!("{later} reads {register}, which {earlier} writes")
                }
                Conflict::WriteAfterRead(register) => {
                    format!("{later} overwrites {register}, which {earlier} reads")
                }
                Conflict::WriteAfterWrite(register) => {
                    format!("{later} overwrites {register}, which {earlier} writes")
                }
                _ => format!("{later} may depend on {earlier} through any register"),
            }
        }
        Refusal::Needed(rows, register) => {
            let [producer, consumer] = both(rows);
            format!("{consumer} reads {register}, which {producer} writes")
        }
        Refusal::InFlight(rows, register) => {
            let [load, user] = both(rows);
            format!("{user} would use {register} while {load} may still be loading it")
        }
        Refusal::Branch(row) => {
            format!("{} is a branch, which no edit may move, remove or cross", named(table, row))
        }
        _ => "the waves that are replayed never come that way".into(),
    }
}
