//! A wave, as it is kept until all that ran beside it is known.

use std::collections::VecDeque;
use std::ops::Range;

use crate::ListedWave;
use crate::explain::WaveName;
use crate::explain::step::Step;

/// One wave's stay at one barrier.
#[derive(Clone, Debug)]
pub(super) struct Arrival {
    pub row: usize,
    /// How many barriers the wave had passed.
    pub ordinal: u32,
    pub arrived: i64,
    pub released: i64,
    /// The wave's steps since the previous barrier or its start, and when they began.
    pub path: Range<usize>,
    pub path_began: i64,
}

#[derive(Debug)]
pub(super) struct HeldWave {
    pub name: WaveName,
    pub kernel: usize,
    /// Its SIMD, among those traced.
    pub lane: usize,
    pub workgroup: Option<u8>,
    pub begin: i64,
    /// No step ends later.
    pub end: i64,
    pub steps: Vec<Step>,
    /// Its barriers that have not been looked at yet.
    pub arrivals: VecDeque<Arrival>,
}

impl HeldWave {
    /// The wave before it is walked. `steps` only lends its room.
    pub(super) fn new(
        wave: &ListedWave<'_>,
        name: WaveName,
        kernel: usize,
        lane: usize,
        steps: Vec<Step>,
    ) -> HeldWave {
        let (workgroup, begin) = (wave.launch.workgroup, wave.begin);
        let arrivals = VecDeque::new();
        HeldWave { name, kernel, lane, workgroup, begin, end: begin, steps, arrivals }
    }

    pub(super) fn time(&self, offset: u32) -> i64 {
        self.begin.saturating_add(offset.into())
    }
}
