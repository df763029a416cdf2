//! Builds a profile from the totals that rocprofv3 saved.

use std::collections::BTreeMap;

use wavelens_decode::{Category, classify};

use super::{KernelProfile, Origin, Profile, from_waves};
use crate::capture::Recording;
use crate::{Cost, Health, Issue, IssueKind, Listing, RowId};

/// `attempt` is what came of reading the waves.
pub(super) fn profile(recording: &Recording, attempt: Profile) -> Profile {
    let saved = recording.saved();
    let listing = recording.saved_listing().clone();
    let rows: Vec<_> = recording
        .saved_totals()
        .iter()
        .filter_map(|(pc, cost)| Some((listing.row_at(*pc)?, *cost)))
        .collect();

    // Totals do not say which kernel called a function, so each symbol stands for itself.
    let symbol = |row| listing.symbol_of(row).map(|symbol| symbol.pc);
    let groups = rows.chunk_by(|(row, _), (next, _)| symbol(*row) == symbol(*next));
    let mut kernels: Vec<_> =
        groups.map(|rows| kernel(&listing, rows, recording.gfxip())).collect();
    if let [only] = &mut kernels[..] {
        only.waves = recording.listed_waves().map(|(_, count)| count);
    }

    let (mut health, mut reason) =
        (Health::default(), "there are no wave files or .att files".to_owned());
    if !attempt.kernels.is_empty() {
        reason = "the wave files mean nothing without their code.json".to_owned();
    }
    if attempt.origin == Origin::Traces && !attempt.health.has(IssueKind::UnreadableTrace) {
        reason = "the traces with waves are missing".to_owned();
        let message = "the .att files that are there hold none of the instructions that it counts";
        health.add(
            Issue::unreadable(&saved.count.file, message).advise("Copy the whole capture again."),
        );
    }
    if saved.breaks_off {
        let message = "its last row ends no kernel, so the file is cut off or rows were deleted";
        health.add(Issue::new(IssueKind::Damaged, message).in_file(&saved.count.file));
    }
    for issue in attempt.health.into_issues() {
        match issue.kind {
            IssueKind::MissingWaves => {
                let named = recording.listed_waves().map_or(0, |(_, count)| count);
                reason = format!("{} of its {named} wave files are missing", issue.files.len());
            }
            // The totals are whole all the same.
            IssueKind::UnreadableTrace => {
                reason = "not all files with waves can be read".to_owned();
                health.add(Issue { kind: IssueKind::Unreadable, ..issue });
            }
            IssueKind::ShortCount => {}
            _ => health.add(issue),
        }
    }
    let message = format!(
        "these are rocprofv3's saved totals, since {reason}. They cannot show single waves, \
         timelines, compute units or taken branches, nor prove that the trace was whole{}",
        if saved.has_stall_and_idle {
            ""
        } else {
            "; this old layout also lacks stall and idle cycles"
        }
    );
    health.add(Issue::new(IssueKind::TotalsOnly, message).in_file(&saved.count.file));
    let has_stall_and_idle = saved.has_stall_and_idle;
    Profile {
        origin: Origin::Totals,
        listing,
        kernels,
        engines: attempt.engines,
        has_stall_and_idle,
        health,
    }
}

fn kernel(listing: &Listing, rows: &[(RowId, Cost)], gfxip: Option<u32>) -> KernelProfile {
    let mut categories = BTreeMap::<Category, Cost>::new();
    for (row, cost) in rows {
        // Every real stats file so far is from gfx9.
        *categories.entry(classify(&listing[*row].text, gfxip.unwrap_or(9))).or_default() += *cost;
    }
    let (first, symbol) = (listing[rows[0].0].pc, listing.symbol_of(rows[0].0).cloned());
    KernelProfile {
        whole_wave_instructions: None,
        name: symbol
            .as_ref()
            .map_or_else(|| from_waves::unnamed(first), |symbol| symbol.name().clone()),
        symbol,
        entries: Vec::new(),
        launch: None,
        waves: None,
        cut_off_waves: 0,
        compute_units: None,
        total: rows.iter().map(|(_, cost)| *cost).sum(),
        unmatched: Cost::default(),
        rows: rows.to_vec(),
        categories: categories.into_iter().collect(),
    }
}
