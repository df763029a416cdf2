//! What changed between two builds of a kernel.
//!
//! ```no_run
//! use wavelens_analysis::diff::{self, Run};
//! use wavelens_analysis::{Capture, OpenOptions};
//!
//! let runs = |path| Capture::open(&[path], &OpenOptions::default()).map(|all| Run::all(&all));
//! for kernel in diff::compare(&runs("old")?, &runs("new")?).kernels {
//!     println!("{}: {:+.1}%", kernel.b.name, 100.0 * kernel.verdict.change_share);
//! }
//! # Ok::<(), wavelens_analysis::Error>(())
//! ```
//!
//! A is the build before and B the one after. The verdict is on the elapsed time; the cycles of
//! the details are for each wave.

mod align;
mod changes;
mod figures;
mod findings;
mod lines;
mod match_loops;
mod mismatch;
pub(crate) mod mix;
mod noise;
mod run;
pub(crate) mod sample;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

pub use align::{InstructionChange, Likeness};
pub use changes::{LoopChange, PartChange};
pub use figures::Figures;
pub use findings::{Fate, FindingChange};
pub use lines::LineChange;
pub use mismatch::{Mismatch, MismatchKind};
pub use mix::MixChange;
pub use run::Run;
pub use sample::{Selected, all_kernels};
pub use verdict::{Basis, Side, Verdict};

use mix::Mix;
use sample::Sample;

/// How to compare.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether to judge by the life of a wave even where the elapsed time is known.
    pub by_waves: bool,
}

/// Two captures, kernel by kernel.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The kernels that both have, by name. If one is left on each side, those count as the same.
    pub kernels: Vec<KernelDiff>,
    /// The names that only A has.
    pub only_in_a: Vec<Arc<str>>,
    /// The names that only B has.
    pub only_in_b: Vec<Arc<str>>,
}

/// Two builds of one kernel. The verdict is over all dispatches of each side; the details compare
/// the median ones.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KernelDiff {
    /// The build before.
    pub a: Side,
    /// The build after.
    pub b: Side,
    /// Whether it got faster or slower.
    pub verdict: Verdict,
    /// Why the two may not be comparable.
    pub mismatches: Vec<Mismatch>,
    /// How many waves of B do the work of one of A. It is 1 unless the verdict is on the elapsed
    /// time, and the same work is spread over clearly more or fewer waves.
    pub b_waves_per_a_wave: f64,
    /// The findings of either side.
    pub findings: Vec<FindingChange>,
    /// What the waves did.
    pub parts: Vec<PartChange>,
    /// The instructions that ran, by kind.
    pub mix: Vec<MixChange>,
    /// The loops of either side.
    pub loops: Vec<LoopChange>,
    /// The source lines, by size of change. Empty unless both sides have useful lines.
    pub lines: Vec<LineChange>,
    /// The alignment: every instruction that ran on either side, once, in B's order.
    pub instructions: Vec<InstructionChange>,
}

impl KernelDiff {
    /// The same with B's cycles for the work of one wave of A, so that the sides compare when the
    /// tile changes.
    pub fn for_equal_work(&self) -> KernelDiff {
        let mut scaled = KernelDiff { b_waves_per_a_wave: 1.0, ..self.clone() };
        let changes = (scaled.findings.iter_mut().map(|each| &mut each.change))
            .chain(scaled.parts.iter_mut().map(|each| &mut each.change))
            .chain(scaled.loops.iter_mut().map(|each| &mut each.change))
            .chain(scaled.lines.iter_mut().map(|each| &mut each.change))
            .chain(scaled.instructions.iter_mut().map(|each| &mut each.change));
        changes.for_each(|change| change.b_cycles *= self.b_waves_per_a_wave);
        scaled
    }

    /// How many times the work of an iteration of A's main loop one of B's does, if that clearly
    /// differs, as after unrolling or with another tile.
    #[doc(hidden)]
    pub fn iteration_work_factor(&self) -> Option<f64> {
        let iterations = |side: usize| {
            self.loops.iter().find_map(|LoopChange { a, b, change }| {
                let main = [a, b][side].as_ref().filter(|each| each.is_main)?;
                Some([change.a_cycles, change.b_cycles][side] / main.mean_iteration_cycles)
            })
        };
        let factor = iterations(0)? / (iterations(1)? * self.b_waves_per_a_wave);
        let is_same_work = self.verdict.basis == Basis::Elapsed
            && !self.mismatches.iter().any(|each| each.kind == MismatchKind::Work);
        (is_same_work && factor.is_normal() && mix::is_clear(factor)).then_some(factor)
    }
}

