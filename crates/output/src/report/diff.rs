//! The comparison of a capture with its baseline.

use serde_json::{Value, json};
use wavelens_analysis::diff::{
    self, Basis, Change, FindingChange, KernelDiff, LineChange, LoopChange, Run, Side,
};
use wavelens_analysis::explain::{Loop, RowFigures};
use wavelens_analysis::{Capture, Dispatch};

use super::NAME_WIDTH;
use crate::explain::words::whole;
use crate::text::{percent, short_name, short_place};

pub(super) fn describe(baseline: &Capture, capture: &Capture) -> Value {
    let comparison = diff::compare(&Run::all(baseline), &Run::all(capture));
    let kernels = comparison.kernels.iter().map(|each| {
        // The report lists the baseline's dispatches after the capture's.
        let before = position(baseline, &each.a).map(|at| at + capture.dispatches().len());
        kernel(each, [before, position(capture, &each.b)])
    });
    let only = [("before", &comparison.only_in_a), ("after", &comparison.only_in_b)];
    let unpaired = only.into_iter().flat_map(|(side, names)| {
        names.iter().map(move |name| format!("Only {side}: {}", short_name(name, NAME_WIDTH)))
    });
    json!({"kernels": kernels.collect::<Value>(), "unpaired": unpaired.collect::<Value>()})
}

/// The dispatch that the details of a side are of.
fn position(capture: &Capture, side: &Side) -> Option<usize> {
    let ran_it = |dispatch: &Dispatch| {
        dispatch.profile().kernels.iter().any(|kernel| kernel.name == side.name)
    };
    capture
        .dispatches()
        .iter()
        .position(|each| each.number() == side.median_dispatch && ran_it(each))
}

fn kernel(kernel: &KernelDiff, dispatches: [Option<usize>; 2]) -> Value {
    let KernelDiff { a, b, verdict, .. } = kernel;
    let basis =
        if verdict.basis == Basis::WaveCycles { "" } else { ", by a SIMD's time for each wave" };
    let site = |row: &RowFigures| {
        json!({
            "row": row.site.row,
            "address": format!("{:#x}", row.site.address),
            "text": row.site.instruction,
            "place": row.site.source.line().map(short_place),
            "loop": row.site.in_loop,
        })
    };
    let pairs = kernel.instructions.iter().map(|pair| {
        json!({
            "likeness": pair.likeness,
            "sites": [pair.a.as_ref().map(site), pair.b.as_ref().map(site)],
            "cycles": [pair.change.a_cycles, pair.change.b_cycles],
        })
    });
    let parts = kernel.parts.iter().map(|part| change(&part.activity.label(), "", part.change));
    json!({
        "name": either([a, b].map(|side| Some(short_name(&side.name, NAME_WIDTH)))),
        "dispatches": dispatches,
        "verdict": format!("{}{basis}", crate::diff::verdict(verdict)),
        "significantChange": if verdict.is_significant() { verdict.change_share } else { 0.0 },
        "cycles": [a.cycles_per_wave, b.cycles_per_wave],
        "warnings": kernel.mismatches.iter().map(|each| &*each.message).collect::<Value>(),
        "findings": kernel.findings.iter().map(finding).collect::<Value>(),
        "parts": parts.collect::<Value>(),
        "loops": kernel.loops.iter().map(one_loop).collect::<Value>(),
        "lines": kernel.lines.iter().map(line).collect::<Value>(),
        "pairs": pairs.collect::<Value>(),
    })
}

fn change(name: &str, detail: &str, change: Change) -> Value {
    json!({"name": name, "detail": detail, "cycles": [change.a_cycles, change.b_cycles]})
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

fn finding(each: &FindingChange) -> Value {
    let title = each.b.as_ref().or(each.a.as_ref()).map_or("", |finding| finding.title);
    change(title, fate(&each.a, &each.b), each.change)
}

fn line(each: &LineChange) -> Value {
    change(
        &either([&each.a, &each.b].map(|frame| frame.as_ref().map(short_place))),
        "",
        each.change,
    )
}

fn one_loop(each: &LoopChange) -> Value {
    let figure =
        |of: fn(&Loop) -> Option<String>| either([&each.a, &each.b].map(|side| of(side.as_ref()?)));
    let matrix =
        figure(|one| Some(percent(one.pipes.filter(|_| one.matrix_instructions > 0)?.matrix)));
    let details = [
        (fate(&each.a, &each.b).to_owned(), ""),
        (figure(|one| Some(whole(one.trips?.mean))), " trips"),
        (figure(|one| Some(whole(one.mean_iteration_cycles))), " cycles each"),
        (matrix, " matrix efficiency"),
    ];
    let details = details.iter().filter(|(figure, _)| !figure.is_empty());
    let details: Vec<_> = details.map(|(figure, unit)| format!("{figure}{unit}")).collect();
    let name = format!("Loop {}", figure(|one| Some(one.number.to_string())));
    change(&name, &details.join(" · "), each.change)
}
