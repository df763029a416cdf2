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

use std::collections::BTreeMap;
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
    let sides = [a, b].map(|runs| runs.iter().map(Sample::borrowed).collect());
    of_samples(sides, Options::default())
}

/// The same for some kernels of some dispatches, without keeping the explanation of each.
pub fn of_selected(a: &[Selected<'_>], b: &[Selected<'_>], options: Options) -> Comparison {
    let samples = |selected| Sample::all(selected).into_iter().flatten().collect();
    of_samples([samples(a), samples(b)], options)
}

fn of_samples(sides: [Vec<Sample<'_>>; 2], options: Options) -> Comparison {
    let [mut a, mut b] = sides.map(|samples| {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for sample in samples {
            by_name.entry(sample.run.kernel.name.clone()).or_default().push(sample);
        }
        by_name
    });
    let shared: Vec<_> = a.keys().filter(|name| b.contains_key(*name)).cloned().collect();
    let mut pairs: Vec<_> =
        shared.iter().filter_map(|name| a.remove(name).zip(b.remove(name))).collect();
    if a.len() == 1 && b.len() == 1 {
        pairs.extend(a.pop_first().zip(b.pop_first()).map(|(a, b)| (a.1, b.1)));
    }
    Comparison {
        kernels: crate::parallel::map(&pairs, |(a, b)| kernel([a, b], options)),
        only_in_a: a.into_keys().collect(),
        only_in_b: b.into_keys().collect(),
    }
}

fn kernel(samples: [&[Sample<'_>]; 2], Options { by_waves }: Options) -> KernelDiff {
    let of_elapsed = Verdict::of_elapsed(samples).filter(|_| !by_waves);
    let verdict = of_elapsed.unwrap_or_else(|| Verdict::of_waves(samples));
    let medians = samples.map(|samples| sample::median(samples, !by_waves).whole());
    let runs = [&*medians[0], &*medians[1]];
    let (sides, mixes) = (runs.map(|run| &run.kernel), runs.map(Mix::of));
    let loops = match_loops::pairs(sides);
    let instructions = align::instructions(sides, &loops);
    KernelDiff {
        a: Side::of(samples[0], runs[0]),
        b: Side::of(samples[1], runs[1]),
        mismatches: mismatch::of(runs, &mixes, verdict.basis, of_elapsed.is_none() && !by_waves),
        verdict,
        findings: findings::of(sides),
        parts: changes::parts(sides),
        mix: mix::changes(&mixes),
        loops: changes::loops(sides, &loops),
        lines: lines::of(sides, &instructions),
        instructions,
    }
}
