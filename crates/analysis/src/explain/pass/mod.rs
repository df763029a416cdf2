//! The one pass over the waves that feeds every analysis.
//!
//! A wave is walked as it comes. What depends on its neighbours, hidden cycles and barriers, waits
//! until the engine's horizon has passed the wave's end; then the wave is dropped.

mod busy;
mod charge;
mod coverage;
mod engine;
mod held;
mod hidden;
mod in_flight;
mod log;
mod meetings;
mod routes;
mod single;
mod slots;
mod sums;
mod trips;
mod walk;

pub(super) use charge::{LinkKey, LinkSums};
pub(super) use in_flight::InFlightSums;
pub(super) use log::WaveLog;
pub(super) use meetings::BarrierSums;
pub(super) use routes::{RouteSums, Routes};
pub(super) use single::SingleWalker;
pub(super) use slots::SlotSums;
pub(super) use sums::{ColdSums, KernelSums};
pub(super) use trips::{NestSums, Nests};

use super::Options;
use super::program::Program;
use crate::KernelIndex;
use crate::{Clocks, Dispatch};
use engine::{EnginePass, Plan};

/// The sums of each kernel of the dispatch's profile, and the clocks of its engines. From totals,
/// they hold only what the starts and ends of waves tell, if those were kept. Whole waves with
/// no more instructions than `most_early` has for their kernel are left out.
pub(super) fn run(
    dispatch: &Dispatch,
    program: &Program<'_>,
    options: &Options,
    most_early: &[u64],
) -> (Vec<KernelSums>, Clocks) {
    let profile = dispatch.profile();
    if profile.kernels.is_empty() {
        return Default::default();
    }
    let (index, shared) = (KernelIndex::new(profile), slots::shared(program, &profile.kernels));
    let plan = Plan { dispatch, program, options, index, shared, most_early };
    let folded = dispatch.fold(|engine| EnginePass::new(&plan, engine), EnginePass::finish);
    let is_partial = folded.health.is_partial() && plan.has_waves();
    let (mut all, mut readings): (Vec<_>, Vec<_>) =
        (profile.kernels.iter().map(|_| KernelSums::default()).collect(), Vec::new());
    for (kernels, clock) in folded.value {
        all.iter_mut().zip(kernels).for_each(|(sums, other)| sums.merge(other));
        readings.push(clock);
    }
    all.iter_mut().for_each(|sums| sums.is_partial = is_partial);
    (all, Clocks::align(&readings))
}

#[inline]
pub(super) fn add_each<const N: usize>(sums: &mut [u64; N], others: &[u64; N]) {
    sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += other);
}
