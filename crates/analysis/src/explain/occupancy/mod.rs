//! How many waves share a SIMD, how many could, and what limits that.

mod achieved;

use serde::Serialize;
use wavelens_machine::{Assumption, Demand, Possible, Resource, Target};

pub use achieved::{Achieved, LongestWave};
pub(super) use achieved::{EngineOccupancy, Residents};

use super::code::Code;
use crate::{Dispatch, KernelProfile, Resources};

/// A kernel's waves for each SIMD.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Occupancy {
    /// What the trace shows, on all compute units of the traced engines.
    pub achieved: Option<Achieved>,
    /// What the kernel's resources allow. `None` if the trace disproves it.
    pub possible: Option<Possible>,
    /// What holds it where it is. Empty if the capture does not tell.
    pub limited_by: Vec<Resource>,
    /// The VGPRs that the listing names, where the capture does not state how many are reserved.
    pub least_vgprs: Option<u32>,
}

pub(super) fn of(
    dispatch: &Dispatch,
    code: &Code<'_>,
    kernel: &KernelProfile,
    resources: &Resources,
    engines: &[EngineOccupancy],
    elapsed_cycles: Option<u64>,
) -> Occupancy {
    let launches = dispatch.profile().engines.iter().map(|engine| engine.counts.launches).max();
    let achieved = elapsed_cycles.and_then(|cycles| {
        Achieved::of(engines, cycles, launches.unwrap_or(0), room(code, resources))
    });
    let object =
        kernel.symbol.as_ref().and_then(|symbol| dispatch.code_object(symbol.pc.code_object));
    let named = resources.vgprs.is_none().then(|| named_vgprs(code, kernel)).flatten();
    let demand = Demand {
        vgprs: resources.vgprs.or(named.map(|[vgprs, _]| vgprs)),
        agprs: resources.agprs.or(named.map(|[_, agprs]| agprs)),
        // Every other source rounds the count up, by more than the steps of its limit.
        sgprs: resources.sgprs.filter(|_| object.is_some()),
        ..resources.demand()
    };
    let peak = achieved.map_or(1, |achieved| achieved.peak_waves_per_simd);
    let possible = Some(code.target.occupancy(&demand))
        .filter(|possible| f64::from(peak) <= possible.waves_per_simd.ceil());

    let limited_by = match (&possible, achieved) {
        (Some(possible), Some(achieved))
            if achieved.peak_waves_per_simd < possible.waves_per_simd as u32 =>
        {
            // Had a resource been short, some wave would have had to wait for another to end.
            let is_grid = achieved.is_single_round && !dispatch.profile().health.is_partial();
            let is_certain = !possible.is_upper_bound
                || achieved.available_compute_units > achieved.compute_units;
            Vec::from_iter((is_grid && is_certain).then_some(Resource::Grid))
        }
        (Some(possible), Some(_)) => possible.tightest().map(|limit| limit.resource).collect(),
        (Some(possible), None) if !possible.is_upper_bound => {
            possible.tightest().map(|limit| limit.resource).collect()
        }
        _ => Vec::new(),
    };
    Occupancy { achieved, possible, limited_by, least_vgprs: named.map(|[vgprs, _]| vgprs) }
}

/// Of several GPUs that fit, the one with the smallest engines counts.
fn room(code: &Code<'_>, resources: &Resources) -> achieved::Room {
    const LARGEST_WORKGROUP: u32 = 1024;
    let units = |target: &Target| {
        let [fewest, _] = target.chip?.compute_units_per_engine();
        Some(u64::from(fewest * target.simds_per_compute_unit() / 4))
    };
    let units_per_engine = match &code.choice.assumption {
        None => units(code.target),
        Some(Assumption::SeveralFit(all)) => all.iter().filter_map(|target| units(target)).min(),
        Some(_) => None,
    };
    let items = resources.workgroup_size.map(|size| size.into_iter().fold(1, u32::saturating_mul));
    let lanes = resources.wave_size.filter(|lanes| *lanes > 0).unwrap_or(*code.target.wave_size);
    achieved::Room {
        units_per_engine,
        group_waves: items.unwrap_or(LARGEST_WORKGROUP).div_ceil(lanes),
    }
}

/// The VGPRs and the accumulation registers of the kernel's code, and of what it called.
fn named_vgprs(code: &Code<'_>, kernel: &KernelProfile) -> Option<[u32; 2]> {
    let own = kernel.symbol.iter().flat_map(|symbol| symbol.rows.clone());
    let rows = own.chain(kernel.rows.iter().map(|(row, _)| row.index()));
    Some(code.machine.least_vgprs(rows)).filter(|[vgprs, _]| *vgprs > 0)
}
