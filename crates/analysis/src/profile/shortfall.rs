//! Holds what was read against every total that rocprofv3 saved.

use super::{Origin, Profile};
use crate::capture::{Recording, SavedCount};
use crate::{Cost, Issue, IssueKind};

pub(super) fn add_issues(recording: &Recording, profile: &mut Profile) {
    let counts = recording.saved_counts(&mut profile.health);
    // The file that is to blame has been named already.
    if [IssueKind::UnreadableTrace, IssueKind::MissingWaves]
        .iter()
        .any(|kind| profile.health.has(*kind))
    {
        return;
    }
    let of_instructions = counts.iter().find_map(|saved| lacks_instructions(profile, saved));
    let Some(issue) = of_instructions.or_else(|| lacks_waves(recording, profile)) else { return };
    let is_by_choice = recording.has_traces_beside();
    profile.health.add(if is_by_choice { issue.into_kind(IssueKind::SomeEngines) } else { issue });
}

fn lacks_instructions(profile: &Profile, saved: &SavedCount) -> Option<Issue> {
    let read = profile.kernels.iter().map(|kernel| kernel.total).sum::<Cost>().hits;
    let is_all_matched = profile.kernels.iter().all(|kernel| kernel.unmatched.hits == 0);
    // Among thousands of waves one counts for little, but it shows in the first row of its kernel.
    let lacks_a_wave = || {
        let costs = profile.row_costs(&profile.kernels);
        let hits = |pc| profile.listing.row_at(pc).map(|row| costs[row.index()].hits);
        saved.entries.iter().any(|(pc, saved)| hits(*pc).is_some_and(|read| read < *saved))
    };
    let is_short = read < saved.instructions.saturating_sub(saved.doubtful)
        || (read != saved.instructions && is_all_matched && lacks_a_wave());
    let message =
        format!("it counts {} instructions, but what was read holds {read}", saved.instructions);
    is_short.then(|| Issue::new(IssueKind::ShortCount, message).in_file(&saved.file))
}

fn lacks_waves(recording: &Recording, profile: &Profile) -> Option<Issue> {
    let (file, listed) = recording.listed_waves().filter(|_| profile.origin == Origin::Traces)?;
    let read: u64 = profile.engines.iter().map(|engine| engine.counts.waves).sum();
    let message = format!("it lists {listed} waves, but the traces hold {read}");
    (read < listed).then(|| Issue::new(IssueKind::ShortCount, message).in_file(file))
}
