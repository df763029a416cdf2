//! Traced waves on the timing model: a sample of their paths, and memory fitted to their times.

mod fit;
mod floors;
mod sample;
mod shorten;

use wavelens_machine::Code;
use wavelens_machine::model::{Run, Workload};

pub(crate) use fit::{Observed, bytes, fit};
pub(crate) use floors::{least_floors, other_targets};
pub(crate) use sample::{Residency, Sample};

/// Some workgroups of a trace, ready to run.
#[derive(Clone, Debug)]
pub(crate) struct Replay<'a> {
    pub workload: Workload<'a>,
    /// A loop whose visits were shortened, and how many iterations each kept one stands for.
    pub shortened: Option<(usize, f64)>,
}

impl<'a> Replay<'a> {
    pub(crate) fn code(&self) -> &'a Code {
        self.workload.code()
    }

    /// The waves' time in a run, with the iterations that were left out.
    pub(crate) fn wave_cycles(&self, run: &Run<'_>) -> f64 {
        let left_out = self.shortened.and_then(|(number, weight)| {
            let time = run.loops().remove(&number)?;
            Some((weight - 1.0) * time.iterations as f64 * time.mean_iteration_cycles())
        });
        run.wave_cycles() as f64 + left_out.unwrap_or(0.0)
    }

    /// The elapsed time of a run, likewise.
    pub(crate) fn elapsed_cycles(&self, run: &Run<'_>) -> f64 {
        run.elapsed_cycles() as f64 * self.wave_cycles(run) / run.wave_cycles().max(1) as f64
    }
}
