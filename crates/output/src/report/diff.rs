//! The comparison of two builds. Every pair is before, then after. Cycles are for the work of one
//! wave of the build before.

use wavelens_analysis::Dispatch;
use wavelens_analysis::diff::{self, Comparison, FindingChange, LineChange, LoopChange};
use wavelens_analysis::explain::RowFigures;

use super::data::{NAME_WIDTH, page_data};
use crate::explain::words::{address, whole};
use crate::text::{short_name, short_place};

page_data! {
    pub(super) struct Diff {
        kernels: Vec<KernelDiff>,
        /// Why there are no kernels, if there are none.
        absence: Option<String>,
        unpaired: Vec<String>,
    }

    struct KernelDiff {
        name: String,
        /// The dispatches that the details are of.
        dispatches: [Option<usize>; 2],
        verdict: String,
        /// As a share; 0 within the noise.
        significant_change: f64,
        /// What the verdict rests on.
        basis: String,
        why: Option<String>,
        /// How B's cycles are scaled, if a wave does another amount of work there.
        scaling: Option<String>,
        warnings: Vec<String>,
        findings: Vec<Change>,
        parts: Vec<Change>,
        loops: Vec<Change>,
        lines: Vec<Change>,
        pairs: Vec<Pair>,
    }

    struct Change {
        name: String,
        detail: String,
        cycles: [f64; 2],
    }

    struct Pair {
        #[cfg_attr(test, ts(type = r#""same" | "moved" | "changed" | "removed" | "added""#))]
        likeness: diff::Likeness,
        sites: [Option<Site>; 2],
        cycles: [f64; 2],
    }

    struct Site {
        row: usize,
        address: String,
        code_object: u64,
        text: String,
        place: Option<String>,
        is_in_loop: bool,
    }
}

/// The dispatches of one side, and the place of the first among those of the report.
pub(super) type Side<'a> = (&'a [Dispatch], usize);

pub(super) fn describe(comparison: &Comparison, sides: [Side<'_>; 2]) -> Diff {
    let only = [("before", &comparison.only_in_a), ("after", &comparison.only_in_b)];
    let unpaired = only.into_iter().flat_map(|(side, names)| {
        names.iter().map(move |name| format!("Only {side}: {}", short_name(name, NAME_WIDTH)))
    });
    let absence = match only.map(|(_, names)| names.is_empty()) {
        [true, true] => "Neither capture holds any instructions, so there is nothing to compare.",
        [true, false] => "The baseline holds no instructions, so there is nothing to compare.",
        [false, true] => "The capture holds no instructions, so there is nothing to compare.",
        [false, false] => {
            "The captures have no kernel of the same name. Give the files of one dispatch as the \
             capture and of one as --baseline, or run wavelens diff with --kernel-a and --kernel-b."
        }
    };
    Diff {
        kernels: comparison.kernels.iter().map(|each| kernel(each, sides)).collect(),
        absence: comparison.kernels.is_empty().then(|| absence.to_owned()),
        unpaired: unpaired.collect(),
    }
}

/// Several runs can have one id, and several dispatches one location.
pub(super) fn position(dispatches: &[Dispatch], location: &str, id: Option<u64>) -> Option<usize> {
    let is_it = |it: &Dispatch| it.number() == id && it.location().to_string_lossy() == location;
    dispatches.iter().position(is_it)
}

fn kernel(kernel: &diff::KernelDiff, sides: [Side<'_>; 2]) -> KernelDiff {
    let (scaling, kernel) = (crate::diff::scaling(kernel), &kernel.for_equal_work());
    let (both, verdict) = ([&kernel.a, &kernel.b], &kernel.verdict);
    let site = |RowFigures { site, .. }: &RowFigures| Site {
        row: site.row.index(),
        address: address(site),
        code_object: site.code_object,
        text: site.instruction.to_string(),
        place: site.source.line().map(short_place),
        is_in_loop: site.in_loop.is_some(),
    };
    let pairs = kernel.instructions.iter().map(|pair| Pair {
        likeness: pair.likeness,
        sites: [&pair.a, &pair.b].map(|row| row.as_ref().map(site)),
        cycles: [pair.change.a_cycles, pair.change.b_cycles],
    });
    let dispatch = |side: usize| {
        let ((dispatches, first), own) = (sides[side], both[side]);
        Some(first + position(dispatches, &own.median_location, own.median_dispatch)?)
    };
    let figures = both.map(|side| match verdict.basis {
        diff::Basis::Elapsed => crate::diff::elapsed(&side.figures),
        _ => Some(format!("{} cycles for each wave", whole(side.cycles_per_wave))),
    });
    KernelDiff {
        name: either(both.map(|side| Some(short_name(&side.name, NAME_WIDTH)))),
        dispatches: [0, 1].map(dispatch),
        verdict: crate::diff::verdict(verdict),
        significant_change: if verdict.is_significant() { verdict.change_share } else { 0.0 },
        basis: format!(
            "Judged {}: {}",
            crate::diff::basis(verdict).replace("elapsed", "by elapsed time"),
            either(figures)
        ),
        why: crate::diff::why(kernel),
        scaling,
        warnings: kernel.mismatches.iter().map(|each| each.message.clone()).collect(),
        findings: kernel.findings.iter().map(finding).collect(),
        parts: kernel.parts.iter().map(|it| change(&it.activity.label(), "", it.change)).collect(),
        loops: kernel.loops.iter().map(one_loop).collect(),
        lines: kernel.lines.iter().map(line).collect(),
        pairs: pairs.collect(),
    }
}

fn change(name: &str, detail: &str, change: diff::Change) -> Change {
    let cycles = [change.a_cycles, change.b_cycles];
    Change { name: name.to_owned(), detail: detail.to_owned(), cycles }
}

/// One text where both sides agree or only one has it; else both.
fn either(sides: [Option<String>; 2]) -> String {
    match sides {
        [Some(a), Some(b)] if a != b => format!("{a} → {b}"),
        [a, b] => b.or(a).unwrap_or_default(),
    }
}

fn fate<T>(a: &Option<T>, b: &Option<T>) -> &'static str {
    match (a, b) {
        (None, _) => "came",
        (_, None) => "went",
        _ => "",
    }
}

fn finding(each: &FindingChange) -> Change {
    let title = each.b.as_ref().or(each.a.as_ref()).map_or("", |finding| finding.title);
    change(title, each.fate.label(), each.change)
}

fn line(each: &LineChange) -> Change {
    change(
        &either([&each.a, &each.b].map(|frame| frame.as_ref().map(short_place))),
        "",
        each.change,
    )
}

fn one_loop(each: &LoopChange) -> Change {
    let [number, trips, cycles, _, matrix] = crate::diff::loop_figures(each).map(either);
    let details = [
        (fate(&each.a, &each.b).to_owned(), ""),
        (trips, " trips"),
        (cycles, " cycles each"),
        (matrix, " matrix efficiency"),
    ];
    let details = details.iter().filter(|(figure, _)| !figure.is_empty());
    let details: Vec<_> = details.map(|(figure, unit)| format!("{figure}{unit}")).collect();
    change(&format!("Loop {number}"), &details.join(" · "), each.change)
}
