//! Whether a kernel got faster or slower by more than chance.

use std::sync::Arc;

use serde::Serialize;

use super::Run;
use crate::explain::KernelExplanation;

/// The noise floor is this many standard errors of the difference.
const STANDARD_ERRORS: f64 = 2.0;
/// So many show the noise by themselves, without waves that differ in the same way in every run.
const ENOUGH_DISPATCHES: usize = 5;
/// Occupancies differ if one is this many times the other.
const OCCUPANCY_FACTOR: f64 = 1.25;

/// One side of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Side {
    /// The kernel's name.
    pub name: Arc<str>,
    /// Its dispatches.
    pub dispatches: u64,
    /// The id of the median one, which the details are of.
    pub median_dispatch: Option<u64>,
    /// The traced waves of all.
    pub waves: u64,
    /// The life of a wave: the mean over the dispatches' means.
    pub cycles_per_wave: f64,
    /// The GPU of the median dispatch.
    pub gpu: Option<String>,
}

/// What a [`Verdict`] compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Basis {
    /// The life of a wave.
    WaveCycles,
    /// The time of a SIMD for each wave that it ran. This is used where the occupancies differ,
    /// since waves that share a SIMD with more others live longer without being any slower.
    SimdCycles,
}

/// The change from A to B, as a share of A. Above 0, B is slower.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What is compared.
    pub basis: Basis,
    /// The change.
    pub change_share: f64,
    /// The change that the spread between waves and between dispatches can explain. `None` if
    /// neither side has a spread.
    pub noise_share: Option<f64>,
}

impl Verdict {
    pub(super) fn of(sides: [&[&Run]; 2]) -> Verdict {
        let sharing = sides.map(|runs| {
            let all = runs.iter().map(|run| waves_sharing_a_simd(&run.kernel)).sum::<Option<f64>>();
            all.map(|sum| sum / runs.len() as f64)
        });
        let (basis, divisors) = match sharing {
            [Some(a), Some(b)] if a.max(b) >= OCCUPANCY_FACTOR * a.min(b) => {
                (Basis::SimdCycles, [a, b])
            }
            _ => (Basis::WaveCycles, [1.0; 2]),
        };
        let [a, b] = [0, 1].map(|side| mean_life(sides[side]) / divisors[side]);
        let variances =
            [0, 1].map(|side| Some(variance_of_mean(sides[side])? / divisors[side].powi(2)));
        let variance = variances.into_iter().flatten().reduce(|a, b| a + b);
        let of_a = |cycles: f64| cycles / a.max(1.0);
        Verdict {
            basis,
            change_share: of_a(b - a),
            noise_share: variance.map(|variance| of_a(STANDARD_ERRORS * variance.sqrt())),
        }
    }

    /// Whether the change, in either direction, is more than the noise.
    pub fn is_significant(&self) -> bool {
        self.change_share.abs() > self.noise_share.unwrap_or(0.0)
    }

    /// Whether B is slower by more than `share` and by more than the noise.
    pub fn is_slower_by_more_than(&self, share: f64) -> bool {
        self.change_share > share && self.is_significant()
    }
}

impl Side {
    pub(super) fn of(runs: &[&Run]) -> Side {
        let median = median(runs);
        Side {
            name: median.kernel.name.clone(),
            dispatches: runs.len() as u64,
            median_dispatch: median.dispatch,
            waves: runs.iter().map(|run| run.kernel.waves).sum(),
            cycles_per_wave: mean_life(runs),
            gpu: median.gpu.clone(),
        }
    }
}

/// Of some runs, at least one, that with the median life of a wave.
pub(super) fn median<'a>(runs: &[&'a Run]) -> &'a Run {
    let mut runs = runs.to_vec();
    runs.sort_by(|one, other| life(&one.kernel).total_cmp(&life(&other.kernel)));
    runs[(runs.len() - 1) / 2]
}

/// Waves that the trace cut off would make a kernel look fast, so they count only if all were.
fn life(kernel: &KernelExplanation) -> f64 {
    let of_all = || kernel.wave_cycles as f64 / kernel.waves.max(1) as f64;
    kernel.cycles_per_wave.map_or_else(of_all, |whole| whole.mean)
}

fn mean_life(runs: &[&Run]) -> f64 {
    runs.iter().map(|run| life(&run.kernel)).sum::<f64>() / runs.len() as f64
}

fn waves_sharing_a_simd(kernel: &KernelExplanation) -> Option<f64> {
    Some(kernel.wave_cycles as f64 / kernel.pipes?.simd_cycles as f64)
}

/// From the dispatches if there are enough, or else the larger of what they and the waves suggest.
fn variance_of_mean(runs: &[&Run]) -> Option<f64> {
    let (count, mean) = (runs.len() as f64, mean_life(runs));
    let within = runs.iter().filter_map(variance_between_waves).reduce(|a, b| a + b);
    let scatter: f64 = runs.iter().map(|run| (life(&run.kernel) - mean).powi(2)).sum();
    let between = (count > 1.0).then(|| scatter / (count - 1.0) / count);
    let within = within.filter(|_| runs.len() < ENOUGH_DISPATCHES);
    [within.map(|sum| sum / count.powi(2)), between].into_iter().flatten().reduce(f64::max)
}

/// The waves of a workgroup share their fate, so each workgroup counts as one sample.
fn variance_between_waves(run: &&Run) -> Option<f64> {
    let (spread, resources) =
        (run.kernel.cycles_per_wave.filter(|all| all.count > 1)?, &run.kernel.resources);
    let items = resources.workgroup_size.map_or(1.0, |size| size.map(f64::from).iter().product());
    let group_waves = (items / f64::from(resources.wave_size.unwrap_or(32))).ceil();
    // From gfx10 on, one SIMD of four is traced.
    let traced = if run.gfxip == Some(9) { group_waves } else { group_waves / 4.0 };
    Some(spread.std_dev.powi(2) / (spread.count as f64 / traced.max(1.0)).max(1.0))
}
