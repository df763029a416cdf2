//! A batch of one wave's instructions, with a column for each fact.
//!
//! Both families work out a batch in a loop without branches, which the compiler turns into vector
//! code. This file makes records and timeline entries of the result.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::ops::Range;

use super::WaveBody;
use crate::cpu::{Cpu, prefetch};
use crate::{Instruction, State, StateSpan};

/// One bit of a word stands for each.
pub(super) const ROWS: usize = 64;
const LANES: usize = 8;

/// Times are cycles since some base, which none is before.
#[repr(C, align(64))]
pub(super) struct Columns {
    /// The category in the low byte, and the stall above it.
    pub heads: [i32; ROWS + LANES],
    pub durations: [i32; ROWS + LANES],
    pub times: [i32; ROWS + LANES],
    /// When the wave stopped executing to wait or stall for the instruction, and when it went on.
    pub pause_begins: [i32; ROWS],
    pub pause_ends: [i32; ROWS],
    pub pause_states: [State; ROWS],
    /// Negative in the rows that the family has more to do for.
    pub is_special: [i32; ROWS],
    spans: [StateSpan; 256],
}

/// How a wait is written that directly follows another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    Merged,
    Apart,
}

pub(super) fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

/// `rows`, which are not empty, as bits.
#[inline(always)]
pub(super) fn bits_of(rows: &Range<usize>) -> u64 {
    u64::MAX >> (ROWS - rows.len()) << rows.start
}

impl Default for Columns {
    fn default() -> Columns {
        Columns {
            heads: [0; _],
            durations: [0; _],
            times: [0; _],
            pause_begins: [0; _],
            pause_ends: [0; _],
            pause_states: [State::Stall; _],
            is_special: [0; _],
            spans: [StateSpan::new(State::Exec, 0); _],
        }
    }
}

/// The rows whose value is negative, as bits.
#[inline(always)]
pub(super) fn negative_rows(column: &[i32; ROWS], cpu: Cpu) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if cpu.is_recent() {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::negative_rows(column) };
    }
    column.iter().rev().fold(0, |rows, &value| rows << 1 | u64::from(value < 0))
}

/// Asks for half of the cold memory that a wave's next batch will take, once `batch` instructions
/// are appended. Asking for all at once would stall.
#[inline(always)]
pub(super) fn warm_up(body: &WaveBody, batch: usize, half: usize) {
    const HALF_BYTES: usize = ROWS / 2 * size_of::<Instruction>();
    let end = body.instructions.as_ptr_range().end.wrapping_add(batch);
    (0..HALF_BYTES).step_by(64).for_each(|bytes| prefetch(end, half * HALF_BYTES + bytes));
    prefetch(body.timeline.as_ptr_range().end.wrapping_sub(1), 0);
}

impl Columns {
    #[inline(always)]
    pub fn special_rows(&self, cpu: Cpu) -> u64 {
        negative_rows(&self.is_special, cpu)
    }

    #[inline(always)]
    pub fn append_instructions(
        &self,
        body: &mut WaveBody,
        base: i64,
        rows: Range<usize>,
        cpu: Cpu,
    ) {
        let instructions = &mut body.instructions;
        #[cfg(target_arch = "x86_64")]
        if cpu.is_recent()
            && let Some(places) = instructions
                .spare_capacity_mut()
                .as_chunks_mut()
                .0
                .get_mut(..rows.len().div_ceil(LANES))
        {
            // SAFETY: the processor has AVX2.
            unsafe { avx2::write_instructions(self, rows.start, base, places) };
            // SAFETY: at least so many were written.
            return unsafe { instructions.set_len(instructions.len() + rows.len()) };
        }
        instructions.extend(rows.map(|row| {
            let time = base + i64::from(self.times[row]);
            Instruction::from_head(self.heads[row] as u32, self.durations[row], time)
        }));
    }

    /// Writes the timeline from `since` to the end of `rows`, in which the wave executes unless
    /// it is paused.
    #[inline(always)]
    pub fn append_timeline(
        &mut self,
        body: &mut WaveBody,
        mut since: i32,
        rows: Range<usize>,
        repeats: Repeats,
        cpu: Cpu,
    ) {
        // A byte, so that it needs no check as an index.
        let (mut count, mut last_state) = (0_u8, State::Exec);
        let is_paused =
            std::array::from_fn(|row| -i32::from(self.pause_begins[row] < self.pause_ends[row]));
        for row in each_bit(negative_rows(&is_paused, cpu) & bits_of(&rows)) {
            let (begin, end, state) =
                (self.pause_begins[row], self.pause_ends[row], self.pause_states[row]);
            let gap = begin - since;
            // Where waits stay apart, no stall directly follows a pause within a batch.
            if repeats == Repeats::Merged && gap | (state as i32 ^ last_state as i32) == 0 {
                std::hint::cold_path();
                self.spans[usize::from(count - 1)].duration += end - begin;
            } else {
                self.spans[usize::from(count)] = StateSpan { state: State::Exec, duration: gap };
                count += u8::from(gap != 0);
                self.spans[usize::from(count)] = StateSpan { state, duration: end - begin };
                count += 1;
            }
            (since, last_state) = (end, state);
        }
        let duration = self.pause_ends[rows.end - 1] - since;
        self.spans[usize::from(count)] = StateSpan { state: State::Exec, duration };
        let mut spans = &self.spans[..usize::from(count) + usize::from(duration != 0)];

        if let (Some(last), [first, rest @ ..]) = (body.timeline.last_mut(), spans)
            && last.state == first.state
            && (repeats == Repeats::Merged || first.state != State::Wait)
        {
            last.duration = last.duration.wrapping_add(first.duration);
            spans = rest;
        }
        body.timeline.extend_from_slice(spans);
        warm_up(body, 0, 1);
        (1..=6).for_each(|line| prefetch(body.timeline.as_ptr_range().end, 64 * line));
    }
}
