//! One kernel of one dispatch, with what it takes to compare it.

use wavelens_decode::Timing;

use crate::explain::{KernelExplanation, Options};
use crate::{Capture, Dispatch};

/// One kernel of one dispatch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The dispatch's id.
    pub dispatch: Option<u64>,
    /// The GPU's name, if the capture states it.
    pub gpu: Option<String>,
    /// The major version of its instruction set.
    pub gfxip: Option<u32>,
    /// The conventions under which it was decoded, if they are known or show.
    pub timing: Option<Timing>,
    /// Its analyses.
    pub kernel: KernelExplanation,
}

impl Run {
    /// Every kernel of every dispatch.
    pub fn all(capture: &Capture) -> Vec<Run> {
        capture.map(Run::of).into_iter().flatten().collect()
    }

    /// The kernels of a dispatch, in the order of its profile.
    pub fn of(dispatch: &Dispatch) -> Vec<Run> {
        let run = |kernel| Run {
            dispatch: dispatch.number(),
            gpu: dispatch.gpu().map(str::to_owned),
            gfxip: dispatch.gfxip(),
            timing: dispatch.known_timing().or_else(|| shown_timing(&kernel, dispatch.gfxip())),
            kernel,
        };
        dispatch.explain(&Options::default()).kernels.into_iter().map(run).collect()
    }
}

/// Saved files do not name their conventions. But on gfx9, those of 0.2 count a barrier twice.
fn shown_timing(kernel: &KernelExplanation, gfxip: Option<u32>) -> Option<Timing> {
    let shown = kernel.rows.array_windows().find_map(|[before, barrier]| {
        let follows = before.site.row.index() + 1 == barrier.site.row.index()
            && before.site.in_loop == barrier.site.in_loop
            && !before.site.instruction.contains("branch");
        match &*barrier.site.instruction {
            "s_barrier" if follows && barrier.hits == before.hits => Some(Timing::V0_1),
            "s_barrier" if follows && barrier.hits == before.hits.saturating_mul(2) => {
                Some(Timing::V0_2)
            }
            _ => None,
        }
    });
    shown.filter(|timing| gfxip == Some(9) || *timing == Timing::V0_2)
}