/// The cycles of something for each wave, on both sides. Where a side lacks it, they are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Before.
    pub a_cycles: f64,
    /// After.
    pub b_cycles: f64,
}

impl Change {
    /// After, less before.
    pub fn cycles(&self) -> f64 {
        self.b_cycles - self.a_cycles
    }

    fn of(sides: Sides<'_>, cycles: [Option<u64>; 2]) -> Change {
        let [a_cycles, b_cycles] =
            [0, 1].map(|side| cycles[side].unwrap_or(0) as f64 / sides[side].waves.max(1) as f64);
        Change { a_cycles, b_cycles }
    }
}

type Sides<'a> = [&'a crate::explain::KernelExplanation; 2];

/// Compares the kernels of two captures.
pub fn compare(a: &[Run], b: &[Run]) -> Comparison {
    let names = Names::pair([a, b].map(|runs| runs.iter().map(|run| &run.kernel.name).collect()));
    let sides = [a, b].map(|runs| {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for run in runs {
            by_name.entry(run.kernel.name.clone()).or_default().push(Sample::borrowed(run));
        }
        by_name
    });
    of_samples(names, &sides, Options::default())
}

/// The same for some kernels of some dispatches. Only the median run of a kernel that both sides
/// have is modelled and kept whole.
pub fn of_selected(a: &[Selected<'_>], b: &[Selected<'_>], options: Options) -> Comparison {
    let names = Names::pair([a, b].map(|selected| {
        selected.iter().flat_map(|(_, kernels)| kernels).map(|kernel| &kernel.name).collect()
    }));
    let sides = [(a, &names.unpaired[0]), (b, &names.unpaired[1])];
    let sides = crate::parallel::map(&sides, |(selected, unpaired)| {
        let mut by_name = sample::grouped(selected, |_, kernel| {
            unpaired.binary_search(&kernel.name).is_err().then(|| kernel.name.clone())
        });
        sample::complete_medians(by_name.values_mut(), !options.by_waves);
        by_name
    });
    of_samples(names, &sides, options)
}

/// Which kernel of A goes with which of B. The unpaired are in order of name.
struct Names {
    pairs: Vec<[Arc<str>; 2]>,
    unpaired: [Vec<Arc<str>>; 2],
}

impl Names {
    fn pair([a, b]: [BTreeSet<&Arc<str>>; 2]) -> Names {
        let mut pairs: Vec<_> =
            a.intersection(&b).map(|name| [Arc::clone(name), Arc::clone(name)]).collect();
        let mut unpaired: [Vec<_>; 2] =
            [&a - &b, &b - &a].map(|names| names.into_iter().cloned().collect());
        if unpaired.iter().all(|names| names.len() == 1) {
            pairs.push(unpaired.each_mut().map(|names| names.remove(0)));
        }
        Names { pairs, unpaired }
    }
}

fn of_samples(
    Names { pairs, unpaired: [only_in_a, only_in_b] }: Names,
    sides: &[BTreeMap<Arc<str>, Vec<Sample<'_>>>],
    options: Options,
) -> Comparison {
    let of_pair = |[a, b]: &[Arc<str>; 2]| kernel([&sides[0][a], &sides[1][b]], options);
    Comparison { kernels: crate::parallel::map(&pairs, of_pair), only_in_a, only_in_b }
}

fn kernel(samples: [&[Sample<'_>]; 2], Options { by_waves }: Options) -> KernelDiff {
    let of_elapsed = Verdict::of_elapsed(samples).filter(|_| !by_waves);
    let verdict = of_elapsed.unwrap_or_else(|| Verdict::of_waves(samples));
    let runs = samples.map(|samples| sample::median(samples, !by_waves));
    let (sides, mixes) = (runs.map(|run| &run.kernel), runs.map(Mix::of));
    let loops = match_loops::pairs(sides);
    let instructions = align::instructions(sides, &loops);
    let is_elapsed = verdict.basis == Basis::Elapsed;
    let b_waves_per_a_wave =
        mixes[0].waves_for_the_same_work(&mixes[1]).filter(|_| is_elapsed).unwrap_or(1.0);
    KernelDiff {
        a: Side::of(samples[0], runs[0]),
        b: Side::of(samples[1], runs[1]),
        mismatches: mismatch::of(runs, &mixes, verdict.basis, of_elapsed.is_none() && !by_waves),
        verdict,
        b_waves_per_a_wave,
        findings: findings::of(sides, b_waves_per_a_wave),
        parts: changes::parts(sides),
        mix: mix::changes(&mixes),
        loops: changes::loops(sides, &loops),
        lines: lines::of(sides, &instructions),
        instructions,
    }
}
