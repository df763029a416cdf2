//! How far an explanation can be trusted.

use std::collections::BTreeMap;

use serde::Serialize;
use wavelens_machine::Assumption;

use super::code::Code;
use super::{KernelExplanation, RowFigures, missed};
use crate::{KernelProfile, Origin, Profile};

/// With fewer waves, or fewer instructions in all, one accident can decide a figure.
const ENOUGH_WAVES: u64 = 8;
const ENOUGH_INSTRUCTIONS: u64 = 1000;
/// Lines are collapsed if one has this share of the rows, in a kernel of at least so many.
const COLLAPSED_SHARE: f64 = 0.9;
const COLLAPSED_ROWS: usize = 32;

/// The kinds of [`Caveat`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CaveatKind {
    /// Part of what ran is missing.
    LostData,
    /// There are totals, and no waves.
    TotalsOnly,
    /// There is no code.
    NoCode,
    /// Few waves or instructions were traced.
    SmallSample,
    /// Most instructions have no source line.
    NoSourceLines,
    /// Nearly all instructions have the same source line.
    CollapsedSourceLines,
    /// Waves lived for too long to tell what hid their cycles.
    LongWaves,
    /// Markers close regions that were never opened.
    UnbalancedMarkers,
    /// There was more shader data than memory.
    TooManyMarkers,
    /// The capture does not name its GPU, and several fit.
    AssumedGpu,
    /// Its GPU is not one that this version knows.
    UnknownGpu,
    /// Some instructions that ran are not understood.
    UnknownInstructions,
    /// Every traced wave left before the kernel's work.
    MissedTheWork,
    /// Some waves left at once, and the figures leave them out.
    EarlyExits,
}

/// A reason to be careful with the figures of one kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Caveat {
    /// Its kind.
    pub kind: CaveatKind,
    /// Whole sentences.
    pub message: String,
}

/// What only the pass knows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trouble {
    pub pass_was_partial: bool,
    pub outran_window: bool,
    pub stray_marker_closes: u64,
    pub markers_outgrew_memory: bool,
}

pub(super) fn of(
    dispatch: &Profile,
    code: &Code<'_>,
    profile: &KernelProfile,
    kernel: &KernelExplanation,
    trouble: Trouble,
) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    let mut add = |kind, message: &str| caveats.push(Caveat { kind, message: message.to_owned() });
    if dispatch.health.is_partial() || trouble.pass_was_partial {
        add(
            CaveatKind::LostData,
            "Part of what ran is missing: trip counts may be short, waits may be charged to the \
             wrong operations, and the size of the grid is not judged.",
        );
    }
    if dispatch.origin == Origin::Totals {
        add(
            CaveatKind::TotalsOnly,
            "Totals cannot tell exposed from hidden cycles, what a wait waited for, who came last \
             to a barrier, trip counts, the use of pipes or, without occupancy.json, the elapsed \
             time and the occupancy reached. Findings that need those are not looked for.",
        );
    }
    if kernel.rows.is_empty() {
        add(
            CaveatKind::NoCode,
            "Without code there are no loops, waits, barriers or matrix figures, and few findings: \
             waits and barriers count as other waits, and matrix instructions as VALU.",
        );
    }
    let missed = missed::message(code, profile, kernel).filter(|_| !dispatch.health.is_partial());
    if let Some(message) = &missed {
        add(CaveatKind::MissedTheWork, message);
    }
    if let Some(early) = kernel.paths.early.as_ref().filter(|_| kernel.paths.leaves_out_early) {
        let at = early
            .longest_jump
            .as_ref()
            .map(|site| format!(" by the branch at {:#x}", site.address));
        let message = format!(
            "{} of {} waves leave{} after at most {} instructions and {:.0} cycles on average. The \
             figures are for the {} that work; --all-waves counts all.",
            early.waves,
            early.waves + kernel.waves,
            at.unwrap_or_default(),
            early.instructions.max,
            early.cycles.mean,
            kernel.waves,
        );
        add(CaveatKind::EarlyExits, &message);
    }
    if let Some(assumption) = &code.choice.assumption {
        let is_unknown = matches!(assumption, Assumption::UnknownName(_));
        let kind = if is_unknown { CaveatKind::UnknownGpu } else { CaveatKind::AssumedGpu };
        add(kind, &format!("{} --gpu chooses.", code.choice));
    }
    let mut unknown =
        kernel.rows.iter().filter(|row| !code.machine[row.site.row.index()].is_known());
    if let Some(RowFigures { site, .. }) = unknown.next() {
        let message = format!(
            "Some instructions are not understood ({}, such as {} at {:#x}), and are taken to \
             depend on everything.",
            1 + unknown.count(),
            code.machine[site.row.index()].mnemonic,
            site.address
        );
        add(CaveatKind::UnknownInstructions, &message);
    }
    if missed.is_none() && (kernel.waves < ENOUGH_WAVES || profile.total.hits < ENOUGH_INSTRUCTIONS)
    {
        let message = format!(
            "The sample is small (waves: {}, instructions: {}), so another run may differ. Trace \
             more with --att-shader-engine-mask.",
            kernel.waves, profile.total.hits
        );
        add(CaveatKind::SmallSample, &message);
    }
    if let Some((kind, message)) = source_lines(kernel) {
        add(kind, &message);
    }
    if trouble.outran_window {
        add(
            CaveatKind::LongWaves,
            "Some waves ran for over 268 million cycles, beyond which all cycles count as exposed.",
        );
    }
    if trouble.markers_outgrew_memory {
        add(
            CaveatKind::TooManyMarkers,
            "The shader data of some engines did not fit in memory, and regions leave it out.",
        );
    }
    if trouble.stray_marker_closes > 0 {
        let count = trouble.stray_marker_closes;
        add(
            CaveatKind::UnbalancedMarkers,
            &format!("Markers closed a region while none was open ({count} of them)."),
        );
    }
    caveats
}

fn source_lines(kernel: &KernelExplanation) -> Option<(CaveatKind, String)> {
    let mut rows_by_line = BTreeMap::<_, usize>::new();
    for frame in kernel.rows.iter().filter_map(|row| row.site.source.line()) {
        *rows_by_line.entry((&frame.file, frame.line)).or_default() += 1;
    }
    let with_line: usize = rows_by_line.values().sum();
    if 2 * with_line < kernel.rows.len() {
        let message = "Source lines are absent, so places are given by loop and address. Compile \
                       with -g or -gline-tables-only.";
        return Some((CaveatKind::NoSourceLines, message.to_owned()));
    }
    let ((file, line), rows) = rows_by_line.into_iter().max_by_key(|(_, rows)| *rows)?;
    (with_line >= COLLAPSED_ROWS && rows as f64 >= COLLAPSED_SHARE * with_line as f64).then(|| {
        let message = format!(
            "Nearly all instructions claim to come from {file}:{}, so go by loop and address.",
            line.unwrap_or_default()
        );
        (CaveatKind::CollapsedSourceLines, message)
    })
}
