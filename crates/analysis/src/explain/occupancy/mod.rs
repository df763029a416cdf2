//! How many waves share a SIMD, how many could, and what limits that.

mod achieved;
mod possible;

use serde::Serialize;

pub use achieved::Achieved;
pub(super) use achieved::{EngineOccupancy, Residents};
pub use possible::{Limit, Possible, Resource};

use crate::{Dispatch, KernelProfile, Resources};

/// A kernel's waves for each SIMD.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Occupancy {
    /// What the trace shows, on all compute units of the traced engines.
    pub achieved: Option<Achieved>,
    /// What the kernel's resources allow. `None` if the GPU is unknown, or the trace disproves it.
    pub possible: Option<Possible>,
    /// What holds it where it is. Empty if the capture does not tell.
    pub limited_by: Vec<Resource>,
}

pub(super) fn of(
    dispatch: &Dispatch,
    kernel: &KernelProfile,
    resources: &Resources,
    engines: &[EngineOccupancy],
    elapsed_cycles: Option<u64>,
) -> Occupancy {
    let launches = dispatch.profile().engines.iter().map(|engine| engine.counts.launches).max();
    let achieved =
        elapsed_cycles.and_then(|cycles| Achieved::of(engines, cycles, launches.unwrap_or(0)));
    let mut resources = *resources;
    let code =
        kernel.symbol.as_ref().and_then(|symbol| dispatch.code_object(symbol.pc.code_object));
    // Every other source rounds the count up, by more than the steps of its limit.
    resources.sgprs = resources.sgprs.filter(|_| code.is_some());
    let knows_dynamic_lds = kernel.launch.is_some() || resources.grid_size.is_some();
    let family =
        dispatch.engines().iter().find_map(|engine| engine.header).map(|header| header.family);
    let target = possible::Target::of(dispatch.gpu(), dispatch.gfxip(), family);
    let peak = achieved.map(|achieved| f64::from(achieved.peak_waves_per_simd));
    let possible = target
        .map(|target| target.possible(&resources, knows_dynamic_lds))
        .filter(|possible| peak.is_none_or(|peak| peak <= possible.waves_per_simd.ceil()));

    let limited_by = match (&possible, achieved) {
        (Some(possible), Some(achieved))
            if achieved.peak_waves_per_simd < possible.waves_per_simd as u32 =>
        {
            // Had a resource been short, some wave would have had to wait for another to end.
            let is_grid = achieved.is_single_round && !dispatch.profile().health.is_partial();
            let is_certain = !possible.is_upper_bound || achieved.engines_without_waves > 0;
            Vec::from_iter((is_grid && is_certain).then_some(Resource::Grid))
        }
        (Some(possible), Some(_)) => possible.tightest().map(|limit| limit.resource).collect(),
        (Some(possible), None) if !possible.is_upper_bound => {
            possible.tightest().map(|limit| limit.resource).collect()
        }
        _ => Vec::new(),
    };
    Occupancy { achieved, possible, limited_by }
}
