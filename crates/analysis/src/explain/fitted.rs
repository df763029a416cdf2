//! The timing model, fitted to one kernel of a trace, and the gains that it expects of changes.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use serde::Serialize;
use wavelens_machine::Target;
use wavelens_machine::model::{Conditions, DramLimit, Edit, Workload};

use super::rows::Table;
use super::{AccessKind, Activity, KernelExplanation, Loop, Modelling, ratio};
use crate::replay::{Observed, Replay, Residency, Sample, fit};

/// The instructions of all waves in one run. Every what-if and every edit takes a few runs; a fit
/// that is carried over to another build takes only its own.
const STEPS: usize = 60_000;
const STEPS_FOR_A_FIT_ALONE: usize = 400_000;
/// A loop speaks for its kernel from this share of the waves' time on.
const LEADING_LOOP_SHARE: f64 = 0.5;
/// A smaller gain is lost among the model's errors, and gets no range.
const SLIGHT_GAIN: f64 = 0.01;
/// No range is narrower than this part of its gain to each side.
const OWN_ERROR: f64 = 0.1;
/// At the ends of a range, latency rises or falls by this part of the rise in throughput. In real
/// builds it has done both: more traffic queues for longer, and smoother traffic for less.
const LATENCY_SHIFT: f64 = 0.5;
/// At its best, memory sustains this much more than usual: real builds that saturate it differ so.
const MORE_THROUGHPUT: f64 = 1.15;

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

/// A range for the share of the elapsed time that a change saves. A negative share is a loss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gain {
    /// If memory takes back part of it, by getting slower as more is asked of it.
    pub low: f64,
    /// If memory has more to give than the trace shows, and answers sooner.
    pub high: f64,
}

impl Gain {
    /// The middle of the range.
    pub fn middle(&self) -> f64 {
        (self.low + self.high) / 2.0
    }

    /// For a cure that the model cannot replay as it would be written.
    pub(super) fn at_most(high: f64) -> Gain {
        Gain { low: 0.0, high: high.max(0.0) }
    }
}

/// A part of the machine that can be taken to cost next to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ideal {
    VectorMemory,
    /// Its latency alone: it delivers as much as before.
    VectorLatency,
    ScalarMemory,
    LdsBanks,
    Barriers,
    HalfValu,
}

#[derive(Debug)]
pub(super) struct Fitted<'a> {
    pub replay: Replay<'a>,
    pub model: Model,
    /// The most bytes a cycle that DRAM could give the modelled SIMDs.
    pub best_dram_rate: Option<f64>,
    /// As fitted, and with more throughput: the conditions, and the time of a wave's work.
    bases: [(Conditions, OnceCell<f64>); 2],
    ideals: [OnceCell<f64>; 6],
    more_waves: OnceCell<Option<(f64, Gain)>>,
}

