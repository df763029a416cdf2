//! Why a kernel is slow: findings, and the analyses that they rest on.
//!
//! ```no_run
//! use wavelens_analysis::explain::Options;
//! use wavelens_analysis::{Capture, OpenOptions};
//!
//! let capture = Capture::open(&["capture"], &OpenOptions::default())?;
//! for kernel in capture.dispatches()[0].explain(&Options::default()).kernels {
//!     for finding in &kernel.findings {
//!         println!("{}: {}", finding.title, finding.advice);
//!     }
//! }
//! # Ok::<(), wavelens_analysis::Error>(())
//! ```
//!
//! `code` reads the listing, `program` adds what the trace tells of it, `pass` folds the waves over
//! that, and `assemble` turns the sums into the types of this module, all of which serialise. Shares
//! run from 0 to 1. Cycles are summed over waves unless their name says otherwise.

#[doc(hidden)]
pub mod account;
mod addresses;
mod assemble;
mod barriers;
mod caveats;
mod chain;
mod closeup;
mod code;
mod cycles;
mod edits;
mod elapsed;
mod events;
mod exit;
mod exposed;
mod findings;
mod fitted;
#[cfg(test)]
pub(crate) mod lab;
mod loop_numbers;
mod loops;
mod markers;
mod missed;
mod occupancy;
mod pass;
mod paths;
mod pipes;
mod program;
mod rows;
mod spread;
mod step;
#[doc(hidden)]
pub mod timeline;
mod turn;
mod verdict;
mod waits;
mod wave;

use std::sync::Arc;

use serde::Serialize;

pub use barriers::Barrier;
pub use caveats::{Caveat, CaveatKind};
pub use chain::ChainOrigin;
pub use closeup::{
    InstructionDetail, LiveRegisters, LoopDetail, LoopRow, LoosestWait, Related, UnitCount,
};
pub use cycles::{Activity, Part};
pub use edits::{EditKind, ProposedEdit};
pub use elapsed::{Doubt, Elapsed, EngineSpan};
pub use events::{BarrierStay, LateArrival, LoopVisit, WaitLink, WaveName};
pub use exit::Exit;
pub use findings::{CounterCheck, Finding, Suspicion};
pub use fitted::{Gain, Model};
pub use loops::{Loop, Phases, Unrolled};
pub use markers::{Region, RegionKind, RegionSpan};
pub use occupancy::{Achieved, LongestWave, Occupancy};
pub use paths::{PathGroup, Paths};
pub use pipes::{MatrixTiming, Pipes};
pub use rows::{Blame, RowFigures, Site};
pub use spread::Spread;
pub use verdict::{Bound, BoundKind, EditRequest, WhatIf, Work};
pub use waits::{Wait, WaitedFor};
pub use wave::WaveDetail;

pub use wavelens_machine::{AccessKind, Counter, Limit, Possible, Resource};

use crate::{Dispatch, Resources};

/// What to keep beyond the sums.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The waves that get a [`WaveDetail`].
    pub waves: WaveChoice,
    /// The instruction that gets an [`InstructionDetail`], in any code object if its own is 0.
    pub instruction: Option<wavelens_decode::Pc>,
    /// The loop that gets a [`LoopDetail`]. Findings, waits and barriers are then those of that
    /// loop alone.
    pub loop_number: Option<u32>,
    /// Whether waves that leave at once count in the figures too.
    pub all_waves: bool,
    /// How much to ask of the timing model.
    pub modelling: Modelling,
    /// Edits to try together, as one more [`WhatIf`].
    pub edits: Vec<EditRequest>,
}

impl Options {
    /// The default, with so much asked of the timing model.
    pub fn modelled(modelling: Modelling) -> Options {
        Options { modelling, ..Options::default() }
    }
}

/// How much to ask of the timing model. Each step takes more runs of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Modelling {
    /// Nothing: only the figures of the trace are wanted.
    None,
    /// Only [`KernelExplanation::model`].
    Fit,
    /// Also the verdict, what-if, and the findings' edits and gains.
    #[default]
    All,
}

/// Some waves of a dispatch. Their details take memory in proportion to their length.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaveChoice {
    /// No wave.
    #[default]
    None,
    /// The waves with these values of [`WaveName::id`].
    Ids(Vec<u64>),
    /// Every wave.
    All,
}

impl WaveChoice {
    fn includes(&self, id: u64) -> bool {
        match self {
            WaveChoice::None => false,
            WaveChoice::Ids(ids) => ids.contains(&id),
            WaveChoice::All => true,
        }
    }
}

/// The analyses of one dispatch. Its health is that of the dispatch's profile.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// One for each of [`Profile::kernels`](crate::Profile::kernels), in the same order.
    pub kernels: Vec<KernelExplanation>,
}

