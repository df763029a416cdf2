//! Puts an explanation into the words and the rows that the page shows.

use std::cmp::Reverse;

use serde_json::{Value, json};
use wavelens_analysis::decode::Pc;
use wavelens_analysis::explain::timeline::Kind;
use wavelens_analysis::explain::{
    CaveatKind, Explanation, Finding, KernelExplanation, Loop, MatrixTiming, Occupancy, Wait,
};
use wavelens_analysis::{Dispatch, Listing};

use super::NAME_WIDTH;
use crate::explain::words::whole;
use crate::text::{self, count, mean, percent};

/// The page shows the profile's health, which says the same.
const SAID_ELSEWHERE: [CaveatKind; 1] = [CaveatKind::NoSourceLines];
/// An operation needs to be charged one such part of a wait to get an arrow.
const LEAST_PART_OF_WAIT: u64 = 200;

pub(super) fn describe(dispatch: &Dispatch, explanation: &Explanation) -> Value {
    let (kernels, listing) = (&explanation.kernels, dispatch.listing());
    let mut loops: Vec<_> = kernels
        .iter()
        .enumerate()
        .flat_map(|kernel| kernel.1.loops.iter().map(move |each| (kernel, each)))
        .collect();
    loops.sort_by_key(|(_, each)| Reverse(each.own_cycles));
    json!({
        "kernels": kernels.iter().map(kernel).collect::<Value>(),
        "loops": loops.iter().map(|(kernel, each)| one_loop(listing, *kernel, each)).collect::<Value>(),
        "waits": kernels.iter().flat_map(|kernel| &kernel.waits).map(wait).collect::<Value>(),
    })
}

/// For each row, if the capture tells.
pub(super) fn exposed_cycles(listing: &Listing, explanation: &Explanation) -> Option<Vec<u64>> {
    let mut exposed = None;
    for row in explanation.kernels.iter().flat_map(|kernel| &kernel.rows) {
        if let Some(cycles) = row.exposed_cycles {
            exposed.get_or_insert_with(|| vec![0; listing.rows().len()])[row.site.row.index()] +=
                cycles;
        }
    }
    exposed
}

fn kernel(kernel: &KernelExplanation) -> Value {
    let caveats = kernel.caveats.iter().filter(|caveat| !SAID_ELSEWHERE.contains(&caveat.kind));
    let parts = kernel.parts.iter().map(|part| {
        json!({"name": part.activity.label(), "kind": Kind::of_activity(part.activity), "cycles": part.cycles})
    });
    json!({
        "name": kernel.name,
        "shortName": text::short_name(&kernel.name, NAME_WIDTH),
        "findings": kernel.findings.iter().map(finding).collect::<Value>(),
        "caveats": caveats.map(|caveat| &*caveat.message).collect::<Value>(),
        "facts": facts(kernel),
        "cycles": parts.collect::<Value>(),
    })
}

fn finding(finding: &Finding) -> Value {
    let suspicion = finding.suspicion.map(|suspicion| {
        format!(
            "{}. A trace cannot prove it; {} would.",
            suspicion.cause,
            suspicion.counters.join(", ")
        )
    });
    json!({
        "title": finding.title,
        "evidence": finding.evidence,
        "advice": finding.advice,
        "suspicion": suspicion,
        "gainShare": finding.max_gain_share,
        "rows": finding.sites.iter().map(|blame| blame.site.row).collect::<Vec<_>>(),
    })
}

fn facts(kernel: &KernelExplanation) -> Vec<(&'static str, String)> {
    let efficiency = kernel.main_loop().and_then(|main| matrix_efficiency(kernel, main));
    let life = kernel
        .cycles_per_wave
        .map(|life| format!("{} ± {}", whole(life.mean), whole(life.std_dev)));
    let share = |cycles| percent(kernel.share(cycles));
    let phases = kernel.phases.map(|phases| {
        [phases.prologue_cycles, phases.main_loop_cycles, phases.epilogue_cycles]
            .map(share)
            .join(", ")
    });
    let timing = (kernel.matrix_timing == Some(MatrixTiming::LeastGap))
        .then(|| "estimated from gaps".to_owned());
    let facts = [
        ("Main loop's matrix efficiency", efficiency),
        ("Matrix instruction lengths", timing),
        ("Traced waves", Some(count(kernel.waves))),
        ("Cycles for each wave", life),
        ("Exposed cycles", kernel.exposed_cycles.map(share)),
        ("Prologue, loop, epilogue", phases),
        ("Waves on a SIMD", occupancy(&kernel.occupancy)),
        ("Resources", Some(text::resources(&kernel.resources)).filter(|text| !text.is_empty())),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

fn matrix_efficiency(kernel: &KernelExplanation, each: &Loop) -> Option<String> {
    kernel.matrix_timing?;
    each.pipes.filter(|_| each.matrix_instructions > 0).map(|pipes| percent(pipes.matrix))
}

fn occupancy(occupancy: &Occupancy) -> Option<String> {
    let limits: Vec<_> = occupancy.limited_by.iter().map(|resource| resource.label()).collect();
    let limits = if limits.is_empty() {
        String::new()
    } else {
        format!(", limited by {}", limits.join(" and "))
    };
    Some(format!("up to {}{limits}", occupancy.achieved?.peak_waves_per_simd))
}

fn one_loop(
    listing: &Listing,
    (number, kernel): (usize, &KernelExplanation),
    each: &Loop,
) -> Value {
    let row =
        |address| listing.row_at(Pc::new(each.head.code_object, address)).unwrap_or(each.head.row);
    let parents =
        std::iter::successors(each.parent, |number| kernel.numbered_loop(*number)?.parent);
    let summary = [
        Some(percent(kernel.share(each.cycles))),
        each.trips.map(|trips| format!("{} trips", mean(trips.mean).trim_end_matches(".0"))),
        Some(format!("{} cycles each", whole(each.mean_iteration_cycles))),
        matrix_efficiency(kernel, each).map(|share| format!("matrix unit {share} busy")),
    ];
    json!({
        "kernel": number,
        "name": format!("Loop {}", each.number),
        "summary": summary.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        "header": each.head.row,
        "first": row(each.addresses[0]),
        "last": row(each.addresses[1]),
        "depth": parents.count(),
    })
}

/// Only operations that can have ended it: older ones had finished before.
fn wait(wait: &Wait) -> Value {
    let least_cycles = (wait.cycles / LEAST_PART_OF_WAIT).max(1);
    let sources = wait.operations.iter().filter(|each| each.charged_cycles >= least_cycles);
    let sources = sources.map(|each| json!({"row": each.site.row, "cycles": each.charged_cycles}));
    json!({"row": wait.site.row, "sources": sources.collect::<Value>()})
}
