//! Tells which runs of a capture are repeats of one variant.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::diff::Selected;
use crate::diff::sample::{self, Sample};
use crate::{Dispatch, KernelProfile};

/// Where the grid is unknown, launches differ if one brought the traced engines this many times the
/// waves of the next smaller. Repeats differ by a few workgroups.
const WAVES_FACTOR: f64 = 1.25;

/// The runs of each variant, in order of dispatch. Its median one is whole.
pub(super) fn of<'a>(selected: &[Selected<'a>]) -> Vec<Vec<Sample<'a>>> {
    let groups = sample::grouped(selected, |dispatch, kernel| {
        let used = dispatch.resources(kernel);
        let launch = (used.workgroup_size, used.grid_size, used.vgprs, used.lds_bytes);
        let folder = dispatch.location().parent().map(ToOwned::to_owned);
        Some((folder, kernel.name.clone(), code_of(dispatch, kernel), launch))
    });
    let mut variants: Vec<_> = groups.into_values().flat_map(by_size_of_launch).collect();
    sample::complete_medians(&mut variants, true);
    variants
}

/// A hash of the kernel's text, which is the same wherever it was loaded.
fn code_of(dispatch: &Dispatch, kernel: &KernelProfile) -> u64 {
    let (listing, mut hasher) = (&dispatch.profile().listing, FxHasher::default());
    match &kernel.symbol {
        Some(symbol) => {
            listing.rows()[symbol.rows.clone()].iter().for_each(|row| row.text.hash(&mut hasher))
        }
        None => kernel.rows.iter().for_each(|(row, _)| listing[*row].text.hash(&mut hasher)),
    }
    hasher.finish()
}

fn by_size_of_launch(mut samples: Vec<Sample<'_>>) -> Vec<Vec<Sample<'_>>> {
    let waves = |Sample { run, .. }: &Sample<'_>| {
        run.waves_per_engine().filter(|_| run.kernel.resources.grid_size.is_none())
    };
    samples.sort_by_key(|sample| waves(sample).map(f64::to_bits));
    let (mut groups, mut previous) = (vec![Vec::new()], None);
    for sample in samples {
        let (smaller, own) = (std::mem::replace(&mut previous, waves(&sample)), previous);
        if smaller.zip(own).is_some_and(|(smaller, own)| own >= WAVES_FACTOR * smaller) {
            groups.push(Vec::new());
        }
        groups.last_mut().expect("there is a group").push(sample);
    }
    groups.iter_mut().for_each(|group| group.sort_by_key(|sample| sample.run.dispatch));
    groups
}
