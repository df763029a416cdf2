//! The timing model, fitted to one kernel of a trace.

use serde::Serialize;
use wavelens_machine::model::Conditions;

use super::rows::Table;
use super::{AccessKind, Activity, KernelExplanation, Loop, Part, ratio};
use crate::replay::{Observed, Replay, Residency, Sample, fit};

/// The instructions of all waves in one run. Every what-if and every edit takes a run or two.
const STEPS: usize = 60_000;
/// A loop speaks for its kernel from this share of the waves' time on.
const LEADING_LOOP_SHARE: f64 = 0.5;

/// What the model took from the trace, and how near it then comes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Model {
    /// Whether the model has been held against traces of this GPU.
    pub is_calibrated: bool,
    /// The behaviour of memory under which it comes nearest.
    pub memory: Conditions,
    /// Its time over the trace's: that of the main loop's iteration, or else of a wave.
    pub time_ratio: f64,
    /// The waves that it runs on a SIMD.
    pub waves_per_simd: f64,
    /// The waves of a workgroup, as far as they run on the traced SIMDs.
    pub workgroup_waves: usize,
}

#[derive(Debug)]
pub(super) struct Fitted<'a> {
    pub replay: Replay<'a>,
    pub model: Model,
}

impl<'a> Fitted<'a> {
    pub(super) fn new(
        kernel: &KernelExplanation,
        table: &Table<'a>,
        sample: &Sample,
    ) -> Option<Fitted<'a>> {
        let code = &table.program.code.machine;
        let replay = sample.replay(code, &kernel.resources, Residency::Mean, STEPS)?;
        let (memory, time_ratio) = fit(&replay, &observed(kernel, table)?);
        let model = Model {
            is_calibrated: code.target().is_calibrated,
            memory,
            time_ratio,
            waves_per_simd: replay.workload.waves_per_simd(),
            workgroup_waves: replay.workload.workgroup_waves(),
        };
        Some(Fitted { replay, model })
    }
}

/// The main loop with its index in the code, if it takes most of the time and is not unrolled.
pub(super) fn leading_loop<'k>(
    kernel: &'k KernelExplanation,
    table: &Table<'_>,
) -> Option<(usize, &'k Loop)> {
    let main = kernel.main_loop().filter(|main| kernel.share(main.cycles) >= LEADING_LOOP_SHARE)?;
    let (nest, _) = table.loop_numbers.iter().find(|(_, number)| **number == main.number)?;
    main.unrolled.is_none().then_some((*nest, main))
}

fn observed(kernel: &KernelExplanation, table: &Table<'_>) -> Option<Observed> {
    let operations = |wanted: fn(AccessKind) -> bool| {
        kernel.waits.iter().flat_map(|wait| &wait.operations).filter(move |each| wanted(each.kind))
    };
    let charged = |wanted| operations(wanted).map(|each| each.charged_cycles).sum::<u64>();
    let latency = |wanted| {
        let weighted = operations(wanted)
            .map(|each| each.mean_latency_bound_cycles * each.charged_cycles as f64);
        (charged(wanted) > 0).then(|| weighted.sum::<f64>() / charged(wanted) as f64)
    };
    let part = |activity| {
        kernel
            .parts
            .iter()
            .find(|part: &&Part| part.activity == activity)
            .map_or(0, |part| part.cycles)
    };
    let memory_cycles =
        charged(AccessKind::is_vector) + part(Activity::MemoryStall) + part(Activity::Exit);
    let main_loop = leading_loop(kernel, table).map(|(nest, main)| {
        (nest, [main.mean_iteration_cycles, main.iteration_cycles.map_or(0.0, |all| all.std_dev)])
    });
    Some(Observed {
        main_loop,
        cycles_per_wave: kernel.cycles_per_wave?.mean,
        memory_share: kernel.share(memory_cycles),
        memory_latency: latency(AccessKind::is_vector)
            .or((part(Activity::Exit) > 0).then(|| ratio(part(Activity::Exit), kernel.waves))),
        scalar_latency: latency(|kind| kind == AccessKind::Scalar),
        lds_share: kernel.share(charged(|kind| kind == AccessKind::Lds) + part(Activity::LdsStall)),
    })
}
