//! Whether a kernel got faster or slower by more than chance.

use std::sync::Arc;

use serde::Serialize;

use super::sample::{self, Sample};
use super::{Figures, Run, noise};

/// The noise floor is this many standard errors of the difference.
const STANDARD_ERRORS: f64 = 2.0;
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
    /// Its [`location`](crate::Dispatch::location), since several runs can have one id.
    pub median_location: String,
    /// The traced waves of all.
    pub waves: u64,
    /// The life of a wave: the mean over the dispatches' means.
    pub cycles_per_wave: f64,
    /// The GPU of the median dispatch.
    pub gpu: Option<String>,
    /// Its headline figures.
    #[serde(flatten)]
    pub figures: Figures,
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
    /// The span from the first wave's start to the last one's end.
    Elapsed,
}

/// The change from A to B, as a share of A. Above 0, B is slower.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What is compared.
    pub basis: Basis,
    /// The change.
    pub change_share: f64,
    /// The change that the spread of what repeats can explain. `None` if nothing repeats on either
    /// side.
    pub noise_share: Option<f64>,
}

impl Verdict {
    /// On the elapsed time, if both sides have one.
    pub(super) fn of_elapsed(sides: [&[Sample<'_>]; 2]) -> Option<Verdict> {
        let [a, b] = sides.map(sample::elapsed_cycles);
        Some(Verdict::new(Basis::Elapsed, [a? as f64, b? as f64], noise::of_elapsed(sides)))
    }

    pub(super) fn of_waves(sides: [&[Sample<'_>]; 2]) -> Verdict {
        let (basis, divisors) = match sides.map(waves_sharing_a_simd) {
            [Some(a), Some(b)] if a.max(b) >= OCCUPANCY_FACTOR * a.min(b) => {
                (Basis::SimdCycles, [a, b])
            }
            _ => (Basis::WaveCycles, [1.0; 2]),
        };
        let lives = [0, 1].map(|side| mean_life(sides[side]) / divisors[side]);
        let variances =
            [0, 1].map(|side| Some(noise::of_life(sides[side])? / divisors[side].powi(2)));
        Verdict::new(basis, lives, variances.into_iter().flatten().reduce(|a, b| a + b))
    }

    fn new(basis: Basis, [a, b]: [f64; 2], variance: Option<f64>) -> Verdict {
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
    pub(super) fn of(samples: &[Sample<'_>], median: &Run) -> Side {
        Side {
            name: median.kernel.name.clone(),
            dispatches: samples.len() as u64,
            median_dispatch: median.dispatch,
            median_location: median.location.to_string_lossy().into_owned(),
            waves: samples.iter().map(|each| each.run.kernel.waves).sum(),
            cycles_per_wave: mean_life(samples),
            gpu: median.gpu.clone(),
            figures: Figures::of(samples, median),
        }
    }
}

fn mean_life(samples: &[Sample<'_>]) -> f64 {
    noise::mean(&samples.iter().map(|each| each.run.cycles_per_wave()).collect::<Vec<_>>())
}

fn waves_sharing_a_simd(samples: &[Sample<'_>]) -> Option<f64> {
    let of_one = |Run { kernel, .. }: &Run| {
        Some(kernel.wave_cycles as f64 / kernel.pipes?.simd_cycles as f64)
    };
    Some(noise::mean(&samples.iter().map(|each| of_one(&each.run)).collect::<Option<Vec<_>>>()?))
}
