//! Differences between two captures that are not the kernel's doing.

use serde::Serialize;

use super::{Basis, Run};
use crate::explain::CaveatKind;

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

pub(super) fn of([a, b]: [&Run; 2], basis: Basis) -> Vec<Mismatch> {
    use MismatchKind as Kind;
    let shapes = |run: &Run| [run.kernel.resources.workgroup_size, run.kernel.resources.grid_size];
    let launches_differ =
        shapes(a).into_iter().zip(shapes(b)).any(|(a, b)| differing(a, b).is_some());
    let family = |run: &Run| run.gfxip.map(|gfxip| format!("gfx{gfxip}"));
    let gpus = differing(a.gpu.clone(), b.gpu.clone()).or_else(|| differing(family(a), family(b)));
    let all = [
        (Kind::Gpu, gpus.map(|(a, b)| format!("A ran on {a} and B on {b}, so their cycles are not alike."))),
        (Kind::Timing, timing(a, b)),
        (Kind::Name, (a.kernel.name != b.kernel.name).then(|| {
            "The kernels have different names. They are compared since each is the only one left.".into()
        })),
        (Kind::Launch, launches_differ.then(|| {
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

fn differing<T: PartialEq>(a: Option<T>, b: Option<T>) -> Option<(T, T)> {
    a.zip(b).filter(|(a, b)| a != b)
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
