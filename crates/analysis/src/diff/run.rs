//! One kernel of one dispatch, with what it takes to compare it.

use std::path::PathBuf;

use wavelens_decode::Timing;
use wavelens_machine::Target;

use crate::explain::{Doubt, KernelExplanation, Modelling, Options};
use crate::{Capture, Dispatch};

/// One kernel of one dispatch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The dispatch's id.
    pub dispatch: Option<u64>,
    /// The dispatch's [`location`](Dispatch::location).
    pub location: PathBuf,
    /// The GPU's name, if the capture states it.
    pub gpu: Option<String>,
    /// The major version of its instruction set.
    pub gfxip: Option<u32>,
    /// The conventions under which it was decoded, if they are known or show.
    pub timing: Option<Timing>,
    /// Its analyses.
    pub kernel: KernelExplanation,
    pub(crate) target: &'static Target,
}

impl Run {
    /// Every kernel of every dispatch.
    pub fn all(capture: &Capture) -> Vec<Run> {
        capture.map(Run::of).into_iter().flatten().collect()
    }

    /// The kernels of a dispatch, in the order of its profile.
    pub fn of(dispatch: &Dispatch) -> Vec<Run> {
        Run::modelled(dispatch, &Vec::from_iter(0..dispatch.profile().kernels.len()))
    }

    /// The same, with the model run only on the kernels at `places`.
    pub(crate) fn modelled(dispatch: &Dispatch, places: &[usize]) -> Vec<Run> {
        let run = |kernel| Run {
            dispatch: dispatch.number(),
            location: dispatch.location(),
            gpu: dispatch.gpu().map(str::to_owned),
            gfxip: dispatch.gfxip(),
            timing: dispatch.known_timing().or_else(|| shown_timing(&kernel, dispatch)),
            kernel,
            target: dispatch.target().target,
        };
        let options =
            Options::modelled(if places.is_empty() { Modelling::None } else { Modelling::All });
        let explained = dispatch.explain_modelling(&options, |place| places.contains(&place));
        explained.kernels.into_iter().map(run).collect()
    }

    /// The cycles of the launch, if they are known and can be trusted.
    pub(crate) fn elapsed_cycles(&self) -> Option<u64> {
        self.kernel.elapsed.as_ref()?.trusted_cycles()
    }

    pub(crate) fn waves_per_engine(&self) -> Option<f64> {
        let achieved = self.elapsed_cycles().and(self.kernel.occupancy.achieved)?;
        Some(achieved.waves as f64 / achieved.engines as f64)
    }

    /// Why it has no elapsed cycles, as a clause.
    pub(crate) fn lack_of_elapsed(&self) -> &'static str {
        let doubt = self.kernel.elapsed.as_ref().and_then(|elapsed| elapsed.doubt);
        doubt.map_or("it has neither .att files nor occupancy.json", Doubt::reason)
    }

    /// Waves that the trace cut off would make a kernel look fast, so they count only if all were.
    pub(crate) fn cycles_per_wave(&self) -> f64 {
        let of_all = || self.kernel.wave_cycles as f64 / self.kernel.waves.max(1) as f64;
        self.kernel.cycles_per_wave.map_or_else(of_all, |whole| whole.mean)
    }
}

/// Saved files do not name their conventions. But on gfx9, those of 0.2 count a barrier twice.
fn shown_timing(kernel: &KernelExplanation, dispatch: &Dispatch) -> Option<Timing> {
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
    let is_gfx9 = dispatch.gfxip().is_some() && *dispatch.target().target.traces_all_simds;
    shown.filter(|timing| is_gfx9 || *timing == Timing::V0_2)
}
