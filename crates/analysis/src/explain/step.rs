//! The compact form of an executed instruction.

use wavelens_decode::Instruction;

use super::code::Role;
use super::pipes::Pipe;
use super::program::Program;
use crate::ListedWave;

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
    /// A table of this length takes any [`pipe`](Self::pipe) without a check of its bounds.
    pub(super) const PIPE_NUMBERS: usize = 1 << PIPE_BITS;

    #[inline]
    fn new([attempt, issue, end]: [u32; 3], slot: usize, pipe: Pipe) -> Step {
        Step { attempt, issue, end, slot_and_pipe: (slot as u32) << PIPE_BITS | pipe as u32 }
    }

    /// Its index into the program's ops.
    #[inline]
    pub(super) fn slot(&self) -> usize {
        (self.slot_and_pipe >> PIPE_BITS) as usize
    }

    /// The number of its [`Pipe`].
    #[inline]
    pub(super) fn pipe(&self) -> usize {
        (self.slot_and_pipe % (1 << PIPE_BITS)) as usize
    }
}

/// Replaces `steps` with those of `wave`.
pub(super) fn compact(program: &Program<'_>, wave: &ListedWave<'_>, steps: &mut Vec<Step>) {
    let (ops, begin) = (&program.ops[..], wave.begin);
    steps.clear();
    steps.extend(wave.instructions.iter().zip(wave.rows).map(move |(instruction, row)| {
        let category = instruction.category();
        let slot = row.map_or_else(|| program.unmatched_slot(category), |row| row.index());
        let is_matrix = matches!(ops[slot].role, Role::Matrix);
        let pipe = if is_matrix { Pipe::Matrix } else { Pipe::of(category) };
        Step::new(times(instruction, begin), slot, pipe)
    }));
}

/// The cycles from `begin` to `time`, as far as they fit.
#[inline]
pub(super) fn offset(time: i64, begin: i64) -> u32 {
    time.wrapping_sub(begin).clamp(0, u32::MAX.into()) as u32
}

/// The attempt, the issue and the end.
#[inline]
fn times(instruction: &Instruction, begin: i64) -> [u32; 3] {
    let stall = instruction.stall();
    let length = instruction.duration.max(stall as i32) as u32;
    // Lengths are below 2³¹, so nothing overflows in a wave's first 2³¹ cycles.
    if let attempt @ 0..0x8000_0000 = instruction.time.wrapping_sub(begin) {
        return [0, stall, length].map(|cycles| attempt as u32 + cycles);
    }
    std::hint::cold_path();
    [0, stall, length].map(|cycles| offset(instruction.time, begin).saturating_add(cycles))
}
