//! What the pass keeps of a chosen wave.

use wavelens_decode::Wave;

use crate::explain::turn::Turn;
use crate::explain::{BarrierStay, LoopVisit, RegionSpan, WaitLink, WaveName};

#[derive(Debug)]
pub(in crate::explain) struct WaveLog {
    pub name: WaveName,
    pub begin: i64,
    pub end: i64,
    pub is_complete: bool,
    /// The slot of each instruction. A wave that is read by itself has none.
    pub slots: Vec<u32>,
    pub turns: Vec<Turn>,
    /// Their numbers are indexes of nests.
    pub loops: Vec<LoopVisit>,
    /// At each step where its loops change: `None`, then each nest that it is in, outermost first,
    /// with its iteration.
    pub crossings: Vec<(usize, Option<(usize, u32)>)>,
    pub waits: Vec<WaitLink>,
    pub barriers: Vec<BarrierStay>,
    pub regions: Vec<RegionSpan>,
}

impl WaveLog {
    pub(super) fn new(name: WaveName, wave: &Wave<'_>) -> WaveLog {
        let (slots, turns, loops, crossings, waits, barriers, regions) = Default::default();
        let (begin, end, is_complete) = (wave.begin, wave.end, wave.complete);
        WaveLog {
            name,
            begin,
            end,
            is_complete,
            slots,
            turns,
            loops,
            crossings,
            waits,
            barriers,
            regions,
        }
    }
}
