//! The cycles of each instruction in which its SIMD did other work.

use super::add_each;
use super::busy::{Busy, Word, union};
use super::held::HeldWave;
use super::slots::SlotSums;
use crate::explain::step::Step;

const ON: u64 = u64::MAX;

/// The pipes whose work hides an instruction of some pipe. Of two candidates, the first counts if
/// it hides more. An instruction does not hide its own busy window.
struct Hiders {
    candidates: [Word; 2],
    /// The candidate that also hides the busy window.
    of_busy: Option<usize>,
}

/// By [`Pipe`](crate::explain::pipes::Pipe): matrix, VALU, memory, scalar, none.
const HIDERS: [Hiders; 5] = [
    Hiders { candidates: [[0, ON, 0, 0], [ON, 0, 0, 0]], of_busy: None },
    Hiders { candidates: [[0, ON, 0, 0], [ON, 0, 0, 0]], of_busy: Some(1) },
    Hiders { candidates: [[ON, ON, 0, 0], [0, 0, ON, 0]], of_busy: Some(0) },
    Hiders { candidates: [[ON, ON, ON, 0], [0, 0, 0, ON]], of_busy: Some(0) },
    Hiders { candidates: [[0; 4], [ON; 4]], of_busy: Some(1) },
];

/// Adds the hidden idle, stall and busy cycles of a wave, once `busy` has all that ran beside it.
pub(super) fn add(wave: &HeldWave, busy: &Busy, slots: &mut [SlotSums]) {
    // Counting bits is most of the work, and the baseline of x86-64 has no instruction for it.
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
    {
        #[target_feature(enable = "avx2,bmi2,popcnt")]
        fn recent(wave: &HeldWave, busy: &Busy, slots: &mut [SlotSums]) {
            add_steps(wave, busy, slots);
        }
        // SAFETY: the processor has these extensions.
        return unsafe { recent(wave, busy, slots) };
    }
    add_steps(wave, busy, slots);
}

#[inline(always)]
fn add_steps(wave: &HeldWave, busy: &Busy, slots: &mut [SlotSums]) {
    let begin = busy.offset(wave.begin);
    let busy_hiders: [_; Step::PIPE_NUMBERS] =
        std::array::from_fn(|pipe| HIDERS.get(pipe)?.of_busy(&busy.pipes_in_use()));
    let mut previous_end = 0;
    for step in &wave.steps {
        let start = std::mem::replace(&mut previous_end, step.end).min(step.attempt);
        let time = |offset: u32| begin + u64::from(offset);
        // Most steps neither idle nor stall, which leaves no candidate to choose.
        if start == step.issue {
            let Some(pipes) = &busy_hiders[step.pipe()] else { continue };
            if let Some(cycles) = busy.short_overlap(time(step.issue)..time(step.end), pipes) {
                slots[step.slot()].hidden[2] += cycles;
                continue;
            }
        }
        let times = [time(start), time(step.attempt), time(step.issue), time(step.end)];
        add_each(&mut slots[step.slot()].hidden, &HIDERS[step.pipe()].hide_step(times, busy));
    }
}

impl Hiders {
    /// The pipes that hide the busy window, unless none of them is in use.
    fn of_busy(&self, in_use: &Word) -> Option<Word> {
        Some(self.candidates[self.of_busy?]).filter(|pipes| union(pipes, in_use) != 0)
    }

    /// The hidden cycles of the idle, stall and busy windows that lie between four times.
    #[inline(always)]
    fn hide_step(&self, times @ [start, .., end]: [u64; 4], busy: &Busy) -> [u64; 3] {
        // Most steps are short enough for one look at the pipes.
        if end - start < 64
            && let Some(window) = busy.window(start)
        {
            return self.hide(
                times,
                #[inline(always)]
                |from, to, pipes| {
                    let cycles = (1 << (to - start)) - (1 << (from - start));
                    (union(&window, pipes) & cycles).count_ones().into()
                },
            );
        }
        self.hide(
            times,
            #[inline(always)]
            |from, to, pipes| if from == to { 0 } else { busy.overlap(from..to, pipes) },
        )
    }

    #[inline(always)]
    fn hide(&self, times: [u64; 4], overlap: impl Fn(u64, u64, &Word) -> u64) -> [u64; 3] {
        let (first, second) = (self.hide_by(0, times, &overlap), self.hide_by(1, times, &overlap));
        if first.iter().sum::<u64>() > second.iter().sum() { first } else { second }
    }

    #[inline(always)]
    fn hide_by(
        &self,
        candidate: usize,
        [start, attempt, issue, end]: [u64; 4],
        overlap: &impl Fn(u64, u64, &Word) -> u64,
    ) -> [u64; 3] {
        let pipes = &self.candidates[candidate];
        if *pipes == [0; 4] {
            return [0; 3];
        }
        let in_busy = if self.of_busy == Some(candidate) { overlap(issue, end, pipes) } else { 0 };
        [overlap(start, attempt, pipes), overlap(attempt, issue, pipes), in_busy]
    }
}
