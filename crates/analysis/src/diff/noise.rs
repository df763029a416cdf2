//! How much a build's figure would vary if it were captured again.

use super::Run;
use super::sample::Sample;

/// So many show the noise by themselves, without waves that differ in the same way in every run.
const ENOUGH_DISPATCHES: usize = 5;

/// The sample variance, of at least two values.
fn variance(values: &[f64]) -> Option<f64> {
    let (count, mean) = (values.len() as f64, mean(values));
    let scatter: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (count > 1.0).then(|| scatter / (count - 1.0))
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The variance of the difference between the elapsed times of two builds.
pub(super) fn of_elapsed(sides: [&[Sample<'_>]; 2]) -> Option<f64> {
    let [(a_count, a), (b_count, b)] = sides.map(|samples| {
        let runs = || samples.iter().map(|each| &*each.run);
        let spans: Vec<_> = runs().filter_map(Run::elapsed_cycles).map(|it| it as f64).collect();
        let within = || within_a_launch(runs().find(|run| run.elapsed_cycles().is_some())?);
        (spans.len() as f64, variance(&spans).or_else(within))
    });
    // A build in which nothing repeats is taken to vary as the other does.
    Some(a.or(b)? / a_count + b.or(a)? / b_count)
}

/// From the engines that had as many waves as the slowest one, or else from its rounds.
fn within_a_launch(run: &Run) -> Option<f64> {
    let engines = &run.kernel.elapsed.as_ref()?.engines;
    let slowest = engines.iter().max_by_key(|engine| engine.cycles)?;
    let peers = engines.iter().filter(|engine| engine.waves == slowest.waves);
    let spans: Vec<_> = peers.map(|engine| engine.cycles as f64).collect();
    let rounds = slowest.round_cycles.filter(|rounds| rounds.count > 1);
    // The span is about the sum of the rounds, and so is its variance.
    variance(&spans).or(rounds.map(|rounds| (rounds.count + 1) as f64 * rounds.std_dev.powi(2)))
}

/// The variance of the mean life of a wave: from the dispatches if there are enough, or else the
/// larger of what they and the waves suggest.
pub(super) fn of_life(samples: &[Sample<'_>]) -> Option<f64> {
    let lives: Vec<_> = samples.iter().map(|each| each.run.cycles_per_wave()).collect();
    let count = lives.len() as f64;
    let within = samples.iter().filter_map(|each| between_waves(&each.run)).reduce(|a, b| a + b);
    let within = within.filter(|_| lives.len() < ENOUGH_DISPATCHES).map(|sum| sum / count.powi(2));
    [within, variance(&lives).map(|between| between / count)].into_iter().flatten().reduce(f64::max)
}

/// The waves of a workgroup share their fate, so each workgroup counts as one sample.
fn between_waves(Run { kernel, target, .. }: &Run) -> Option<f64> {
    let (spread, resources) = (kernel.cycles_per_wave?, &kernel.resources);
    let is_single_round = kernel.occupancy.achieved.is_some_and(|all| all.is_single_round);
    let items = match resources.workgroup_size {
        Some(size) => size.map(f64::from).iter().product(),
        // All that ran on the traced unit may be one workgroup.
        None if is_single_round => return None,
        None => 1.0,
    };
    let group_waves = (items / f64::from(resources.wave_size.unwrap_or(*target.wave_size))).ceil();
    // From gfx10 on, one SIMD of four is traced.
    let traced = if *target.traces_all_simds { group_waves } else { group_waves / 4.0 };
    let workgroups = spread.count as f64 / traced.max(1.0);
    (workgroups > 1.0).then(|| spread.std_dev.powi(2) / workgroups)
}
