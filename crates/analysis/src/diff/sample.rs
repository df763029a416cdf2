//! The runs of one build, of which only the median one is needed whole.

use std::borrow::Cow;

use super::Run;
use crate::explain::Modelling;
use crate::{Dispatch, KernelProfile, parallel};

/// With more dispatches, only a run that turns out to be the median one is modelled and kept.
const MOST_KEPT_WHOLE: usize = 2;

/// A dispatch, and those of its kernels that count.
pub type Selected<'a> = (&'a Dispatch, Vec<&'a KernelProfile>);

/// A dispatch with all its kernels.
pub fn all_kernels(dispatch: &Dispatch) -> Selected<'_> {
    (dispatch, Vec::from_iter(&dispatch.profile().kernels))
}

/// A run that may have let go of all that grows with the code.
#[derive(Debug)]
pub(crate) struct Sample<'a> {
    pub run: Cow<'a, Run>,
    /// Where to get it whole: its dispatch, and its place in the profile.
    stripped_from: Option<(&'a Dispatch, usize)>,
}

impl<'a> Sample<'a> {
    pub(crate) fn borrowed(run: &'a Run) -> Sample<'a> {
        Sample { run: Cow::Borrowed(run), stripped_from: None }
    }

    /// For each dispatch, the runs of its selected kernels in the order of its profile.
    pub(crate) fn all(selected: &[Selected<'a>]) -> Vec<Vec<Sample<'a>>> {
        let strips = selected.len() > MOST_KEPT_WHOLE;
        let modelling = if strips { Modelling::None } else { Modelling::All };
        parallel::map(selected, |(dispatch, wanted)| {
            let runs = Run::modelled(dispatch, modelling)
                .into_iter()
                .zip(&dispatch.profile().kernels)
                .enumerate();
            let is_wanted = |kernel| wanted.iter().any(|wanted| std::ptr::eq(*wanted, kernel));
            let sample = |(place, (run, _))| Sample {
                run: Cow::Owned(if strips { stripped(run) } else { run }),
                stripped_from: strips.then_some((*dispatch, place)),
            };
            runs.filter(|(_, (_, kernel))| is_wanted(*kernel)).map(sample).collect()
        })
    }

    pub(crate) fn whole(&self) -> Cow<'_, Run> {
        match self.stripped_from {
            Some((dispatch, place)) => Cow::Owned(Run::of(dispatch).swap_remove(place)),
            None => Cow::Borrowed(&self.run),
        }
    }
}

fn stripped(mut run: Run) -> Run {
    let kernel = &mut run.kernel;
    (kernel.rows, kernel.waits, kernel.barriers, kernel.loops, kernel.findings) =
        Default::default();
    run
}

/// Of some samples, at least one, the median by elapsed time where `by_elapsed` and some have it,
/// or else by the life of a wave.
pub(crate) fn median<'s, 'a>(samples: &'s [Sample<'a>], by_elapsed: bool) -> &'s Sample<'a> {
    let timed = |sample: &'s Sample<'a>| Some((sample.run.elapsed_cycles()? as f64, sample));
    let mut ranked: Vec<_> = samples.iter().filter(|_| by_elapsed).filter_map(timed).collect();
    if ranked.is_empty() {
        ranked.extend(samples.iter().map(|sample| (sample.run.cycles_per_wave(), sample)));
    }
    ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
    ranked[(ranked.len() - 1) / 2].1
}

/// The median of the spans that can be trusted.
pub(crate) fn elapsed_cycles(samples: &[Sample<'_>]) -> Option<u64> {
    let mut all: Vec<_> = samples.iter().filter_map(|each| each.run.elapsed_cycles()).collect();
    all.sort_unstable();
    Some(all.get(all.len() / 2)?.midpoint(all[(all.len() - 1) / 2]))
}
