//! What bounds a kernel, and how far it is from its floor.

use serde::Serialize;
use wavelens_machine::Traits;
use wavelens_machine::model::{DramTraffic, Floor, Floors};

use super::Unit;
use crate::explain::fitted::{Fitted, Gain, Ideal};
use crate::explain::{Activity, CaveatKind, KernelExplanation};
use crate::replay::bytes;

/// A limit that needs this share of the time binds, and from the next one on nothing else matters.
const BINDING_SHARE: f64 = 0.8;
const AT_FLOOR_SHARE: f64 = 0.93;
const ASLEEP_SHARE: f64 = 0.4;
/// Otherwise a part bounds it if it would gain this part of its distance from the floor without
/// that part's cost, and no less than the next share of its time.
const TELLING_PART: f64 = 0.2;
const LEAST_TELLING_GAIN: f64 = 0.1;
/// A model that accounts for less of the time than this has missed the point.
const LEAST_TIME_RATIO: f64 = 0.5;

/// What limits a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BoundKind {
    /// The matrix unit.
    Matrix,
    /// The VALU.
    Valu,
    /// The scalar unit.
    Scalar,
    /// A wave's own instructions, one after the other.
    Issue,
    /// The LDS.
    Lds,
    /// The rate at which memory delivers.
    MemoryThroughput,
    /// The time that memory takes to answer.
    MemoryLatency,
    /// Waves wait for each other.
    Barriers,
    /// Too little of the GPU has work.
    Launch,
    /// The capture does not tell.
    Unknown,
}

impl BoundKind {
    /// A few words for people, to follow "bound by".
    pub fn label(self) -> &'static str {
        [
            "the matrix unit",
            "the VALU",
            "the scalar unit",
            "instruction issue",
            "the LDS",
            "memory throughput",
            "memory latency",
            "barriers",
            "the launch",
            "something unknown",
        ][self as usize]
    }

    /// Whether it is memory, in either way.
    pub fn is_memory(self) -> bool {
        matches!(self, BoundKind::MemoryThroughput | BoundKind::MemoryLatency)
    }
}

/// The verdict on a kernel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bound {
    /// What limits it.
    pub kind: BoundKind,
    /// What limits it on a compute unit that has work. It differs only where that is the launch.
    pub on_busy_unit: BoundKind,
    /// How that is known, or why it is not, in whole sentences.
    pub reason: String,
    /// The loop whose iteration the cycles below are about. Without one, they are a whole wave's.
    #[serde(rename = "loop")]
    pub loop_number: Option<u32>,
    /// What that took.
    pub measured_cycles: Option<f64>,
    /// The least that it could take by each limit of a compute unit, at the traced occupancy.
    pub floors: Option<Floors>,
    /// The least by the rate of the GPU's memory, if its bytes seem to come from there.
    pub dram_floor_cycles: Option<f64>,
    /// The highest of all those.
    pub floor_cycles: Option<f64>,
    /// What sets that floor.
    pub floor: Option<&'static str>,
    /// Whether it is so near that floor that only less work can help.
    pub is_at_floor: bool,
}

impl Bound {
    /// An edit that still gains shows that the floor has not been reached.
    pub(in crate::explain) fn allow_for(&mut self, gain: Gain) {
        self.is_at_floor &= gain.low < 0.02;
    }

    pub(super) fn without_model(kernel: &KernelExplanation) -> Bound {
        let lack = match () {
            _ if kernel.has(CaveatKind::MissedTheWork) => "The traced waves did none of the work.",
            _ if kernel.has(CaveatKind::NoCode) => "The capture has no code for it.",
            _ if kernel.has(CaveatKind::TotalsOnly) => {
                "Only totals were kept, and the model needs the waves: keep the .att files or the wave files."
            }
            _ => "The trace holds no whole wave of it that is matched to code.",
        };
        let launch = launch(kernel).filter(|_| !kernel.has(CaveatKind::MissedTheWork));
        let (kind, reason) = launch.unwrap_or((BoundKind::Unknown, lack.into()));
        Bound {
            kind,
            on_busy_unit: BoundKind::Unknown,
            reason,
            loop_number: None,
            measured_cycles: None,
            floors: None,
            dram_floor_cycles: None,
            floor_cycles: None,
            floor: None,
            is_at_floor: false,
        }
    }

