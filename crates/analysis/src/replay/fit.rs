//! Finds the behaviour of memory under which a replay takes as long as the trace did.
//!
//! A trace has no addresses, so this is all that the model learns from one.

use wavelens_machine::model::{Body, Cause, Conditions, DramLimit, DramTraffic};
use wavelens_machine::{Code, Traits, Unit};

use super::Replay;

/// The fit ends within this share of its goal, or after this many runs.
const TOLERANCE: f64 = 0.003;
const MOST_RUNS: usize = 7;
/// Memory that gave what it did is taken to have this much more to give.
const LEAST_HEADROOM: f64 = 1.05;
/// Less of the waves' time than this tells nothing of the part that they waited for.
const TELLING_SHARE: f64 = 0.02;
/// A conflict at least doubles an access, so a smaller slowdown of all is the model's own error.
const LEAST_CONFLICTS: f64 = 1.25;
const WIDEST_SPREAD: f64 = 0.5;

/// What the traced waves took. Shares are of their time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Observed {
    /// The main loop's index in the code, with the mean and the deviation of its iterations.
    pub main_loop: Option<(usize, [f64; 2])>,
    pub cycles_per_wave: f64,
    /// Waits for vector memory, and stalls on it.
    pub memory_share: f64,
    /// The stalls alone.
    pub memory_stall_share: f64,
    /// The bytes a cycle that DRAM sustains for the modelled SIMDs.
    pub dram_rate: Option<f64>,
    /// Whether most compute units had work, so that their accesses queue behind each other.
    pub fills_gpu: bool,
    /// From a vector access to the end of a wait for it, weighted by what the waits cost.
    pub memory_latency: Option<f64>,
    /// The same for scalar loads.
    pub scalar_latency: Option<f64>,
    /// Waits for scalar loads.
    pub scalar_share: f64,
    /// Waits for LDS, and stalls on it.
    pub lds_share: f64,
}

/// A run, in the terms of [`Observed`].
struct Outcome {
    time_ratio: f64,
    memory_share: f64,
    scalar_share: f64,
    lds_share: f64,
}

/// The conditions, and the model's time under them over the trace's.
pub(crate) fn fit(replay: &Replay<'_>, observed: &Observed) -> (Conditions, f64) {
    let ideal = Conditions::ideal(replay.code().target());
    let (mut conditions, fit) = (ideal, Fit { replay, observed });
    let seen = observed.memory_latency.unwrap_or(0.0).max(ideal.memory_latency_cycles);
    conditions.keeps_lines = fit.keeps_lines(ideal);
    conditions.memory_latency_cycles = seen;
    conditions.dram = dram_limit(replay, observed);
    if let Some((_, [_, deviation])) =
        observed.main_loop.filter(|_| observed.memory_share > TELLING_SHARE)
    {
        conditions.memory_latency_spread = (deviation / seen).min(WIDEST_SPREAD);
    }
    conditions.scalar_latency_cycles = fit.scalar_latency(conditions);
    conditions.lds_slowdown = fit.lds_slowdown(conditions);
    let (latency, mut ratio) = fit.latency(conditions, ideal.memory_latency_cycles);
    conditions.memory_latency_cycles = latency;
    if ratio < 0.9 && observed.memory_stall_share > 1.0 - ratio {
        // No latency explains stalls on the way to the cache: each access touches many lines.
        conditions.memory_latency_cycles = latency.min(seen);
        (conditions.memory_path_slowdown, ratio) = fit.path_slowdown(conditions);
    }
    conditions.burst_bytes = observed.fills_gpu.then(|| replay.workload.burst_bytes(&conditions));
    (conditions, ratio)
}

/// Each method finds one of the conditions, given the others.
struct Fit<'a> {
    replay: &'a Replay<'a>,
    observed: &'a Observed,
}

