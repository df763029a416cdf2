//! What single waves did: their names, and their stays in loops, waits and barriers.

use serde::Serialize;
use wavelens_decode::Place;

use super::Counter;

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

/// A wave that came last to a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LateArrival {
    /// The wave.
    pub wave: WaveName,
    /// When it came, on the clock of its engine.
    pub time: i64,
    /// How long after the first wave.
    pub late_cycles: u64,
}
