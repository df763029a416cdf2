//! Gives traced instructions their addresses.
//!
//! A trace says what kind of instruction a wave issued, and almost never where. The stitcher walks
//! the code from the wave's entry beside its instructions, and follows the branches that they took.

mod barrier;
mod classify;
mod fix_up;
mod node;
mod program;
mod runs;
mod walk;

use std::borrow::Cow;

pub use classify::{branch_target, classify};

use crate::stops::Digest;
use crate::waves::WaveBody;
use crate::{Family, Instruction, Pc};
use program::{Cache, Program};
use walk::{Journal, Outcome, Progress, Reading, Walk};

/// One instruction of the traced program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// LLVM's disassembly from the mnemonic on, with branch offsets as numbers.
    pub text: &'a str,
    /// Its length in bytes. Less than 4 counts as 4.
    pub size: u64,
}

/// Supplies the traced program. Each address is asked for once in a trace, and never the one after
/// `s_endpgm` unless a wave jumps there. A long wave asks before it ends.
pub trait Code {
    /// The instruction at `pc`, if there is one.
    fn line(&mut self, pc: Pc) -> Option<Line<'_>>;
}

/// A program of which nothing is known. Instructions keep their timing and get no address.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoCode;

impl Code for NoCode {
    fn line(&mut self, _: Pc) -> Option<Line<'_>> {
        None
    }
}

/// "The wave's instruction at `position` is at `pc`." It is open while `pc` is unknown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub position: usize,
    pub pc: Pc,
}

/// What the meaning of a line depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub family: Family,
    pub later_timing: bool,
}

/// The stitching of one wave, which may begin while the wave still grows.
#[derive(Debug, Default)]
pub(crate) struct Stitching {
    progress: Progress,
    journal: Journal,
    /// The entry from which it began early.
    entry: Pc,
    waits_for_the_end: bool,
}

impl Stitching {
    pub fn recycled(mut self) -> Stitching {
        self.journal.clear();
        Stitching { journal: self.journal, ..Stitching::default() }
    }

    /// Whether enough of a wave's `instructions` wait to be worth an early start.
    #[inline]
    pub fn is_due(&self, instructions: usize) -> bool {
        // Their records fit the second-level cache. The inputs of fuzzers are too short for so many.
        const BATCH: usize = if cfg!(fuzzing) { 100 } else { 1000 };
        !self.waits_for_the_end && instructions >= self.progress.position + BATCH
    }

    pub fn heap_bytes(&self) -> usize {
        self.journal.heap_bytes()
    }

    /// `instructions` as they were before an early start changed any but their addresses.
    pub fn as_traced<'a>(&self, instructions: &'a [Instruction]) -> Cow<'a, [Instruction]> {
        let mut traced = Cow::from(instructions);
        self.journal
            .originals()
            .for_each(|(position, original)| traced.to_mut()[position] = original);
        traced
    }

    /// Puts `instructions` and the walk back to where they began.
    fn restart(&mut self, instructions: &mut [Instruction]) {
        self.journal.undo(instructions);
        self.progress = Progress::default();
    }

    /// Takes back all that was done to `instructions`, and does no more until the wave ends.
    pub fn undo(&mut self, instructions: &mut [Instruction]) {
        if self.entry.is_known() {
            self.restart(instructions);
        }
        (self.entry, self.waits_for_the_end) = (Pc::UNKNOWN, true);
    }
}

#[derive(Default)]
pub(crate) struct Stitcher {
    cache: Cache,
    rules: Option<Rules>,
}

impl Stitcher {
    /// Prepares for a trace. With `same_code`, lines of announced code objects are kept.
    pub fn begin_trace(&mut self, rules: Rules, same_code: bool) {
        if self.rules.replace(rules) == Some(rules) && same_code {
            self.cache.keep_code_objects();
        } else {
            self.cache.clear();
        }
    }

    /// What it has learnt from earlier waves.
    pub fn describe(&self, digest: &mut Digest) {
        digest.add((self.cache.has_doubtful_lines, self.cache.marks()));
    }

