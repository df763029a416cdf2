//! Many builds of a kernel, ranked by elapsed time.
//!
//! ```no_run
//! use wavelens_analysis::compare::{self, Variant};
//! use wavelens_analysis::{Capture, OpenOptions};
//!
//! let capture = Capture::open(&["autotune"], &OpenOptions::default())?;
//! for variant in compare::ranked(Variant::all(&capture)) {
//!     println!("{:?}: {:?} cycles", variant.dispatches, variant.figures.elapsed_cycles);
//! }
//! # Ok::<(), wavelens_analysis::Error>(())
//! ```

mod repeats;

use std::sync::Arc;

use serde::Serialize;

use crate::diff::mix::Mix;
use crate::diff::sample::{self, Sample};
use crate::diff::{Figures, Run, Selected, all_kernels};
use crate::explain::CaveatKind;
use crate::{Capture, parallel};

/// One kernel with one code and one launch, however often it ran.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Variant {
    /// The [`location`](crate::Dispatch::location) of its median dispatch.
    pub location: String,
    /// The kernel's name.
    pub name: Arc<str>,
    /// The ids of its dispatches, where the files state them.
    pub dispatches: Vec<u64>,
    /// The id of the median one.
    pub median_dispatch: Option<u64>,
    /// Its GPU, if the capture states it.
    pub gpu: Option<String>,
    /// Whether the median dispatch lacks part of what ran.
    pub partial: bool,
    /// Its headline figures.
    #[serde(flatten)]
    pub figures: Figures,
    /// How much longer it took than the fastest, as a share of that. [`ranked`] sets it.
    pub change_share: Option<f64>,
    /// Its first finding.
    pub top_finding: Option<TopFinding>,
    /// Why its place in the ranking may mislead, in whole sentences.
    pub warnings: Vec<String>,
    #[serde(skip)]
    mix: Mix,
    /// For [`diff::compare`](crate::diff::compare), from [`Variant::with_runs`]. Only the median one
    /// is sure to be whole.
    #[doc(hidden)]
    #[serde(skip)]
    pub runs: Vec<Run>,
}

/// What names a [`Finding`](crate::explain::Finding).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TopFinding {
    /// Its name for programs.
    pub rule: &'static str,
    /// Its few words for people.
    pub title: &'static str,
}

impl Variant {
    /// The variants among all kernels of a capture.
    pub fn all(capture: &Capture) -> Vec<Variant> {
        Variant::among(&capture.map(all_kernels))
    }

    /// The variants among some kernels of some dispatches. Repeats of the same code and launch in
    /// one folder count as one.
    pub fn among(selected: &[Selected<'_>]) -> Vec<Variant> {
        parallel::map(&repeats::of(selected), |samples| Variant::of(samples))
    }

    /// The same as [`all`](Self::all), with their runs.
    #[doc(hidden)]
    pub fn with_runs(capture: &Capture) -> Vec<Variant> {
        let with_runs = |samples: Vec<Sample<'_>>| {
            let variant = Variant::of(&samples);
            Variant { runs: samples.into_iter().map(|it| it.run.into_owned()).collect(), ..variant }
        };
        repeats::of(&capture.map(all_kernels)).into_iter().map(with_runs).collect()
    }

    fn of(samples: &[Sample<'_>]) -> Variant {
        let median = sample::median(samples, true);
        let (kernel, figures) = (&median.kernel, Figures::of(samples, median));
        let lack = || format!("It has no elapsed time, since {}.", median.lack_of_elapsed());
        let top_finding = kernel.findings.first();
        Variant {
            location: median.location.to_string_lossy().into_owned(),
            name: kernel.name.clone(),
            dispatches: samples.iter().filter_map(|sample| sample.run.dispatch).collect(),
            median_dispatch: median.dispatch,
            gpu: median.gpu.clone(),
            partial: kernel.has(CaveatKind::LostData),
            warnings: Vec::from_iter(figures.elapsed_cycles.is_none().then(lack)),
            figures,
            change_share: None,
            top_finding: top_finding.map(|it| TopFinding { rule: it.rule, title: it.title }),
            mix: Mix::of(median),
            runs: Vec::new(),
        }
    }

    fn hold_against(&mut self, fastest: &Variant) {
        let both = self.figures.elapsed_cycles.zip(fastest.figures.elapsed_cycles);
        self.change_share = both.map(|(own, least)| own as f64 / least as f64 - 1.0);
        if let Some((factor, what)) = fastest.mix.work_against(&self.mix) {
            self.warnings.push(format!("It has about {factor:.2} times the {what} of the first."));
        }
        if let Some((own, other)) = self.mix.gpus_against(&fastest.mix) {
            self.warnings.push(format!("It ran on {own}, and the first on {other}."));
        }
    }
}

/// Puts the fastest first, and those without an elapsed time last.
pub fn ranked(mut variants: Vec<Variant>) -> Vec<Variant> {
    variants.sort_by_key(|variant| variant.figures.elapsed_cycles.unwrap_or(u64::MAX));
    if let Some((fastest, others)) = variants.split_first_mut() {
        fastest.change_share = fastest.figures.elapsed_cycles.map(|_| 0.0);
        others.iter_mut().for_each(|variant| variant.hold_against(fastest));
    }
    variants
}
