//! The runs of one build, of which only the median one is needed whole.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ptr;

use super::Run;
use crate::{Dispatch, KernelProfile, parallel};

/// A dispatch, and those of its kernels that count.
pub type Selected<'a> = (&'a Dispatch, Vec<&'a KernelProfile>);

/// A dispatch with all its kernels.
pub fn all_kernels(dispatch: &Dispatch) -> Selected<'_> {
    (dispatch, Vec::from_iter(&dispatch.profile().kernels))
}

/// A run that may lack the model's answers, and all that grows with the code.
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

    fn owned(run: Run) -> Sample<'a> {
        Sample { run: Cow::Owned(run), stripped_from: None }
    }
}

/// The runs of the selected kernels that have a key, by that key and then in order of dispatch. One
/// that is alone with its key will be the median, so it is whole from the start.
pub(crate) fn grouped<'a, K: Ord + Clone + Sync>(
    selected: &[Selected<'a>],
    key: impl Fn(&Dispatch, &KernelProfile) -> Option<K>,
) -> BTreeMap<K, Vec<Sample<'a>>> {
    let keys_of = |(dispatch, wanted): &Selected<'a>| {
        let is_wanted = |kernel| wanted.iter().any(|wanted| ptr::eq(*wanted, kernel));
        let kernels = dispatch.profile().kernels.iter();
        let keys = kernels.map(|kernel| is_wanted(kernel).then(|| key(dispatch, kernel))?);
        (*dispatch, keys.collect::<Vec<_>>())
    };
    let mut keyed: Vec<_> = selected.iter().map(keys_of).collect();
    keyed.retain(|(_, keys)| keys.iter().any(Option::is_some));
    let mut sharers = BTreeMap::<&K, usize>::new();
    for key in keyed.iter().flat_map(|(_, keys)| keys).flatten() {
        *sharers.entry(key).or_default() += 1;
    }
    let samples = parallel::map(&keyed, |(dispatch, keys)| {
        let is_alone = |place: &usize| keys[*place].as_ref().is_some_and(|key| sharers[key] == 1);
        let runs = Run::modelled(dispatch, &Vec::from_iter((0..keys.len()).filter(is_alone)));
        let sample = |(place, run)| match is_alone(&place) {
            true => Sample::owned(run),
            false => {
                Sample { stripped_from: Some((*dispatch, place)), ..Sample::owned(stripped(run)) }
            }
        };
        runs.into_iter().enumerate().map(sample).collect::<Vec<_>>()
    });
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (key, sample) in keyed.iter().flat_map(|(_, keys)| keys).zip(samples.into_iter().flatten())
    {
        if let Some(key) = key {
            groups.entry(key.clone()).or_default().push(sample);
        }
    }
    groups
}

/// Makes the [`median`] of each group whole, with one more pass over each dispatch that has any.
pub(crate) fn complete_medians<'s, 'a: 's>(
    groups: impl IntoIterator<Item = &'s mut Vec<Sample<'a>>>,
    by_elapsed: bool,
) {
    let mut lacking = BTreeMap::<_, (_, Vec<_>)>::new();
    for samples in groups {
        let at = place_of_median(samples, by_elapsed);
        if let Some((dispatch, place)) = samples[at].stripped_from {
            let entry = lacking.entry(ptr::from_ref(dispatch)).or_insert((dispatch, Vec::new()));
            entry.1.push((place, &mut samples[at]));
        }
    }
    let (jobs, medians): (Vec<_>, Vec<_>) = lacking
        .into_values()
        .map(|(dispatch, medians)| {
            ((dispatch, medians.iter().map(|(place, _)| *place).collect::<Vec<_>>()), medians)
        })
        .unzip();
    let whole = parallel::map(&jobs, |(dispatch, places)| {
        let runs = Run::modelled(dispatch, places);
        places.iter().map(|place| runs[*place].clone()).collect::<Vec<_>>()
    });
    for ((_, median), run) in medians.into_iter().flatten().zip(whole.into_iter().flatten()) {
        *median = Sample::owned(run);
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
pub(crate) fn median<'s>(samples: &'s [Sample<'_>], by_elapsed: bool) -> &'s Run {
    &samples[place_of_median(samples, by_elapsed)].run
}

fn place_of_median(samples: &[Sample<'_>], by_elapsed: bool) -> usize {
    let runs = || samples.iter().map(|sample| &*sample.run).enumerate();
    let timed = |(place, run): (usize, &Run)| Some((run.elapsed_cycles()? as f64, place));
    let mut ranked: Vec<_> = runs().filter(|_| by_elapsed).filter_map(timed).collect();
    if ranked.is_empty() {
        ranked.extend(runs().map(|(place, run)| (run.cycles_per_wave(), place)));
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