impl Fit<'_> {
    fn outcome(&self, mut conditions: Conditions, change: impl Fn(&mut Conditions)) -> Outcome {
        change(&mut conditions);
        outcome(self.replay, &conditions, self.observed)
    }

    /// Waves that were faster than lost lines allow have not lost them.
    fn keeps_lines(&self, ideal: Conditions) -> bool {
        !self.replay.workload.loads_that_lose_lines().is_empty()
            && self.outcome(ideal, |all| all.keeps_lines = false).time_ratio > 1.0
    }

    /// The costliest waits show the longest latency, and later loads often hit.
    fn scalar_latency(&self, conditions: Conditions) -> f64 {
        let hit = conditions.scalar_latency_cycles;
        let seen = self.observed.scalar_latency.unwrap_or(0.0).max(hit);
        if self.observed.scalar_share <= TELLING_SHARE {
            return seen;
        }
        let excess = |latency| {
            let outcome = self.outcome(conditions, |all| all.scalar_latency_cycles = latency);
            outcome.scalar_share * outcome.time_ratio / self.observed.scalar_share - 1.0
        };
        solve(excess, [hit, seen, seen], 0.05)
    }

    /// Only what is clearly beyond the model's own error is put down to conflicts.
    fn lds_slowdown(&self, conditions: Conditions) -> f64 {
        if self.observed.lds_share <= TELLING_SHARE {
            return 1.0;
        }
        let excess = |slowdown| {
            let outcome = self.outcome(conditions, |all| all.lds_slowdown = slowdown);
            (1.5 * outcome.lds_share * outcome.time_ratio + 0.01) / self.observed.lds_share - 1.0
        };
        let slowdown = solve(excess, [1.0, 1.0, 32.0], 0.05);
        if slowdown >= LEAST_CONFLICTS { slowdown } else { 1.0 }
    }

    /// With the ratio of times.
    fn latency(&self, conditions: Conditions, hit: f64) -> (f64, f64) {
        let (seen, mut ratio) = (conditions.memory_latency_cycles, 1.0);
        let excess = |latency| {
            let outcome = self.outcome(conditions, |all| all.memory_latency_cycles = latency);
            ratio = outcome.time_ratio;
            // What else the model lacks must not be made up for with waits that the trace lacks.
            let most = 2.0 * self.observed.memory_share + TELLING_SHARE;
            (ratio - 1.0).max(outcome.memory_share - most)
        };
        (solve(excess, [hit, seen, 2.0 * seen], TOLERANCE), ratio)
    }

    /// With the ratio of times.
    fn path_slowdown(&self, conditions: Conditions) -> (f64, f64) {
        let mut ratio = 1.0;
        let excess = |slowdown| {
            ratio = self.outcome(conditions, |all| all.memory_path_slowdown = slowdown).time_ratio;
            ratio - 1.0
        };
        (solve(excess, [1.0, 4.0, 64.0], TOLERANCE), ratio)
    }
}

fn outcome(replay: &Replay<'_>, conditions: &Conditions, observed: &Observed) -> Outcome {
    let run = replay.workload.run(conditions);
    let of_loop = observed.main_loop.and_then(|(number, [mean, _])| {
        Some(run.loops().get(&number)?.mean_iteration_cycles() / mean)
    });
    let of_wave = || replay.wave_cycles(&run) / run.waves() as f64 / observed.cycles_per_wave;
    let (causes, all) = (run.cycles_by_cause(), run.wave_cycles().max(1) as f64);
    let exit = run.wave_cycles().saturating_sub(causes.of(|_| true));
    Outcome {
        time_ratio: of_loop.unwrap_or_else(of_wave),
        memory_share: (causes.of(Cause::is_vector_memory) + exit) as f64 / all,
        scalar_share: causes[Cause::ScalarWait] as f64 / all,
        lds_share: causes.of(Cause::is_lds) as f64 / all,
    }
}

/// Where a rising function is 0, between `low` and `high`. Its last call is at the result.
fn solve(mut excess: impl FnMut(f64) -> f64, [low, start, high]: [f64; 3], tolerance: f64) -> f64 {
    let (mut at, mut below, mut above) = (start, None, None);
    for run in 1.. {
        let value = excess(at);
        let is_at_end = if value > 0.0 { at <= low } else { at >= high };
        if value.abs() <= tolerance || is_at_end || run == MOST_RUNS {
            break;
        }
        *(if value < 0.0 { &mut below } else { &mut above }) = Some((at, value));
        at = match (below, above) {
            (Some((left, under)), Some((right, over))) => {
                left + (right - left) * (under / (under - over)).clamp(0.15, 0.85)
            }
            _ if value < 0.0 => (at * (1.0 - 2.0 * run as f64 * value).max(1.1)).min(high),
            _ => (at / (1.0 + 2.0 * run as f64 * value).max(1.1)).max(low),
        };
    }
    at
}

/// Accesses that are marked as streaming come from beyond the caches. Where the code marks none,
/// all may, unless the trace moved more than could have come from there.
fn dram_limit(replay: &Replay<'_>, observed: &Observed) -> Option<DramLimit> {
    let (code, workload) = (replay.code(), &replay.workload);
    let sustained = observed.dram_rate?;
    let of_loop = observed
        .main_loop
        .and_then(|(number, [mean, _])| Some((workload.bodies().remove(&number)?, mean)));
    let (body, cycles) =
        of_loop.unwrap_or_else(|| (workload.mean_wave(), observed.cycles_per_wave));
    let waves = workload.resident_waves() as f64;
    let rate = |wanted| waves * bytes(code, &body, workload.lanes(), wanted) / cycles;
    let (all, streaming) = (rate(Traits::empty()), rate(Traits::STREAMING));
    let (traffic, achieved) = match () {
        _ if streaming > 0.25 * all => (DramTraffic::Streaming, streaming),
        _ if all <= sustained => (DramTraffic::All, all),
        _ => return None,
    };
    Some(DramLimit { traffic, bytes_per_cycle: sustained.max(LEAST_HEADROOM * achieved) })
}

/// The bytes of the vector memory instructions that have all of `traits`.
pub(crate) fn bytes(code: &Code, body: &Body, lanes: u32, traits: Traits) -> f64 {
    let accesses = body.rows().filter(|(row, _)| code[*row].unit == Unit::VectorMemory);
    let wanted = accesses.filter(|(row, _)| code[*row].traits.contains(traits));
    wanted.map(|(row, count)| count * code[row].bytes(lanes) as f64).sum()
}
