//! The compact form in which a wave is kept until all that ran beside it is known.

use super::meetings::Arrival;
use crate::explain::WaveName;
use crate::explain::pipes::Pipe;

const PIPE_BITS: u32 = 3;

/// One executed instruction. Times count from the start of its wave.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub attempt: u32,
    pub issue: u32,
    pub end: u32,
    slot_and_pipe: u32,
}

impl Step {
    #[inline]
    pub(super) fn new([attempt, issue, end]: [u32; 3], slot: usize, pipe: Pipe) -> Step {
        Step { attempt, issue, end, slot_and_pipe: (slot as u32) << PIPE_BITS | pipe as u32 }
    }

    /// Its index into the program's ops.
    #[inline]
    pub(super) fn slot(&self) -> usize {
        (self.slot_and_pipe >> PIPE_BITS) as usize
    }

    #[inline]
    pub(super) fn pipe(&self) -> usize {
        (self.slot_and_pipe % (1 << PIPE_BITS)) as usize
    }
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
    pub arrivals: std::collections::VecDeque<Arrival>,
}

impl HeldWave {
    pub(super) fn time(&self, offset: u32) -> i64 {
        self.begin.saturating_add(offset.into())
    }
}
