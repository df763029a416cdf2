//! Gives traced instructions their addresses.
//!
//! A trace says what kind of instruction a wave issued, and almost never where. The stitcher walks
//! the code from the wave's entry beside its instructions, and follows the branches that they took.

mod barrier;
mod classify;
mod fix_up;
mod node;
mod program;
mod walk;

pub use classify::{branch_target, classify};

use crate::waves::WaveBody;
use crate::{Family, Pc};
use program::{Cache, Program};
use walk::{Journal, Outcome, Reading, Walk};

/// One instruction of the traced program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// LLVM's disassembly from the mnemonic on, with branch offsets as numbers.
    pub text: &'a str,
    /// Its length in bytes. Less than 4 counts as 4.
    pub size: u64,
}

/// Supplies the traced program. Each address is asked for once in a trace, and never the one after
/// `s_endpgm` unless a wave jumps there.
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

#[derive(Default)]
pub(crate) struct Stitcher {
    cache: Cache,
    rules: Option<Rules>,
    journal: Journal,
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

    /// Fills in the wave's addresses. Returns whether to warn that some are missing.
    pub fn stitch(&mut self, wave: &mut WaveBody, code: &mut dyn Code) -> bool {
        let Some(rules) = self.rules else { return false };
        let program = Program { cache: &mut self.cache, code, rules };
        let mut attempts = Attempts { program, journal: &mut self.journal, wave };

        let mut outcome = attempts.with_known_lines();
        if !outcome.finished && attempts.program.cache.has_doubtful_lines {
            outcome = attempts.with_doubtful_lines().unwrap_or(outcome);
        }
        if !self.journal.gaps.is_empty() {
            let WaveBody { begin, instructions, timeline, .. } = wave;
            barrier::fill_gaps(&self.journal.gaps, *begin, instructions, timeline);
        }
        let announced = wave.anchors.first().is_some_and(|first| first.pc.code_object != 0);
        outcome.left_code || !outcome.finished && announced
    }
}

/// Tries readings of the code on one wave until one fits.
struct Attempts<'a> {
    program: Program<'a>,
    journal: &'a mut Journal,
    wave: &'a mut WaveBody,
}

impl Attempts<'_> {
    fn walk(&mut self, reading: Reading) -> Outcome {
        let WaveBody { instructions, anchors, end, .. } = self.wave;
        Walk::new(&mut self.program, instructions, anchors, self.journal, *end, reading).run()
    }

    fn walk_again(&mut self, reading: Reading) -> Outcome {
        self.journal.undo(&mut self.wave.instructions);
        self.walk(reading)
    }

    /// Barrier waits are guessed at only when the wave does not fit the code with all of them shown.
    fn with_known_lines(&mut self) -> Outcome {
        if !self.wave.barrier_waits_may_be_silent {
            return self.walk(Reading::Plain);
        }
        let strict = self.walk(Reading::Strict);
        let is_whole = strict.finished && strict.ended_program;
        if !strict.missed && (is_whole || !strict.met_barrier_wait) {
            return strict;
        }
        self.walk_again(Reading::SilentBarriers)
    }

    /// Lets lines of unknown kind stand for instructions, if that explains the whole wave.
    fn with_doubtful_lines(&mut self) -> Option<Outcome> {
        let first_result = self.wave.instructions.clone();
        let gaps = std::mem::take(&mut self.journal.gaps);
        for lines_each in 1..=3 {
            let outcome = self.walk_again(Reading::Lenient { lines_each });
            let ends_well = outcome.ended_program || !self.wave.complete;
            if outcome.finished && !outcome.missed && ends_well {
                return Some(outcome);
            }
        }
        self.wave.instructions.copy_from_slice(&first_result);
        self.journal.gaps = gaps;
        None
    }
}
