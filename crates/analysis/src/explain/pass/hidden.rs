//! The cycles of each instruction in which its SIMD did other work.

use super::busy::{Busy, union};
use super::step::HeldWave;
use super::sums::{SlotSums, add_each};

const ON: u64 = u64::MAX;

/// The pipes whose work hides an instruction of some pipe. Of two candidates, the first counts if
/// it hides more. An instruction does not hide its own busy window.
struct Hiders {
    candidates: [[u64; 4]; 2],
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
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "avx2,popcnt")]
        fn recent(wave: &HeldWave, busy: &Busy, slots: &mut [SlotSums]) {
            add_steps(wave, busy, slots);
        }
        // SAFETY: the processor has both extensions.
        return unsafe { recent(wave, busy, slots) };
    }
    add_steps(wave, busy, slots);
}

#[inline(always)]
fn add_steps(wave: &HeldWave, busy: &Busy, slots: &mut [SlotSums]) {
    let begin = busy.offset(wave.begin);
    let mut previous_end = begin;
    for step in &wave.steps {
        let [attempt, issue, end] =
            [step.attempt, step.issue, step.end].map(|time| begin + u64::from(time));
        let (start, hiders) = (previous_end.min(attempt), &HIDERS[step.pipe()]);
        // Most steps are short enough for one look at the pipes.
        let hidden = match busy.window(start).filter(|_| end - start < 64) {
            Some(window) => hiders.hide(
                [start, attempt, issue, end],
                #[inline(always)]
                |from, to, pipes| {
                    let cycles = (1 << (to - start)) - (1 << (from - start));
                    (union(&window, pipes) & cycles).count_ones().into()
                },
            ),
            None => hiders.hide(
                [start, attempt, issue, end],
                #[inline(always)]
                |from, to, pipes| busy.overlap(from..to, pipes),
            ),
        };
        add_each(&mut slots[step.slot()].hidden, &hidden);
        previous_end = end;
    }
}

impl Hiders {
    /// The hidden cycles of the idle, stall and busy windows that lie between four times.
    #[inline(always)]
    fn hide(
        &self,
        [start, attempt, issue, end]: [u64; 4],
        overlap: impl Fn(u64, u64, &[u64; 4]) -> u64,
    ) -> [u64; 3] {
        let mut in_busy = [0; 2];
        if let Some(index) = self.of_busy {
            in_busy[index] = overlap(issue, end, &self.candidates[index]);
        }
        if start == issue {
            return [0, 0, in_busy[0] + in_busy[1]];
        }
        let mut best = [0; 3];
        for (pipes, in_busy) in
            self.candidates.iter().zip(in_busy).filter(|(pipes, _)| **pipes != [0; 4])
        {
            let parts = [overlap(start, attempt, pipes), overlap(attempt, issue, pipes), in_busy];
            if parts.iter().sum::<u64>() >= best.iter().sum() {
                best = parts;
            }
        }
        best
    }
}
