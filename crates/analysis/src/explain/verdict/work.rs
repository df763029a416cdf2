//! The bytes and the operations of a kernel, and their rates.

use serde::Serialize;
use wavelens_machine::Unit as Pipe;

use super::Unit;
use crate::explain::fitted::Fitted;
use crate::explain::pass::InFlightSums;
use crate::explain::{Activity, KernelExplanation};

const HELD_BACK_SHARE: f64 = 0.4;

/// The work of one wave in an iteration of the main loop, or else in its life.
///
/// Bytes and operations are as if all lanes were active, so they are upper bounds. Rates are for
/// the whole GPU, as if all its compute units that have work were like the traced ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Work {
    /// The number of that loop.
    #[serde(rename = "loop")]
    pub loop_number: Option<u32>,
    /// Loaded from vector memory and stored there, from whichever cache.
    pub memory_bytes: f64,
    /// Read from LDS and written there by LDS instructions.
    pub lds_bytes: f64,
    /// The multiplications and additions of matrix instructions.
    pub matrix_operations: f64,
    /// The floating-point operations of the VALU.
    pub valu_operations: f64,
    /// The rate of `memory_bytes`.
    pub memory_bytes_per_second: Option<f64>,
    /// That over the peak of the GPU's memory. Caches can take it above 1.
    pub memory_peak_share: Option<f64>,
    /// The rate of all operations.
    pub operations_per_second: Option<f64>,
    /// The share of its peak at which the matrix unit works.
    pub matrix_peak_share: f64,
    /// The same for the VALU.
    pub valu_peak_share: f64,
    /// The same for the LDS.
    pub lds_peak_share: f64,
    /// Whether the rates rest on the GPU's peak clock, since the trace has no readings of its own.
    pub assumes_peak_clock: bool,
    /// The mean bytes that a compute unit has asked for and not yet waited for.
    pub bytes_in_flight: Option<f64>,
    /// The cycles in which the wave has no load in flight; `None` where that is mostly because
    /// its loads stall before they issue.
    pub cycles_with_none_in_flight: Option<f64>,
}

impl Work {
    pub(super) fn of(
        kernel: &KernelExplanation,
        unit: &Unit<'_>,
        fitted: &Fitted<'_>,
        in_flight: &InFlightSums,
    ) -> Work {
        let (code, lanes) = (fitted.workload().code(), fitted.workload().lanes());
        let target = code.target();
        let sum = |pipe, amount: fn(&wavelens_machine::Descriptor, u32) -> u64| {
            let rows = unit.body.rows().filter(|(row, _)| code[*row].unit == pipe);
            rows.fold(0.0, |sum, (row, count)| sum + count * amount(&code[row], lanes) as f64)
        };
        let [memory_bytes, lds_bytes] =
            [Pipe::VectorMemory, Pipe::Lds].map(|pipe| sum(pipe, |one, lanes| one.bytes(lanes)));
        let [matrix_operations, valu_operations] =
            [Pipe::Matrix, Pipe::Valu].map(|pipe| sum(pipe, |one, lanes| one.operations(lanes)));

        let on_unit = unit.sharing[1] * f64::from(target.simds_per_compute_unit())
            / f64::from(*target.timing.simds);
        let in_use = kernel.occupancy.achieved.map_or(1.0, |it| it.busy_share());
        let traced_clock = kernel.elapsed.as_ref().and_then(|elapsed| elapsed.clock_hz);
        let waves_per_second = target.chip.map(|chip| {
            on_unit
                * in_use
                * f64::from(*chip.compute_units)
                * traced_clock.unwrap_or(*chip.peak_clock_hz)
                / unit.cycles
        });
        let memory_bytes_per_second = waves_per_second.map(|rate| rate * memory_bytes);
        let floors = unit.floors;
        let means =
            in_flight.means(unit.body.rows().map(|(row, _)| row)).filter(|_| memory_bytes > 0.0);
        let stalls = kernel.parts.iter().find(|part| part.activity == Activity::MemoryStall);
        let is_held_back = stalls.is_some_and(|part| kernel.share(part.cycles) > HELD_BACK_SHARE);
        Work {
            loop_number: unit.main_loop.map(|(_, main)| main.number),
            memory_bytes,
            lds_bytes,
            matrix_operations,
            valu_operations,
            memory_bytes_per_second,
            memory_peak_share: memory_bytes_per_second
                .zip(target.chip)
                .map(|(rate, chip)| rate / *chip.peak_memory_bytes_per_second),
            operations_per_second: waves_per_second
                .map(|rate| rate * (matrix_operations + valu_operations)),
            matrix_peak_share: floors.matrix / unit.cycles,
            valu_peak_share: floors.valu / unit.cycles,
            lds_peak_share: floors.lds / unit.cycles,
            assumes_peak_clock: traced_clock.is_none(),
            bytes_in_flight: means.map(|[lane_bytes, _]| lane_bytes * f64::from(lanes) * on_unit),
            cycles_with_none_in_flight: means
                .filter(|_| !is_held_back)
                .map(|[_, share]| share * unit.cycles),
        }
    }
}