    /// Stitches the start of a growing wave while its instructions are still in the processor's
    /// cache. All but the last two must be final, or be undone before they change.
    ///
    /// It goes no further than the wave's second anchor, whose address may not be final.
    #[inline]
    pub fn stitch_early(&mut self, wave: &mut WaveBody, entry: Pc, code: &mut dyn Code) {
        let reading = first_reading(wave);
        let WaveBody { instructions, anchors, stitching, end, .. } = wave;
        let (Some(rules), [Anchor { position: 0, .. }, later @ ..]) = (self.rules, &anchors[..])
        else {
            return;
        };
        let program = &mut Program { cache: &mut self.cache, code, rules };
        if stitching.entry != entry {
            if stitching.waits_for_the_end
                || stitching.entry.is_known()
                || program.find(entry).is_none()
            {
                return;
            }
            stitching.entry = entry;
        }
        let settled = instructions.len().saturating_sub(2);
        Walk {
            program,
            instructions: &mut instructions[..settled],
            limit: later
                .first()
                .map_or(settled, |next| next.position.min(settled))
                .saturating_sub(1),
            anchors: &[Anchor { position: 0, pc: entry }],
            journal: &mut stitching.journal,
            wave_end: *end,
            reading,
            at: &mut stitching.progress,
        }
        .run();
    }

    /// Fills in the wave's addresses. Returns whether to warn that some are missing.
    pub fn stitch(&mut self, wave: &mut WaveBody, code: &mut dyn Code) -> bool {
        let Some(rules) = self.rules else { return false };
        if wave.anchors.first().is_some_and(|first| first.pc != wave.stitching.entry) {
            wave.stitching.undo(&mut wave.instructions);
        }
        let program = Program { cache: &mut self.cache, code, rules };
        let mut attempts = Attempts { program, wave };

        let mut outcome = attempts.with_known_lines();
        if !outcome.finished && attempts.program.cache.has_doubtful_lines {
            outcome = attempts.with_doubtful_lines().unwrap_or(outcome);
        }
        let WaveBody { begin, instructions, timeline, stitching, .. } = wave;
        if !stitching.journal.gaps.is_empty() {
            barrier::fill_gaps(&stitching.journal.gaps, *begin, instructions, timeline);
        }
        let announced = wave.anchors.first().is_some_and(|first| first.pc.code_object != 0);
        outcome.left_code || !outcome.finished && announced
    }
}

/// Barrier waits are guessed at only when the wave does not fit the code with all of them shown.
fn first_reading(wave: &WaveBody) -> Reading {
    if wave.barrier_waits_may_be_silent { Reading::Strict } else { Reading::Plain }
}

/// Tries readings of the code on one wave until one fits.
struct Attempts<'a> {
    program: Program<'a>,
    wave: &'a mut WaveBody,
}

impl Attempts<'_> {
    fn walk(&mut self, reading: Reading) -> Outcome {
        let WaveBody { instructions, anchors, end, stitching, .. } = self.wave;
        let (program, Stitching { journal, progress, .. }) = (&mut self.program, stitching);
        let limit = instructions.len();
        Walk {
            program,
            instructions,
            limit,
            anchors,
            journal,
            wave_end: *end,
            reading,
            at: progress,
        }
        .run();
        progress.outcome
    }

    fn walk_again(&mut self, reading: Reading) -> Outcome {
        self.wave.stitching.restart(&mut self.wave.instructions);
        self.walk(reading)
    }

    fn with_known_lines(&mut self) -> Outcome {
        let reading = first_reading(self.wave);
        let first = self.walk(reading);
        let is_whole = first.finished && first.ended_program;
        if reading == Reading::Plain || !first.missed && (is_whole || !first.met_barrier_wait) {
            return first;
        }
        self.walk_again(Reading::SilentBarriers)
    }

    /// Lets lines of unknown kind stand for instructions, if that explains the whole wave.
    fn with_doubtful_lines(&mut self) -> Option<Outcome> {
        let first_result = self.wave.instructions.clone();
        let gaps = std::mem::take(&mut self.wave.stitching.journal.gaps);
        for lines_each in 1..=3 {
            let outcome = self.walk_again(Reading::Lenient { lines_each });
            let ends_well = outcome.ended_program
                || !self.wave.complete
                || self.wave.stitching.progress.stands_before_end(&mut self.program);
            if outcome.finished && !outcome.missed && ends_well {
                return Some(outcome);
            }
        }
        self.wave.instructions.copy_from_slice(&first_result);
        self.wave.stitching.journal.gaps = gaps;
        None
    }
}
