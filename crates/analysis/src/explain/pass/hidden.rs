//! The cycles of each instruction in which its SIMD did other work.

use super::busy::Busy;
use super::step::HeldWave;
use super::sums::SlotSums;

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
    let begin = busy.offset(wave.begin);
    let mut previous_end = begin;
    for step in &wave.steps {
        let [attempt, issue, end] =
            [step.attempt, step.issue, step.end].map(|time| begin + u64::from(time));
        let Hiders { candidates, of_busy } = &HIDERS[step.pipe()];
        let in_busy = of_busy.map_or(0, |index| busy.overlap(issue..end, &candidates[index]));
        let hidden = &mut slots[step.slot()].hidden;
        if previous_end.min(attempt) == issue {
            hidden[2] += in_busy;
        } else {
            let parts = |index: usize| {
                let pipes = &candidates[index];
                [
                    busy.overlap(previous_end..attempt, pipes),
                    busy.overlap(attempt..issue, pipes),
                    if *of_busy == Some(index) { in_busy } else { 0 },
                ]
            };
            let first = if candidates[0] == [0; 4] { [0; 3] } else { parts(0) };
            let second = parts(1);
            let is_first = first.iter().sum::<u64>() > second.iter().sum();
            let chosen = if is_first { first } else { second };
            hidden.iter_mut().zip(chosen).for_each(|(sum, part)| *sum += part);
        }
        previous_end = end;
    }
}