impl<'a> Fitted<'a> {
    pub(super) fn new(
        kernel: &KernelExplanation,
        table: &Table<'a>,
        sample: &Sample,
        modelling: Modelling,
    ) -> Option<Fitted<'a>> {
        let code = &table.program.code.machine;
        let steps = if modelling == Modelling::Fit { STEPS_FOR_A_FIT_ALONE } else { STEPS };
        let mut replay = sample.replay(code, &kernel.resources, Residency::Mean, steps)?;
        // Which loads miss holds for this code alone, so it stays out of a fit that is carried over.
        if modelling == Modelling::All {
            replay.workload.keep_scalar_misses(&scalar_misses(kernel, code.target()));
        }
        let observed = observed(kernel, table)?;
        let (memory, time_ratio) = fit(&replay, &observed);
        let best_dram_rate = observed.dram_rate.map(|rate| MORE_THROUGHPUT * rate);
        let model = Model {
            is_calibrated: code.target().is_calibrated,
            memory,
            time_ratio,
            waves_per_simd: replay.workload.waves_per_simd(),
            workgroup_waves: replay.workload.workgroup_waves(),
        };
        let mut fitted = memory;
        fitted.has_ideal_fetch = true;
        let mut generous = fitted;
        generous.dram = fitted.dram.map(|limit| DramLimit {
            bytes_per_cycle: best_dram_rate.unwrap_or(0.0).max(limit.bytes_per_cycle),
            ..limit
        });
        let bases = [fitted, generous].map(|conditions| (conditions, OnceCell::new()));
        Some(Fitted {
            replay,
            model,
            best_dram_rate,
            bases,
            ideals: Default::default(),
            more_waves: OnceCell::new(),
        })
    }

    pub(super) fn workload(&self) -> &Workload<'a> {
        &self.replay.workload
    }

    /// The gain of edits for which the compiler can choose other registers.
    pub(super) fn gain_of(&self, edits: &[Edit]) -> Gain {
        let Some((first, rest)) = edits.split_first() else { return Gain::default() };
        let edited = rest
            .iter()
            .fold(self.workload().edited_freely(first), |so_far, edit| so_far.edited_freely(edit));
        self.gain(&edited, |_| ())
    }

    /// The gain of running `workload` in place of the traced one, under changed conditions.
    pub(super) fn gain(&self, workload: &Workload<'_>, change: impl Fn(&mut Conditions)) -> Gain {
        let likely = self.saved(0, workload, &change);
        if likely < SLIGHT_GAIN {
            return Gain { low: likely, high: likely };
        }
        // On a GPU that is mostly empty, nothing queues.
        let part = self.model.memory.burst_bytes.map_or(0.0, |_| LATENCY_SHIFT);
        let shift = 1.0 + part * likely / (1.0 - likely).max(0.1);
        let [low, high] = [(0, shift), (1, 1.0 / shift)].map(|(base, factor)| {
            self.saved(base, workload, |conditions| {
                change(conditions);
                conditions.memory_latency_cycles *= factor;
            })
        });
        let margin = OWN_ERROR * likely.min(1.0 - likely);
        Gain { low: low.clamp(0.0, likely - margin), high: high.max(likely + margin) }
    }

    /// The waves on a SIMD with one more workgroup, or one more wave on each SIMD, and their gain.
    pub(super) fn gain_of_more_waves(&self) -> Option<(f64, Gain)> {
        *self.more_waves.get_or_init(|| {
            let (workload, target) = (self.workload(), self.replay.code().target());
            let (simds, group) = (*target.timing.simds as usize, workload.workgroup_waves());
            let waves = workload.resident_waves() + simds.next_multiple_of(group);
            let more = (waves <= simds * *target.wave_slots as usize)
                .then(|| workload.with_resident_waves(waves))?;
            Some((more.waves_per_simd(), self.gain(&more, |_| ())))
        })
    }

    /// The most that any cure for one part could gain.
    pub(super) fn ceiling(&self, part: Ideal) -> f64 {
        let ideal = Conditions::ideal(self.replay.code().target());
        let workload = self.workload();
        *self.ideals[part as usize].get_or_init(|| match part {
            Ideal::VectorMemory => self.saved(0, workload, |all| {
                (all.memory_latency_cycles, all.memory_latency_spread, all.dram) =
                    (ideal.memory_latency_cycles, 0.0, None);
                (all.memory_path_slowdown, all.keeps_lines) = (1.0, true);
            }),
            Ideal::VectorLatency => self.saved(1, workload, |all| all.memory_latency_cycles = 0.0),
            Ideal::ScalarMemory => self.saved(0, workload, |all| all.scalar_latency_cycles = 0.0),
            Ideal::LdsBanks => self.saved(0, workload, |all| all.lds_slowdown = 0.0),
            Ideal::HalfValu => self.saved(0, &workload.edited_freely(&Edit::HalfValu), |_| ()),
            Ideal::Barriers => self.saved(0, &workload.edited_freely(&Edit::NoBarriers), |_| ()),
        })
    }

    /// Time that the model does not account for is taken to stay.
    fn saved(&self, base: usize, workload: &Workload<'_>, change: impl Fn(&mut Conditions)) -> f64 {
        let time = |workload: &Workload<'_>, conditions| {
            let run = workload.run(conditions);
            self.replay.elapsed_cycles(&run) / run.waves() as f64
        };
        let (conditions, before) = &self.bases[base];
        let mut changed = *conditions;
        change(&mut changed);
        let before = before.get_or_init(|| time(self.workload(), conditions));
        (1.0 - time(workload, &changed) / before.max(f64::MIN_POSITIVE))
            * self.model.time_ratio.min(1.0)
    }
}

/// The main loop with its nest, if it takes most of the time.
pub(super) fn leading_loop<'k>(
    kernel: &'k KernelExplanation,
    table: &Table<'_>,
) -> Option<(usize, &'k Loop)> {
    let main = kernel.main_loop().filter(|main| kernel.share(main.cycles) >= LEADING_LOOP_SHARE)?;
    let (nest, _) = table.loop_numbers.iter().find(|(_, number)| **number == main.number)?;
    Some((*nest, main))
}

/// The rows of the scalar loads that a wait blocked on for longer than a hit takes.
fn scalar_misses(kernel: &KernelExplanation, target: &Target) -> BTreeSet<usize> {
    let hit = f64::from(*target.timing.scalar_cache_hit);
    let mut rows = BTreeSet::new();
    for wait in &kernel.waits {
        let loads = || wait.operations.iter().filter(|each| each.kind == AccessKind::Scalar);
        if ratio(loads().map(|each| each.charged_cycles).sum(), wait.hits) > hit {
            rows.extend(loads().map(|each| each.site.row.index()));
        }
    }
    rows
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
        kernel.parts.iter().find(|part| part.activity == activity).map_or(0, |part| part.cycles)
    };
    let memory_cycles =
        charged(AccessKind::is_vector) + part(Activity::MemoryStall) + part(Activity::Exit);
    let real_loop = leading_loop(kernel, table).filter(|(_, main)| main.unrolled.is_none());
    let main_loop = real_loop.map(|(nest, main)| {
        (nest, [main.mean_iteration_cycles, main.iteration_cycles.map_or(0.0, |all| all.std_dev)])
    });
    let exit = (part(Activity::Exit) > 0).then(|| ratio(part(Activity::Exit), kernel.waves));
    // Compute units that lie empty leave their share of DRAM to the others.
    let busy_share = kernel.occupancy.achieved.map_or(1.0, |it| it.busy_share());
    let dram_rate = DramLimit::sustained_bytes_per_cycle(table.program.code.target);
    Some(Observed {
        dram_rate: dram_rate.map(|rate| rate / busy_share.max(0.01)),
        fills_gpu: busy_share > 0.5,
        memory_stall_share: kernel.share(part(Activity::MemoryStall)),
        main_loop,
        cycles_per_wave: kernel.cycles_per_wave?.mean,
        memory_share: kernel.share(memory_cycles),
        memory_latency: latency(AccessKind::is_vector).or(exit),
        scalar_latency: latency(|kind| kind == AccessKind::Scalar),
        scalar_share: kernel.share(charged(|kind| kind == AccessKind::Scalar)),
        lds_share: kernel.share(charged(|kind| kind == AccessKind::Lds) + part(Activity::LdsStall)),
    })
}
