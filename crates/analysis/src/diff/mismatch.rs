//! Differences between two captures that are not the kernel's doing.

use serde::Serialize;

use super::mix::Mix;
use super::{Basis, Run};
use crate::explain::CaveatKind;

/// Clocks differ if one is this many times the other.
const CLOCK_FACTOR: f64 = 1.02;

/// The kinds of [`Mismatch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MismatchKind {
    /// They ran on different GPUs.
    Gpu,
    /// They were decoded under different timing conventions, or may have been.
    Timing,
    /// The kernels have different names.
    Name,
    /// The workgroups or grids differ, so a wave may do another amount of work.
    Launch,
    /// Different numbers of waves share a SIMD.
    Occupancy,
    /// A side has only totals, or lacks part of what ran.
    Incomplete,
    /// A side has no elapsed time that can be trusted, so the verdict is on waves.
    Fallback,
    /// The shader clocks differ, so cycles and time tell different stories.
    Clock,
    /// The launches did different amounts of work.
    Work,
}

/// A reason why two captures may not be comparable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// Its kind.
    pub kind: MismatchKind,
    /// Whole sentences.
    pub message: String,
}

/// `fell_back` is whether a verdict on the elapsed time was wanted, and could not be had.
pub(super) fn of(
    [a, b]: [&Run; 2],
    mixes: &[Mix; 2],
    basis: Basis,
    fell_back: bool,
) -> Vec<Mismatch> {
    use MismatchKind as Kind;
    let shapes = |run: &Run| [run.kernel.resources.workgroup_size, run.kernel.resources.grid_size];
    let launches_differ =
        shapes(a).into_iter().zip(shapes(b)).any(|(a, b)| a.zip(b).is_some_and(|(a, b)| a != b));
    let gpus = mixes[0].gpus_against(&mixes[1]);
    let all = [
        (Kind::Fallback, fell_back.then(|| fallback([a, b]))),
        (Kind::Work, mixes[0].work_against(&mixes[1]).map(|(factor, what)| {
            format!("The two did different amounts of work: B has about {factor:.2} times the {what} of A.")
        })),
        (Kind::Clock, clocks([a, b])),
        (Kind::Gpu, gpus.map(|(a, b)| format!("A ran on {a} and B on {b}, so their cycles are not alike."))),
        (Kind::Timing, timing(a, b)),
        (Kind::Name, (a.kernel.name != b.kernel.name).then(|| {
            "The kernels have different names. They are compared since each is the only one left.".into()
        })),
        (Kind::Launch, (launches_differ && basis != Basis::Elapsed).then(|| {
            "The workgroups or grids differ, so a wave may do another amount of work.".into()
        })),
        (Kind::Occupancy, (basis == Basis::SimdCycles).then(|| {
            "Different numbers of waves share a SIMD, so the verdict is on a SIMD's time for each \
             wave, and not on the life of a wave."
                .into()
        })),
        (Kind::Incomplete, incomplete("A", a)),
        (Kind::Incomplete, incomplete("B", b)),
    ];
    all.into_iter()
        .filter_map(|(kind, message)| Some(Mismatch { kind, message: message? }))
        .collect()
}

fn fallback(runs: [&Run; 2]) -> String {
    let lacking =
        ["A", "B"].into_iter().zip(runs).filter(|(_, run)| run.elapsed_cycles().is_none());
    let reasons = lacking.map(|(side, run)| {
        format!("{side} has no elapsed time, since {}. ", run.lack_of_elapsed())
    });
    reasons.collect::<String>()
        + "So the verdict is on waves, and cannot see a change in their number, in the work of \
           each, or in how well they fill the GPU."
}

fn clocks(runs: [&Run; 2]) -> Option<String> {
    let [a, b] = runs.map(|run| Some(run.kernel.elapsed.as_ref()?.clock_hz? / 1e6));
    let (a, b) = a.zip(b).filter(|(a, b)| a.max(*b) >= CLOCK_FACTOR * a.min(*b))?;
    Some(format!(
        "A ran at {a:.0} MHz and B at {b:.0} MHz. The verdict is on cycles, of which memory takes \
         more at the faster clock."
    ))
}

fn timing(a: &Run, b: &Run) -> Option<String> {
    const EFFECT: &str = "That moves cycles and hits at barriers and at s_endpgm";
    match (a.timing, b.timing) {
        (Some(a), Some(b)) => (a != b).then(|| {
            format!("A was decoded under the timing conventions of {a}, and B under those of {b}. {EFFECT}: choose with --timing, or compare .att files.")
        }),
        (None, None) => None,
        _ => Some(format!("One side does not show under which timing conventions it was decoded, so they may differ. {EFFECT}.")),
    }
}

fn incomplete(side: &str, run: &Run) -> Option<String> {
    if run.kernel.has(CaveatKind::TotalsOnly) {
        return Some(format!(
            "{side} has only totals: no spread between waves, and fewer findings."
        ));
    }
    run.kernel
        .has(CaveatKind::LostData)
        .then(|| format!("PARTIAL RESULT: {side} lacks part of what ran."))
}
