//! Applies a log of issues, immediates and stalls to an executing wave, with no branch on the data.
//!
//! Most instructions issue at once, and only lengthen the state that the wave is in. So all are
//! first copied as they are, and then those that stalled or waited are corrected. This restates a
//! few rules of [`Wave`] for speed; a property test holds the two equal.

use std::hint::select_unpredictable as select;

use super::log::{LOG_ENTRIES, Log};
use super::opcodes::Action;
use super::wave::Wave;
use crate::cpu::prefetch;
use crate::{State, StateSpan};

/// Room for the timeline entries of one log, each as its state above its length.
pub(super) type Scratch = [u64; 256];

const _: () = assert!(2 * LOG_ENTRIES + 2 <= u8::MAX as usize);

/// The end of a timeline while it grows.
struct Spans<'a> {
    written: &'a mut Scratch,
    last_index: u8,
    last_state: u64,
    last_cycles: u32,
    mark: i64,
}

impl Spans<'_> {
    /// Gives the cycles up to `time`, if there are any, to `state`.
    #[inline(always)]
    fn spend(&mut self, state: u64, time: i64) {
        let state = select(time > self.mark, state, self.last_state);
        let time = time.max(self.mark);
        self.last_index = self.last_index.wrapping_add(u8::from(state != self.last_state));
        let so_far = select(state == self.last_state, self.last_cycles, 0);
        self.last_cycles = so_far.wrapping_add((time - self.mark) as u32);
        (self.last_state, self.mark) = (state, time);
        self.written[usize::from(self.last_index)] = state | u64::from(self.last_cycles) << 32;
    }
}

impl Wave {
    /// Applies entries from `start` up to `end`, or to the first that needs the full rules.
    /// Returns where it stopped.
    #[inline(always)]
    pub(super) fn apply_common(
        &mut self,
        log: &Log,
        start: usize,
        end: usize,
        scratch: &mut Scratch,
    ) -> usize {
        let (instructions, timeline) = (&mut self.body.instructions, &mut self.body.timeline);
        let (Some(previous), Some(last)) = (instructions.len().checked_sub(1), timeline.last_mut())
        else {
            return start;
        };
        let waits = log.flagged(Action::WAIT_FLAG);
        let uncommon = log.flagged(Action::UNCOMMON_FLAG) | waits & log.stalls;
        let end = end.min(start + (uncommon >> start).trailing_zeros() as usize);
        if end == start {
            return start;
        }
        let mut pauses =
            (waits | log.stalls) >> start & !u64::MAX.unbounded_shl((end - start) as u32);

        instructions.extend(log.entries[start..end].iter().map(|entry| entry.instruction()));
        // The next log of this wave is due soon, and its place in memory is cold.
        (0..LOG_ENTRIES / 2).for_each(|line| prefetch(instructions.as_ptr_range().end, 64 * line));
        let instructions = &mut instructions[previous..];

        let (last_state, last_cycles) = (last.state as u64, last.duration as u32);
        scratch[0] = last_state | u64::from(last_cycles) << 32;
        let mut spans =
            Spans { written: scratch, last_index: 0, last_state, last_cycles, mark: self.mark };
        while pauses != 0 {
            let offset = pauses.trailing_zeros() as usize;
            pauses &= pauses - 1;
            let Some([before, held_up]) = instructions[offset..].first_chunk_mut() else { break };
            let (position, issue) = ((start + offset) % LOG_ENTRIES, held_up.time);
            let wait = waits >> position & 1;
            let begin = select(wait == 1, before.end().min(issue), log.stall_times[position]);
            spans.spend(State::Exec as u64, begin.max(before.time));
            held_up.begin_earlier(issue - select(wait == 1, begin, spans.mark.min(issue)));
            spans.spend(State::Stall as u64 - wait, issue + wait as i64);
        }
        spans.spend(State::Exec as u64, instructions.last().map_or(0, |last| last.time));

        timeline.pop();
        timeline.extend(spans.written[..=spans.last_index.into()].iter().map(|&word| span(word)));
        self.mark = spans.mark;
        end
    }
}

const _: () = assert!(State::Stall as u64 - 1 == State::Wait as u64);

#[inline(always)]
fn span(word: u64) -> StateSpan {
    // SAFETY: the low half of each word was made from a `State`.
    let state = unsafe { std::mem::transmute::<u32, State>(word as u32) };
    StateSpan { state, duration: (word >> 32) as i32 }
}
