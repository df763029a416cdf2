//! Joins hardware counters from another run to the kernels of a dispatch.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::capture::{CountedLaunch, Recording};
use crate::{Health, Issue, IssueKind, KernelProfile, Profile};

/// The hardware counters of a kernel, for one whole launch on the whole GPU.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    /// Each counter's median over the launches, with its channels summed. One that the file calls
    /// `NAME_sum` is there as `NAME` too.
    pub values: BTreeMap<String, f64>,
    /// The most launches that one of the medians is over.
    pub launches: usize,
    /// Work-items in the grid of those launches.
    pub grid_size: Option<u64>,
    /// Work-items in each of their workgroups.
    pub workgroup_size: Option<u64>,
}

impl Counters {
    /// The value of a counter such as `TCC_HIT`.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.values.get(name).copied()
    }

    fn of(launches: &[&CountedLaunch]) -> Option<Counters> {
        let mut all = BTreeMap::<&str, Vec<f64>>::new();
        for (name, value) in launches.iter().flat_map(|launch| &launch.values) {
            all.entry(name).or_default().push(*value);
        }
        let mut counters = Counters {
            launches: all.values().map(Vec::len).max()?,
            values: BTreeMap::new(),
            grid_size: launches[0].grid_size,
            workgroup_size: launches[0].workgroup_size,
        };
        // A bare name sorts before the same with `_sum`, and so takes precedence.
        for (name, mut values) in all {
            values.sort_by(f64::total_cmp);
            let median = values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]);
            for name in [name, name.strip_suffix("_sum").unwrap_or(name)] {
                counters.values.entry(name.to_owned()).or_insert(median);
            }
        }
        Some(counters)
    }
}

pub(crate) fn of(
    recording: &Recording,
    profile: &Profile,
    kernel: &KernelProfile,
) -> Option<Counters> {
    Counters::of(&join(recording, profile, kernel).0)
}

/// The counter files that cannot be read, and the counters that are left out.
pub(crate) fn health(recording: &Recording, profile: &Profile) -> Health {
    let files = &recording.counter_files;
    let lost = files.iter().filter_map(|file| file.launches().err());
    let readable: Vec<PathBuf> =
        files.iter().filter(|it| it.launches().is_ok()).map(|it| it.path.clone()).collect();
    let kernels = profile.kernels.iter().filter(|_| !readable.is_empty());
    let left_out = kernels.filter_map(|kernel| join(recording, profile, kernel).1).map(|message| {
        Issue { files: readable.clone(), ..Issue::new(IssueKind::CountersLeftOut, message) }
    });
    lost.map(|issue| issue.clone().into_kind(IssueKind::SideFile)).chain(left_out).collect()
}

/// The launches that count for `kernel`, and why others do not.
fn join<'a>(
    recording: &'a Recording,
    profile: &Profile,
    kernel: &KernelProfile,
) -> (Vec<&'a CountedLaunch>, Option<String>) {
    let by_name = recording.counter_files.iter().flat_map(|file| file.launches()).flatten();
    let named: Vec<_> =
        by_name.filter(|(name, _)| kernel.goes_by(name)).flat_map(|(_, all)| all).collect();
    if named.is_empty() {
        return (
            named,
            Some(format!(
                "its counters are left out, since they are of other kernels than {}",
                kernel.name
            )),
        );
    }
    let size_of = |launch: &CountedLaunch| [launch.grid_size, launch.workgroup_size];
    let fits = |wanted: [Option<u64>; 2], launch: &CountedLaunch| {
        wanted
            .iter()
            .zip(size_of(launch))
            .all(|(wanted, its)| wanted.zip(its).is_none_or(|(a, b)| a == b))
    };
    let traced = traced_size(recording, profile, kernel);
    let mut kept: Vec<_> = named.iter().copied().filter(|launch| fits(traced, launch)).collect();
    // Where the trace does not tell its size, a run of the same program has it under the same id.
    let same_id = kept
        .iter()
        .find(|launch| launch.dispatch.is_some() && launch.dispatch == recording.number());
    if let Some(size) = same_id.map(|launch| size_of(launch)) {
        kept.retain(|launch| fits(size, launch));
    }
    let sizes: BTreeSet<_> = kept.iter().map(|launch| size_of(launch)).collect();
    if sizes.len() > 1 {
        let message = format!(
            "the counters of {} are left out, since they are of {} launch sizes and the capture \
             does not tell its own; --kernel-trace records it",
            kernel.name,
            sizes.len()
        );
        return (Vec::new(), Some(message));
    }
    let others = named.len() - kept.len();
    let message = format!(
        "the counters of {others} of {} launches of {} are left out, since their grid or \
         workgroup size is not that of the traced launch",
        named.len(),
        kernel.name
    );
    (kept, (others > 0).then_some(message))
}

/// The work-items in the grid and in a workgroup.
fn traced_size(
    recording: &Recording,
    profile: &Profile,
    kernel: &KernelProfile,
) -> [Option<u64>; 2] {
    let listed = profile.launch_of(recording, kernel);
    let workgroup =
        listed.map(|it| it.workgroup_size).or(kernel.launch.map(|it| it.workgroup_size));
    [listed.map(|it| it.grid_size), workgroup].map(|size| {
        size?
            .into_iter()
            .try_fold(1u64, |all, one| all.checked_mul(one.into()))
            .filter(|all| *all > 0)
    })
}