/// The analyses of one kernel. What the capture cannot tell is `None` or empty, with a caveat.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KernelExplanation {
    /// Its name, as in the profile.
    pub name: Arc<str>,
    /// What bounds it. `None` only if less was asked of the model than [`Modelling::All`].
    pub bound: Option<Bound>,
    /// The bytes that it moves and the operations that it does.
    pub work: Option<Work>,
    /// What other machines, and [`Options::edits`], would gain.
    pub what_if: Vec<WhatIf>,
    /// What to try, by the middle of its predicted gain.
    pub findings: Vec<Finding>,
    /// Why to be careful with the figures.
    pub caveats: Vec<Caveat>,
    /// How long it ran. It needs the starts and ends of waves, which a stats file alone lacks.
    pub elapsed: Option<Elapsed>,
    /// How the timing model was fitted to it. That needs whole waves with their code.
    pub model: Option<Model>,
    /// Its waves by the way that they took.
    pub paths: Paths,
    /// Its traced waves, but for those that [`paths`](Self::paths) leaves out. From totals, the executions of its first instruction.
    pub waves: u64,
    /// The lives of those waves, added up.
    pub wave_cycles: u64,
    /// The lives of the waves that the trace holds whole.
    pub cycles_per_wave: Option<Spread>,
    /// The whole waves with the shortest and the longest life.
    pub fastest_and_slowest_wave: Option<[WaveName; 2]>,
    /// The part of `wave_cycles` in which the wave's SIMD did no other work.
    pub exposed_cycles: Option<u64>,
    /// The part of those in which the wave did not issue either: what better overlap could save.
    pub exposed_wait_cycles: Option<u64>,
    /// What the waves waited for at their end.
    pub exit: Option<Exit>,
    /// What the waves did. The parts add up to `wave_cycles`.
    pub parts: Vec<Part>,
    /// The loops that repeated, in order of address.
    pub loops: Vec<Loop>,
    /// `wave_cycles`, split around the main loop.
    pub phases: Option<Phases>,
    /// The use of the pipes while a SIMD held a wave of the kernel.
    pub pipes: Option<Pipes>,
    /// Where the length of its matrix instructions comes from, if it ran any.
    pub matrix_timing: Option<MatrixTiming>,
    /// The waits for memory counters, costliest first.
    pub waits: Vec<Wait>,
    /// The barriers, costliest first.
    pub barriers: Vec<Barrier>,
    /// What it occupies.
    pub resources: Resources,
    /// How often it accessed scratch memory.
    pub scratch_accesses: u64,
    /// How many of its waves share a SIMD.
    pub occupancy: Occupancy,
    /// The regions that its markers or shader data name, costliest first.
    pub regions: Vec<Region>,
    /// The rows that it ran, in order.
    pub rows: Vec<RowFigures>,
    /// The waves of [`Options::waves`], by id.
    pub wave_details: Vec<WaveDetail>,
    /// The instruction of [`Options::instruction`], if the kernel has it.
    pub instruction: Option<InstructionDetail>,
    /// The loop of [`Options::loop_number`], likewise.
    pub loop_detail: Option<LoopDetail>,
}

impl KernelExplanation {
    /// The loop in whose own instructions the waves spent most time.
    pub fn main_loop(&self) -> Option<&Loop> {
        self.loops.iter().find(|each| each.is_main)
    }

    /// The loop with this [`Loop::number`].
    pub fn numbered_loop(&self, number: u32) -> Option<&Loop> {
        Some(&self.loops[self.loops.binary_search_by_key(&number, |each| each.number).ok()?])
    }

    /// Whether a place that lies directly in the loop `inner` lies in the loop `outer`.
    pub fn is_within(&self, inner: Option<u32>, outer: u32) -> bool {
        std::iter::successors(inner, |number| self.numbered_loop(*number)?.parent)
            .any(|number| number == outer)
    }

    /// The share of `wave_cycles` that `cycles` are.
    pub fn share(&self, cycles: u64) -> f64 {
        ratio(cycles, self.wave_cycles)
    }

    /// Whether there is a caveat of this kind.
    pub fn has(&self, kind: CaveatKind) -> bool {
        self.caveats.iter().any(|caveat| caveat.kind == kind)
    }
}

impl Dispatch {
    /// Analyses its kernels, in one more pass over the waves than the [`profile`](Self::profile).
    /// Leaving out waves that leave at once takes another.
    pub fn explain(&self, options: &Options) -> Explanation {
        self.explain_modelling(options, |_| true)
    }

    /// The same, with the model run only on the kernels at some places in the profile.
    pub(crate) fn explain_modelling(
        &self,
        options: &Options,
        is_modelled: impl Fn(usize) -> bool,
    ) -> Explanation {
        self.explain_program(&program::Program::new(self), options, is_modelled)
    }

    /// The same for a caller that has the program, which can take a pass to make.
    fn explain_program(
        &self,
        program: &program::Program<'_>,
        options: &Options,
        is_modelled: impl Fn(usize) -> bool,
    ) -> Explanation {
        let (mut sums, clocks) = pass::run(self, program, options, &[]);
        let most_early: Vec<_> =
            sums.iter().map(|it| paths::most_early_instructions(&it.routes)).collect();
        if !options.all_waves && most_early.iter().any(|most| *most > 0) {
            let (working, _) = pass::run(self, program, options, &most_early);
            sums.iter_mut().zip(working).for_each(|(all, working)| all.narrow_to(working));
        }
        let kernels = sums.into_iter().enumerate();
        let unmodelled = Options { modelling: Modelling::None, ..options.clone() };
        let explain = |(kernel, sums)| {
            let options = if is_modelled(kernel) { options } else { &unmodelled };
            assemble::kernel(self, program, kernel, sums, &clocks, options)
        };
        let mut kernels: Vec<_> = kernels.map(explain).collect();
        closeup::add_issue_cycles(self, program, &mut kernels);
        Explanation { kernels }
    }
}

/// `part / whole`, and 0 of nothing.
fn ratio(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

fn scaled(cycles: u64, factor: f64) -> u64 {
    (cycles as f64 * factor).round() as u64
}
