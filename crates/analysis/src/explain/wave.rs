//! The story of a single wave.

use std::collections::BTreeMap;

use serde::Serialize;

use super::cycles::Ledger;
use super::pass::WaveLog;
use super::rows::{Slot, Table, Time};
use super::{
    Activity, BarrierStay, Blame, Counter, LoopVisit, Part, RegionSpan, WaitLink, WaveName,
};

const COSTLIEST: usize = 10;

/// One wave. Times are on the clock of its engine, and instructions are indexes into its own.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WaveDetail {
    /// Which one it is.
    #[serde(flatten)]
    pub name: WaveName,
    /// Its start.
    pub begin: i64,
    /// Its end.
    pub end: i64,
    /// The time between them.
    pub cycles: u64,
    /// Whether the trace holds its end.
    pub is_complete: bool,
    /// How many instructions it ran.
    pub instructions: u64,
    /// What it did. The parts add up to `cycles`.
    pub parts: Vec<Part>,
    /// The rows on which it spent most time.
    pub costliest: Vec<Blame>,
    /// Its visits to loops, in order of entry.
    pub loops: Vec<LoopVisit>,
    /// Its waits, in order.
    pub waits: Vec<WaitLink>,
    /// Its barriers, in order.
    pub barriers: Vec<BarrierStay>,
    /// Its marked regions, in order of start.
    pub regions: Vec<RegionSpan>,
}

pub(super) fn detail(log: WaveLog, table: &Table<'_>) -> WaveDetail {
    let time = |cycles: u64| Time { cycles, exposed: 0 };
    let mut slots = BTreeMap::<usize, (Slot, BTreeMap<Counter, u64>)>::new();
    for (index, turn) in log.slots.iter().zip(&log.turns) {
        let (slot, _) = slots.entry(*index as usize).or_default();
        for (sum, cycles) in
            [&mut slot.idle, &mut slot.stall, &mut slot.busy].into_iter().zip(turn.cycles())
        {
            sum.cycles += u64::from(cycles);
        }
    }
    for wait in &log.waits {
        let (_, charged) = slots.entry(log.slots[wait.instruction as usize] as usize).or_default();
        wait.counter
            .into_iter()
            .for_each(|counter| *charged.entry(counter).or_default() += wait.cycles);
    }
    let (mut ledger, cycles) = (Ledger::default(), log.end.abs_diff(log.begin));
    for (index, (slot, charged)) in &slots {
        ledger.add_slot(&table.program.ops[*index], slot, charged);
    }
    ledger.add(Activity::Exit, time(cycles.saturating_sub(ledger.total().cycles)));
    let numbered = |visit: LoopVisit| {
        Some(LoopVisit { number: table.loop_number(visit.number as usize)?, ..visit })
    };
    let costs = slots.iter().map(|(index, (slot, _))| (*index, slot.all().cycles));
    WaveDetail {
        name: log.name,
        begin: log.begin,
        end: log.end,
        cycles,
        is_complete: log.is_complete,
        instructions: log.turns.len() as u64,
        parts: ledger.parts(false),
        costliest: table.blame(costs, COSTLIEST),
        loops: log.loops.into_iter().filter_map(numbered).collect(),
        waits: log.waits,
        barriers: log.barriers,
        regions: log.regions,
    }
}