    pub(super) fn of(kernel: &KernelExplanation, unit: &Unit<'_>, fitted: &Fitted<'_>) -> Bound {
        let workload = fitted.workload();
        let floors = unit.floors;
        let dram = fitted.model.memory.dram.zip(fitted.best_dram_rate).map(|(limit, rate)| {
            let marked =
                if limit.traffic == DramTraffic::All { Traits::empty() } else { Traits::STREAMING };
            unit.sharing[1] * bytes(workload.code(), &unit.body, workload.lanes(), marked) / rate
        });
        // Bytes that came faster than that came from a cache.
        let dram = dram.filter(|cycles| *cycles <= unit.cycles);
        let (highest, cycles) = floors.binding();
        // Bytes that may come from a cache set no floor for a kernel that does not wait for them.
        let dram =
            dram.filter(|cycles| *cycles > 0.0 && fitted.ceiling(Ideal::VectorMemory) >= 0.03);
        let streams = fitted.model.memory.dram.is_some_and(|it| it.traffic != DramTraffic::All);
        let (floor_kind, floor, floor_cycles) = match dram.filter(|dram| *dram > cycles) {
            Some(dram) if streams => (BoundKind::MemoryThroughput, "DRAM at its best", dram),
            Some(dram) => (BoundKind::MemoryThroughput, "DRAM, if no cache serves it", dram),
            None => (kind_of(highest), highest.label(), cycles),
        };
        let share = floor_cycles / unit.cycles;
        let what = match highest {
            Floor::MemoryPath if floor == highest.label() => "The path to the first cache",
            _ => "That",
        };
        let near_floor = (share >= BINDING_SHARE)
            .then(|| (floor_kind, format!("{what} alone needs {} of the time.", percent(share))));
        let (on_busy_unit, reason) = asleep(unit, fitted)
            .or(near_floor)
            .or_else(|| busy_valu(kernel, unit))
            .or_else(|| unexplained(kernel, fitted))
            .or_else(|| by_gains(kernel, fitted, cycles / unit.cycles))
            .unwrap_or_else(|| {
                let (kind, share) = (kind_of(highest), percent(cycles / unit.cycles));
                (
                    kind,
                    format!(
                        "That needs {share} of the time, and no one kind of wait sets the pace."
                    ),
                )
            });
        let (kind, reason) = match launch(kernel) {
            Some((kind, why)) if on_busy_unit != BoundKind::Unknown => {
                (kind, format!("{why} Those with work are bound by {}.", on_busy_unit.label()))
            }
            launch => launch.unwrap_or((on_busy_unit, reason)),
        };
        Bound {
            kind,
            on_busy_unit,
            reason,
            loop_number: unit.main_loop.map(|(_, main)| main.number),
            measured_cycles: Some(unit.cycles),
            floors: Some(floors),
            dram_floor_cycles: dram,
            floor_cycles: Some(floor_cycles),
            floor: Some(floor),
            is_at_floor: kind == floor_kind && share >= AT_FLOOR_SHARE,
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share.min(1.0))
}

fn kind_of(floor: Floor) -> BoundKind {
    match floor {
        Floor::Matrix => BoundKind::Matrix,
        Floor::Valu => BoundKind::Valu,
        Floor::Scalar => BoundKind::Scalar,
        Floor::Lds => BoundKind::Lds,
        Floor::MemoryPath => BoundKind::MemoryThroughput,
        _ => BoundKind::Issue,
    }
}

fn launch(kernel: &KernelExplanation) -> Option<(BoundKind, String)> {
    let is_one_launch = kernel.elapsed.as_ref()?.doubt.is_none();
    let achieved = kernel.occupancy.achieved.filter(|it| is_one_launch && it.is_sparse())?;
    let reason = format!(
        "The compute units of the traced engines lie empty for {} of its time.",
        percent(achieved.empty_share)
    );
    Some((BoundKind::Launch, reason))
}

/// Sleep counts towards a wave's own issue, which would then be the wrong word for it.
fn asleep(unit: &Unit<'_>, fitted: &Fitted<'_>) -> Option<(BoundKind, String)> {
    let share = unit.body.sleep_cycles(fitted.workload().code()) / unit.cycles;
    let reason = format!("The waves sleep, by s_sleep, for {} of the time.", percent(share));
    (share >= ASLEEP_SHARE).then_some((BoundKind::Issue, reason))
}

/// The VALU's floor lets waves share every turn that they could, which few real ones do.
fn busy_valu(kernel: &KernelExplanation, unit: &Unit<'_>) -> Option<(BoundKind, String)> {
    let pipes = unit.main_loop.map_or(kernel.pipes, |(_, main)| main.pipes)?;
    let reason = format!("It is busy for {} of the time.", percent(pipes.valu));
    (pipes.valu >= BINDING_SHARE).then_some((BoundKind::Valu, reason))
}

fn unexplained(kernel: &KernelExplanation, fitted: &Fitted<'_>) -> Option<(BoundKind, String)> {
    let ratio = Some(fitted.model.time_ratio).filter(|ratio| *ratio < LEAST_TIME_RATIO)?;
    let most = kernel.parts.iter().max_by_key(|part| part.cycles)?;
    let reason = format!(
        "The model accounts for only {} of the time. In the trace, the largest part is {}, with {}.",
        percent(ratio),
        most.activity.label(),
        percent(kernel.share(most.cycles))
    );
    Some((BoundKind::Unknown, reason))
}

/// Barriers mostly pass on the delays of memory and the LDS, so they come last.
fn by_gains(
    kernel: &KernelExplanation,
    fitted: &Fitted<'_>,
    floor_share: f64,
) -> Option<(BoundKind, String)> {
    let time_in = |wanted: fn(Activity) -> bool| {
        kernel
            .parts
            .iter()
            .filter(|part| wanted(part.activity))
            .map(|part| part.cycles)
            .sum::<u64>()
    };
    let is_queueing =
        time_in(|it| it == Activity::MemoryStall) > time_in(|it| matches!(it, Activity::Wait(_)));
    let memory = if is_queueing { BoundKind::MemoryThroughput } else { BoundKind::MemoryLatency };
    let causes = [
        (Ideal::VectorMemory, memory, "If every load hit the first cache"),
        (Ideal::ScalarMemory, BoundKind::MemoryLatency, "If scalar loads took no time"),
        (Ideal::LdsBanks, BoundKind::Lds, "If the LDS served every access at once"),
    ];
    let with_gain = |(part, kind, premise)| (fitted.ceiling(part), kind, premise);
    let telling = |(gain, ..): &(f64, _, _)| {
        *gain >= LEAST_TELLING_GAIN.max(TELLING_PART * (1.0 - floor_share))
    };
    let cause = causes
        .into_iter()
        .map(with_gain)
        .filter(telling)
        .max_by(|one, other| one.0.total_cmp(&other.0));
    let barriers =
        || Some(with_gain((Ideal::Barriers, BoundKind::Barriers, "Without them"))).filter(telling);
    // Without barriers waves also drift apart, which is no gain that the barriers' own time shows.
    let waits_at_barriers =
        kernel.share(time_in(|it| it == Activity::Barrier)) >= LEAST_TELLING_GAIN;
    let (gain, kind, premise) = cause.or_else(|| waits_at_barriers.then(barriers)?)?;
    if fitted.ceiling(Ideal::HalfValu) > gain {
        return None;
    }
    Some((kind, format!("{premise}, it would take {} less.", percent(gain))))
}
