//! The few figures by which builds are told apart.

use serde::Serialize;

use super::Run;
use super::sample::{self, Sample};
use crate::clock::microseconds;
use crate::explain::BoundKind;

/// The headline figures of a build. All but the elapsed time are those of its median dispatch.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The median span of its dispatches, of those whose span can be trusted.
    pub elapsed_cycles: Option<u64>,
    /// The same as a time, where the clock is known.
    pub elapsed_microseconds: Option<f64>,
    /// The rate of the shader clock.
    pub clock_hz: Option<f64>,
    /// What bounds it.
    pub bound: Option<BoundKind>,
    /// The mean iteration of the main loop.
    pub cycles_per_iteration: Option<f64>,
    /// The use of the matrix unit in the main loop, if that has matrix instructions.
    pub matrix_efficiency: Option<f64>,
    /// What it asks of vector memory, as in [`Work`](crate::explain::Work).
    pub memory_bytes_per_second: Option<f64>,
    /// Vector registers, accumulation registers included.
    pub vgprs: Option<u32>,
    /// LDS for each workgroup.
    pub lds_bytes: Option<u32>,
    /// The most waves that shared a SIMD.
    pub waves_per_simd: Option<u32>,
    /// The waves that the launch gave the mean traced engine.
    pub waves_per_engine: Option<f64>,
}

impl Figures {
    pub(crate) fn of(samples: &[Sample<'_>], run @ Run { kernel, .. }: &Run) -> Figures {
        let elapsed_cycles = sample::elapsed_cycles(samples);
        let clock_hz = kernel.elapsed.as_ref().and_then(|elapsed| elapsed.clock_hz);
        let main = kernel.main_loop();
        Figures {
            elapsed_cycles,
            elapsed_microseconds: elapsed_cycles.zip(clock_hz).map(microseconds),
            clock_hz,
            bound: kernel.bound.as_ref().map(|bound| bound.kind),
            cycles_per_iteration: main.map(|main| main.mean_iteration_cycles),
            matrix_efficiency: main
                .filter(|main| main.matrix_instructions > 0)
                .and_then(|main| Some(main.pipes?.matrix)),
            memory_bytes_per_second: kernel.work.as_ref().and_then(|it| it.memory_bytes_per_second),
            vgprs: kernel.resources.vgprs,
            lds_bytes: kernel.resources.lds_bytes,
            waves_per_simd: kernel.occupancy.achieved.map(|all| all.peak_waves_per_simd),
            waves_per_engine: run.waves_per_engine(),
        }
    }
}
