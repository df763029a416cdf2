//! Puts the explanation of a kernel into the words that the page shows.

use std::sync::Arc;

use wavelens_analysis::explain::timeline::Kind;
use wavelens_analysis::explain::{
    self, CaveatKind, EditKind, KernelExplanation, Loop, MatrixTiming, Occupancy, ProposedEdit,
};

use super::data::{NAME_WIDTH, page_data};
use super::verdict;
use crate::explain::verdict::gain;
use crate::explain::words::{self, whole};
use crate::text::{self, count, percent};

/// The page shows the profile's health, which says the same.
const SAID_ELSEWHERE: [CaveatKind; 1] = [CaveatKind::NoSourceLines];

page_data! {
    pub(super) struct Kernel {
        name: Arc<str>,
        short_name: String,
        verdict: Option<verdict::Verdict>,
        findings: Vec<Finding>,
        /// What limits the trust in its figures.
        caveats: Vec<String>,
        /// Each a label and a value.
        facts: Vec<(&'static str, String)>,
        /// Where the wave cycles went.
        parts: Vec<Part>,
    }

    struct Finding {
        title: &'static str,
        evidence: String,
        advice: String,
        /// A cause that the trace cannot prove, and what the counters say of it.
        suspicion: Option<String>,
        gain: String,
        sites: Vec<Blamed>,
        edit: Option<Edit>,
    }

    struct Edit {
        /// What to do with each of the rows.
        action: &'static str,
        rows: Vec<usize>,
        /// The row in front of which they go.
        before: Option<usize>,
        /// What goes there in their place, if they stay where they are.
        insertion: Option<&'static str>,
        /// What a trace cannot show, and has to hold.
        must_hold: Option<&'static str>,
    }

    struct Blamed {
        row: usize,
        /// Of wave time.
        share: String,
    }

    struct Part {
        name: String,
        kind: Option<u8>,
        cycles: u64,
        /// Of wave time.
        share: f64,
    }
}

pub(super) fn kernel(kernel: &KernelExplanation) -> Kernel {
    let caveats = kernel.caveats.iter().filter(|caveat| !SAID_ELSEWHERE.contains(&caveat.kind));
    let parts = kernel.parts.iter().map(|part| Part {
        name: part.activity.label(),
        kind: Kind::of_activity(part.activity).map(Into::into),
        cycles: part.cycles,
        share: kernel.share(part.cycles),
    });
    Kernel {
        name: kernel.name.clone(),
        short_name: text::short_name(&kernel.name, NAME_WIDTH),
        verdict: verdict::describe(kernel),
        findings: kernel.findings.iter().map(|each| finding(kernel, each)).collect(),
        caveats: caveats.map(|caveat| caveat.message.clone()).collect(),
        facts: facts(kernel),
        parts: parts.collect(),
    }
}

fn finding(kernel: &KernelExplanation, finding: &explain::Finding) -> Finding {
    let sites = finding.sites.iter().map(|blame| Blamed {
        row: blame.site.row.index(),
        share: percent(kernel.share(blame.cycles)),
    });
    Finding {
        title: finding.title,
        evidence: finding.evidence.clone(),
        advice: finding.advice.clone(),
        suspicion: words::suspicion(finding),
        gain: gain(&finding.predicted_gain_share),
        sites: sites.collect(),
        edit: finding.edit.as_ref().map(edit),
    }
}

fn edit(edit: &ProposedEdit) -> Edit {
    Edit {
        action: match edit.kind {
            EditKind::MoveUp => "earlier",
            EditKind::LoadAhead => "load ahead",
            EditKind::LoosenWait => "loosen",
            EditKind::WaitLater => "wait later",
            EditKind::TakeTurns => "take turns",
            EditKind::WholeLines => "whole lines",
            _ => "move",
        },
        rows: edit.sites.iter().map(|site| site.row.index()).collect(),
        before: edit.before.as_ref().map(|site| site.row.index()),
        insertion: (edit.kind == EditKind::TakeTurns).then_some("one more barrier"),
        must_hold: edit.must_hold,
    }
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

pub(super) fn matrix_efficiency(kernel: &KernelExplanation, each: &Loop) -> Option<String> {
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
