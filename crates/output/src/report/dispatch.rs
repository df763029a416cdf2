//! Makes the parts of one dispatch.

use serde_json::{Value, json};
use wavelens_analysis::explain::timeline::Timeline;
use wavelens_analysis::explain::{self, Explanation, WaveChoice};
use wavelens_analysis::{Clocks, Cost, Dispatch, Engine};

use super::part::{self, Numbers, Part};
use super::waves::{Encoded, Encoder, Plan};
use super::{Options, budget, code, explanation, issues};
use crate::text;

/// The overview is read before the first paint, and walked for every frame that shows it all.
const OVERVIEW_BLOCKS: u64 = 60_000;
const FEWEST_BLOCK_INSTRUCTIONS: u64 = 32;
/// For each curve, over all engines.
const CURVE_STEPS: usize = 40_000;

pub(super) struct Built {
    /// In the order in which the page needs them.
    pub parts: Vec<Part>,
    pub waves_left_out: u64,
}

pub(super) fn total(dispatch: &Dispatch) -> Cost {
    dispatch.profile().kernels.iter().map(|kernel| kernel.total).sum()
}

/// `budgets` has the instructions that each engine may keep. Without it, all are kept.
pub(super) fn build(
    number: usize,
    dispatch: &Dispatch,
    options: &Options<'_>,
    budgets: Option<&[u64]>,
) -> Built {
    let (profile, explained) = (dispatch.profile(), explain(dispatch));
    let timeline = Timeline::new(dispatch, &explained);
    let instructions: u64 = budget::instructions(dispatch).sum();
    let details = explained.kernels.iter().flat_map(|kernel| &kernel.wave_details);
    let plan = Plan {
        timeline: &timeline,
        block_instructions: (instructions / OVERVIEW_BLOCKS).max(FEWEST_BLOCK_INSTRUCTIONS)
            as usize,
        regions: details.map(|wave| (wave.name.id, &wave.regions[..])).collect(),
    };
    let engines = encode(number, dispatch, &plan, budgets);
    let clocks = Clocks::align_or_estimate(
        &engines.iter().map(|engine| engine.clock.clone()).collect::<Vec<_>>(),
    );

    let (mut overview, mut chunks, mut waves_left_out) = (Numbers::default(), Vec::new(), 0);
    let mut described = Vec::new();
    for ((encoded, summary), offset) in
        engines.into_iter().zip(&profile.engines).zip(&clocks.offset_cycles)
    {
        let curves = encoded.curves.finish(CURVE_STEPS / profile.engines.len());
        described.push(json!({
            "number": summary.number,
            "offset": offset,
            "occupancy": curves.occupancy,
            "otherSimd": curves.other_simd,
            "counters": curves.counters,
            "waves": Value::Array(encoded.waves),
        }));
        overview.append(&encoded.overview);
        chunks.extend(encoded.chunks);
        waves_left_out += encoded.left_out;
    }

    let total = total(dispatch);
    let figures = json!({
        "gpu": text::gpu(dispatch),
        "gfxip": dispatch.gfxip(),
        "location": text::location(dispatch),
        "issues": issues(&profile.health),
        "hasStallAndIdle": profile.has_stall_and_idle,
        "total": {"hits": total.hits, "latency": total.latency},
        "engines": described,
        "counterNames": dispatch.counter_names(),
        "clocks": if clocks.aligned { "aligned" } else if clocks.estimated { "estimated" } else { "own" },
        "shaderHz": clocks.shader_hz,
        "blockInstructions": plan.block_instructions,
    });
    let mut code = code::describe(dispatch, &timeline, options.source_root.as_deref());
    if let Some(exposed) = explanation::exposed_cycles(dispatch.listing(), &explained) {
        code["costs"]["exposed"] = exposed.into();
    }
    let whole = joined([figures, code, explanation::describe(dispatch, &explained)]);
    let first = [
        part::json(&number.to_string(), &whole),
        overview.into_part(&format!("{number}-overview")),
    ];
    Built { parts: first.into_iter().chain(chunks).collect(), waves_left_out }
}

/// Regions come with the details of waves, which take memory and are not needed otherwise.
fn explain(dispatch: &Dispatch) -> Explanation {
    let mut options = explain::Options::default();
    if dispatch.profile().engines.iter().any(|engine| engine.counts.shader_data > 0) {
        options.waves = WaveChoice::All;
    }
    dispatch.explain(&options)
}

fn encode(
    number: usize,
    dispatch: &Dispatch,
    plan: &Plan<'_>,
    budgets: Option<&[u64]>,
) -> Vec<Encoded> {
    let summaries = &dispatch.profile().engines;
    let start = |engine: &Engine| {
        let position = summaries.partition_point(|summary| summary.number < engine.number);
        let first_id = summaries[..position].iter().map(|summary| summary.counts.waves).sum();
        let room = budgets.and_then(|budgets| budgets.get(position)).copied().unwrap_or(u64::MAX);
        Encoder::new(plan, format!("{number}-{}", engine.number), first_id, room)
    };
    dispatch.fold(start, Encoder::finish).value
}

fn joined(objects: [Value; 3]) -> Value {
    let members = objects.into_iter().filter_map(|object| match object {
        Value::Object(members) => Some(members),
        _ => None,
    });
    members.flatten().collect()
}
