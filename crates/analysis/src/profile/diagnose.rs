//! The issues that only show once a whole dispatch has been read.

use std::cmp::Reverse;

use wavelens_decode::Family;
use wavelens_machine::Target;

use super::{EngineSummary, Origin, Profile};
use crate::capture::Recording;
use crate::{Issue, IssueKind, Listing};

/// From gfx10 on, a compute unit's number has its shader array above these bits.
const UNIT_IN_ARRAY: u8 = 0x7f;

pub(super) fn add_issues(recording: &Recording, profile: &mut Profile) {
    let Profile { kernels, listing, engines, health, .. } = profile;
    if kernels.is_empty() {
        // Where waves may be in a file that was lost, there is nothing to say about the options.
        let lost = [IssueKind::UnreadableTrace, IssueKind::MissingWaves, IssueKind::ShortCount]
            .iter()
            .any(|kind| health.has(*kind));
        if !(lost || (engines.is_empty() && health.lacks_a_file())) {
            health.add(empty_issue(recording, engines, health.is_partial()));
        }
        return;
    }
    if kernels.iter().any(|kernel| kernel.unmatched.hits > 0) {
        health.add(unmatched_issue(listing));
    }
    if !listing.rows().is_empty() && listing.rows().iter().all(|row| row.source.line().is_none()) {
        health.add(Issue::new(IssueKind::NoSourceLines, "the code has no source lines"));
    }
    let has_samples = engines.iter().any(|engine| engine.counts.counter_samples > 0);
    if profile.origin != Origin::Totals && !recording.counter_names().is_empty() && !has_samples {
        health.add(Issue::new(
            IssueKind::NoCounterSamples,
            "counters were asked for, but none was sampled",
        ));
    }
}

pub(crate) fn unmatched_issue(listing: &Listing) -> Issue {
    if listing.rows().is_empty() {
        let message =
            "there is no code object or listing for what ran, so costs are known only by category";
        Issue::new(IssueKind::NoCode, message)
    } else {
        Issue::new(
            IssueKind::Unmatched,
            "some instructions could not be matched to code, and no row counts them",
        )
    }
}

fn empty_issue(recording: &Recording, engines: &[EngineSummary], is_partial: bool) -> Issue {
    if engines.is_empty() {
        return empty("its totals count no instruction").advise(
            "Most likely no wave ran on the compute unit of --att-target-cu. The .att files or \
             occupancy.json would tell where waves did run.",
        );
    }
    if is_partial && engines.iter().all(|engine| engine.counts.waves == 0) {
        return empty("no wave starts on the traced compute unit in the part that was kept");
    }
    misplaced_issue(recording, engines)
}

fn empty(message: &str) -> Issue {
    Issue::new(IssueKind::Empty, format_args!("the capture is empty: {message}"))
}

/// The SIMD that started the most waves, by preference in shader array 0, which alone can be traced.
fn busiest(engines: &[EngineSummary]) -> Option<(&EngineSummary, (u8, u8))> {
    let starts = engines.iter().flat_map(|engine| {
        engine.wave_starts.iter().map(move |(place, count)| (engine, *place, *count))
    });
    let best = starts.min_by_key(|(_, (cu, _), count)| (*cu > UNIT_IN_ARRAY, Reverse(*count)));
    best.map(|(engine, place, _)| (engine, place))
}

impl Profile {
    /// The shader engine, compute unit and SIMD that started the most waves, of those that a capture
    /// can be aimed at.
    #[doc(hidden)]
    pub fn busiest_simd(&self) -> Option<(u32, u8, u8)> {
        let (engine, (cu, simd)) = busiest(&self.engines)?;
        (cu <= UNIT_IN_ARRAY).then_some((engine.number, cu, simd))
    }
}

/// Compares where waves ran with where instructions were traced.
fn misplaced_issue(recording: &Recording, engines: &[EngineSummary]) -> Issue {
    let Some((engine, (cu, simd))) = busiest(engines) else {
        return empty("no wave ran on the traced shader engines").advise(
            "Most likely the kernel ran on other engines: widen --att-shader-engine-mask, or launch more waves.",
        );
    };

    let header_of =
        |number| recording.engines().iter().find(|engine| engine.number == number)?.header;
    let (header, target) =
        (header_of(engine.number), Target::usual(recording.family().unwrap_or(Family::Gfx9)));
    let unit = if *target.has_wgps { "workgroup processor" } else { "compute unit" };
    let ran = format!(
        "waves ran on {unit} {}, SIMD {simd}, of shader engine {}",
        cu & UNIT_IN_ARRAY,
        engine.number
    );
    let ran_where_traced = engines.iter().any(|engine| {
        header_of(engine.number).is_some_and(|header| {
            engine.wave_starts.keys().any(|(cu, simd)| {
                *cu == header.traced_cu && header.traced_simds >> (simd % 8) & 1 == 1
            })
        })
    });
    if header.is_some_and(|header| header.traced_simds == 0) {
        return empty(&format!("no SIMD was traced, though {ran}")).advise(format!(
            "On gfx9 --att-simd-select is a mask, and 0 selects nothing: use --att-simd-select 0xF --att-target-cu {cu}."
        ));
    }
    if ran_where_traced {
        return empty(&format!("waves ran on the traced {unit}, but left no instructions"))
            .advise("If it was captured with --att-no-detail, leave that out.");
    }
    let traced = header.map_or(format!("the traced {unit}"), |header| {
        let simd = if *target.traces_all_simds {
            String::new()
        } else {
            format!(", SIMD {}", header.traced_simds.trailing_zeros())
        };
        format!("the traced {unit} {}{simd}", header.traced_cu & UNIT_IN_ARRAY)
    });
    if cu > UNIT_IN_ARRAY {
        return empty(&format!("no wave ran on {traced}; {ran}, but in shader array 1, which cannot be traced"))
            .advise("Launch more waves, widen --att-shader-engine-mask, or confine the kernel with HSA_CU_MASK.");
    }
    let simds = if *target.traces_all_simds { 0xf } else { simd };
    let mask = engines
        .iter()
        .filter_map(|engine| 1u64.checked_shl(engine.number))
        .fold(0, |mask, bit| mask | bit);
    empty(&format!("no wave ran on {traced}, but {ran}")).advise(format!(
        "Most likely the grid is too small to reach every {unit}: capture again with --att-target-cu {cu} \
         --att-simd-select {simds:#x} --att-shader-engine-mask {mask:#x}, launch more waves, or confine the \
         kernel with HSA_CU_MASK."
    ))
}
