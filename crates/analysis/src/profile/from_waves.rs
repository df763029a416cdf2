//! Builds a profile from waves, whether they are decoded or read from JSON.

use std::collections::BTreeMap;
use std::sync::Arc;

use wavelens_decode::{self as decode, Pc};

use super::survey::{Survey, Waves};
use super::{KernelProfile, Origin, Profile, unmatched_issue};
use crate::capture::{Program, Recording};
use crate::{Health, Issue, IssueKind, Listing};

pub(super) fn profile(recording: &Recording) -> Profile {
    let surveys = recording.threads().map(recording.engines(), |engine| {
        let mut survey = Survey::new(engine.number);
        let health = recording.stream_in_parts(engine, || Program::new(recording), &mut survey);
        (survey, health)
    });
    let mut health = recording.index_health();
    let (mut engines, mut by_entry, mut launches) =
        (Vec::new(), BTreeMap::<_, Waves>::new(), BTreeMap::new());
    let mut unmatched_files = Vec::new();
    for (engine, (survey, engine_health)) in recording.engines().iter().zip(surveys) {
        if survey.by_entry.values().any(|waves| waves.tally.unmatched().hits > 0) {
            unmatched_files.extend(&engine.trace_file);
        }
        health.merge(engine_health);
        engines.push(survey.summary);
        survey
            .by_entry
            .into_iter()
            .for_each(|(entry, waves)| by_entry.entry(entry).or_default().merge(waves));
        survey
            .launches
            .into_iter()
            .for_each(|(entry, launch)| _ = launches.entry(entry).or_insert(launch));
    }
    let pre_empted: u64 = by_entry.values().map(|waves| waves.pre_empted).sum();
    if pre_empted > 0 {
        let message = format!(
            "waves were pre-empted ({pre_empted} of them), and their times include the pause"
        );
        health.add(Issue::new(IssueKind::ContextSwitches, message));
    }

    let listing = listing(recording, &by_entry, &mut health);
    for file in unmatched_files {
        health.add(unmatched_issue(&listing).in_file(file));
    }
    let kernels = kernels(recording, &listing, by_entry, &launches);
    let origin = match recording.engines() {
        [] => Origin::Totals,
        engines if engines.iter().any(|engine| engine.trace_file.is_some()) => Origin::Traces,
        _ => Origin::Json,
    };
    Profile { origin, listing, kernels, engines, has_stall_and_idle: true, health }
}

/// The symbols that waves started in or ran.
fn listing(
    recording: &Recording,
    by_entry: &BTreeMap<Pc, Waves>,
    health: &mut Health,
) -> Arc<Listing> {
    if !recording.has_code_objects() {
        return recording.saved_listing().clone();
    }
    let mut program = Program::new(recording);
    for (entry, waves) in by_entry {
        program.block_at(*entry);
        waves.tally.by_address().into_iter().for_each(|(pc, _)| _ = program.block_at(pc));
    }
    let (blocks, code_health) = program.finish();
    health.merge(code_health);
    recording.share_listing(blocks)
}

fn kernels(
    recording: &Recording,
    listing: &Listing,
    by_entry: BTreeMap<Pc, Waves>,
    launches: &BTreeMap<Pc, decode::Dispatch>,
) -> Vec<KernelProfile> {
    let kernel_of = |entry: Pc| listing.symbol_at(entry).map_or(entry, |symbol| symbol.pc);
    let mut by_kernel = BTreeMap::<_, (Vec<Pc>, Waves)>::new();
    for (entry, waves) in by_entry {
        let (entries, all) = by_kernel.entry(kernel_of(entry)).or_default();
        entries.push(entry);
        all.merge(waves);
    }
    let is_alone = by_kernel.len() == 1;
    let profile = |(start, (entries, waves)): (Pc, (Vec<Pc>, Waves))| {
        let symbol = listing.symbol_at(entries[0]).cloned();
        let launched = || recording.launched_kernel().filter(|_| is_alone).map(Arc::from);
        let name = symbol.as_ref().map(|symbol| symbol.name().clone()).or_else(launched);
        let (mut rows, mut unmatched) = (Vec::new(), waves.tally.unmatched());
        for (pc, cost) in waves.tally.by_address() {
            match listing.row_at(pc) {
                Some(row) => rows.push((row, cost)),
                None => unmatched += cost,
            }
        }
        KernelProfile {
            name: name.unwrap_or_else(|| unnamed(start)),
            symbol,
            entries,
            launch: launches
                .values()
                .find(|launch| start.is_known() && kernel_of(launch.entry) == start)
                .copied(),
            waves: Some(waves.count),
            cut_off_waves: waves.cut_off,
            compute_units: Some(waves.units.len() as u64),
            total: waves.tally.total(),
            unmatched,
            rows,
            categories: waves.tally.by_category(),
            whole_wave_instructions: waves.whole_instructions,
        }
    };
    by_kernel.into_iter().map(profile).collect()
}

pub(super) fn unnamed(start: Pc) -> Arc<str> {
    match start {
        Pc::UNKNOWN => "(waves whose start is not in the trace)".into(),
        Pc { code_object: 0, address } => format!("(kernel at {address:#x})").into(),
        Pc { code_object, address } => {
            format!("(kernel at {address:#x} of code object {code_object})").into()
        }
    }
}
