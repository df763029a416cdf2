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
//! A is the build before and B the one after. Cycles are for each wave.

mod align;
mod changes;
mod lines;
mod match_loops;
mod mismatch;
mod run;
mod verdict;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

pub use align::{InstructionChange, Likeness};
pub use changes::{FindingChange, LoopChange, PartChange};
pub use lines::LineChange;
pub use mismatch::{Mismatch, MismatchKind};
pub use run::Run;
pub use verdict::{Basis, Side, Verdict};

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
    let [mut a, mut b] = [a, b].map(|runs| {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        runs.iter().for_each(|run| by_name.entry(run.kernel.name.clone()).or_default().push(run));
        by_name
    });
    let shared: Vec<_> = a.keys().filter(|name| b.contains_key(*name)).cloned().collect();
    let mut pairs: Vec<_> =
        shared.iter().filter_map(|name| a.remove(name).zip(b.remove(name))).collect();
    if a.len() == 1 && b.len() == 1 {
        pairs.extend(a.pop_first().zip(b.pop_first()).map(|(a, b)| (a.1, b.1)));
    }
    Comparison {
        kernels: pairs.into_iter().map(|(a, b)| kernel(a, b)).collect(),
        only_in_a: a.into_keys().collect(),
        only_in_b: b.into_keys().collect(),
    }
}

fn kernel(a: Vec<&Run>, b: Vec<&Run>) -> KernelDiff {
    let runs = [&a, &b].map(|runs| verdict::median(runs));
    let sides = runs.map(|run| &run.kernel);
    let loops = match_loops::pairs(sides);
    let instructions = align::instructions(sides, &loops);
    let verdict = Verdict::of([&a, &b]);
    KernelDiff {
        a: Side::of(&a),
        b: Side::of(&b),
        mismatches: mismatch::of(runs, verdict.basis),
        verdict,
        findings: changes::findings(sides),
        parts: changes::parts(sides),
        loops: changes::loops(sides, &loops),
        lines: lines::of(sides, &instructions),
        instructions,
    }
}
