//! The story of a single wave.

use std::collections::BTreeMap;

use serde::Serialize;
use wavelens_decode::{Place, Wave};

use super::cycles::Ledger;
use super::rows::{Slot, Table, Time};
use super::{Activity, Blame, Counter, Part, RegionSpan};

const COSTLIEST: usize = 10;

/// Tells a traced wave from the others of its dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WaveName {
    /// Counts the waves from 0, engine by engine, in the order in which a [`Fold`](crate::Fold)
    /// gets them.
    pub id: u64,
    /// Its shader engine.
    pub engine: u32,
    /// Its compute unit.
    pub cu: u8,
    /// Its SIMD.
    pub simd: u8,
    /// Its slot.
    pub slot: u8,
}

impl WaveName {
    pub(super) fn new(id: u64, engine: u32, Place { cu, simd, slot }: Place) -> WaveName {
        WaveName { id, engine, cu, simd, slot }
    }

    pub(super) fn place(&self) -> Place {
        Place { cu: self.cu, simd: self.simd, slot: self.slot }
    }
}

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

/// One stay of a wave in a loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LoopVisit {
    /// The loop's number.
    #[serde(rename = "loop")]
    pub number: u32,
    /// The start of each iteration, and then the end of the last.
    pub boundaries: Vec<i64>,
}

/// One execution of a wait.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WaitLink {
    /// The wait.
    pub instruction: u32,
    /// Its length.
    pub cycles: u64,
    /// The operations that it proved finished.
    pub retired: Vec<u32>,
    /// Those among which its cycles are split.
    pub charged: Vec<u32>,
    /// Their counter.
    pub counter: Option<Counter>,
    /// Whether several operations could have ended it.
    pub is_estimate: bool,
}

/// One stay of a wave in a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BarrierStay {
    /// The barrier.
    pub instruction: u32,
    /// When the wave came.
    pub arrived: i64,
    /// When it left.
    pub released: i64,
}

/// What the pass keeps of a chosen wave.
#[derive(Debug)]
pub(super) struct WaveLog {
    pub name: WaveName,
    pub begin: i64,
    pub end: i64,
    is_complete: bool,
    /// The slot of each instruction, and its idle, stall and busy cycles.
    steps: Vec<(u32, [u32; 3])>,
    pub loops: Vec<LoopVisit>,
    pub waits: Vec<WaitLink>,
    pub barriers: Vec<BarrierStay>,
    pub regions: Vec<RegionSpan>,
}

impl WaveLog {
    pub(super) fn new(name: WaveName, wave: &Wave<'_>) -> WaveLog {
        let (steps, loops, waits, barriers, regions) = Default::default();
        let (begin, end, is_complete) = (wave.begin, wave.end, wave.complete);
        WaveLog { name, begin, end, is_complete, steps, loops, waits, barriers, regions }
    }

    pub(super) fn add(&mut self, slot: usize, cycles: [u32; 3]) {
        self.steps.push((slot as u32, cycles));
    }

    pub(super) fn detail(self, table: &Table<'_>) -> WaveDetail {
        let time = |cycles: u64| Time { cycles, exposed: 0 };
        let mut slots = BTreeMap::<usize, (Slot, BTreeMap<Counter, u64>)>::new();
        for (index, cycles) in &self.steps {
            let (slot, _) = slots.entry(*index as usize).or_default();
            for (sum, cycles) in
                [&mut slot.idle, &mut slot.stall, &mut slot.busy].into_iter().zip(cycles)
            {
                sum.cycles += u64::from(*cycles);
            }
        }
        for wait in &self.waits {
            let (_, charged) =
                slots.entry(self.steps[wait.instruction as usize].0 as usize).or_default();
            wait.counter
                .into_iter()
                .for_each(|counter| *charged.entry(counter).or_default() += wait.cycles);
        }
        let (mut ledger, cycles) = (Ledger::default(), self.end.abs_diff(self.begin));
        for (index, (slot, charged)) in &slots {
            ledger.add_slot(&table.program.ops[*index], slot, charged);
        }
        ledger.add(Activity::Exit, time(cycles.saturating_sub(ledger.total().cycles)));
        let numbered = |visit: LoopVisit| {
            Some(LoopVisit { number: table.loop_numbers[visit.number as usize]?, ..visit })
        };
        let costs = slots.iter().map(|(index, (slot, _))| (*index, slot.all().cycles));
        WaveDetail {
            name: self.name,
            begin: self.begin,
            end: self.end,
            cycles,
            is_complete: self.is_complete,
            instructions: self.steps.len() as u64,
            parts: ledger.parts(false),
            costliest: table.blame(costs, COSTLIEST),
            loops: self.loops.into_iter().filter_map(numbered).collect(),
            waits: self.waits,
            barriers: self.barriers,
            regions: self.regions,
        }
    }
}
