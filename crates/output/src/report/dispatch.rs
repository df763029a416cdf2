//! Makes the parts of one dispatch.

use std::collections::BTreeMap;
use std::path::Path;

use wavelens_analysis::explain::timeline::{self, Timeline};
use wavelens_analysis::explain::{self, Explanation, WaveChoice};
use wavelens_analysis::{self as analysis, Clocks};

use super::data::page_data;
use super::part::{self, Numbers, Part};
use super::waves::{Encoded, Encoder, Plan, WaveData};
use super::{budget, code, explanation, flow, index, main_loop, pipes};
use crate::text;

/// The overview is read before the first paint, and walked for every frame that shows it all.
const OVERVIEW_BLOCKS: u64 = 60_000;
const FEWEST_BLOCK_INSTRUCTIONS: u64 = 32;
/// So many waves are listed one by one, and about as many summaries stand for the rest.
const LISTED_WAVES: u64 = 40_000;
/// For each curve, over all engines.
const CURVE_STEPS: usize = 40_000;

page_data! {
    pub(super) struct Dispatch {
        gpu: Option<String>,
        location: String,
        /// What is worth knowing, and no warning.
        notes: Vec<String>,
        #[serde(flatten)]
        code: code::Code,
        #[serde(flatten)]
        flow: flow::Flow,
        kernels: Vec<explanation::Kernel>,
        main_loops: Vec<main_loop::MainLoop>,
        pipes: Vec<pipes::Pipe>,
        engines: Vec<Engine>,
        counter_names: Vec<String>,
        clocks: Alignment,
        shader_hz: Option<f64>,
        /// How many instructions one block of the overview sums up.
        block_instructions: usize,
    }

    struct Engine {
        number: u32,
        /// Added to the times of its waves and steps, it gives the shared axis.
        offset: i64,
        occupancy: Steps,
        other_simd: Steps,
        counters: Vec<Steps>,
        waves: Vec<WaveData>,
    }

    /// A value that holds from each time to the next, and is 0 before the first.
    struct Steps {
        times: Vec<i64>,
        values: Vec<f32>,
    }

    enum Alignment {
        Aligned,
        Estimated,
        Own,
    }
}

impl From<timeline::Steps> for Steps {
    fn from(steps: timeline::Steps) -> Steps {
        Steps { times: steps.times, values: steps.values }
    }
}

#[derive(Default)]
pub(super) struct Built {
    /// In the order in which the page needs them.
    pub parts: Vec<Part>,
    pub waves_left_out: u64,
    pub waves_summarised: u64,
}

/// `budgets` has the instructions that each engine may keep. Without it, all are kept.
pub(super) fn build(
    number: usize,
    dispatch: &analysis::Dispatch,
    source_root: Option<&Path>,
    budgets: Option<&[u64]>,
) -> Built {
    let (profile, explained) = (dispatch.profile(), explain(dispatch));
    let timeline = Timeline::new(dispatch, &explained);
    let plan = plan(dispatch, &explained, &timeline);
    let encoded = encode(number, dispatch, &plan, budgets);
    let readings: Vec<_> = encoded.iter().map(|engine| engine.clock.clone()).collect();
    let clocks = Clocks::align_or_estimate(&readings);

    let (mut built, mut overview) = (Built::default(), Numbers::default());
    let (mut engines, mut main_loops) = (Vec::new(), BTreeMap::new());
    for ((own, summary), offset) in
        encoded.into_iter().zip(&profile.engines).zip(clocks.offset_cycles)
    {
        let curves = own.curves.finish(CURVE_STEPS / profile.engines.len());
        engines.push(Engine {
            number: summary.number,
            offset,
            occupancy: curves.occupancy.into(),
            other_simd: curves.other_simd.into(),
            counters: curves.counters.into_iter().map(Into::into).collect(),
            waves: own.waves,
        });
        for (kernel, mean) in
            own.main_loops.into_iter().filter_map(|(kernel, it)| Some((kernel, it.finish()?)))
        {
            let (loop_number, _) = plan.main_loops[&kernel];
            main_loops
                .entry(kernel)
                .or_insert_with(|| main_loop::describe(kernel, loop_number, summary.number, &mean));
        }
        overview.append(&own.overview);
        built.parts.extend(own.chunks);
        built.waves_left_out += own.left_out;
        built.waves_summarised += own.summarised;
    }

    let notes = profile.health.issues().iter().filter(|issue| !index::is_warning(issue));
    let whole = Dispatch {
        gpu: text::gpu(dispatch),
        location: text::location(dispatch),
        notes: notes.map(index::sentences).collect(),
        code: code::describe(dispatch, &explained, &timeline, source_root),
        flow: flow::describe(dispatch, &explained, &timeline),
        kernels: explained.kernels.iter().map(explanation::kernel).collect(),
        main_loops: main_loops.into_values().collect(),
        pipes: pipes::describe(dispatch.target().target, &explained),
        engines,
        counter_names: dispatch.counter_names().to_vec(),
        clocks: match (clocks.aligned, clocks.estimated) {
            (true, _) => Alignment::Aligned,
            (_, true) => Alignment::Estimated,
            _ => Alignment::Own,
        },
        shader_hz: clocks.shader_hz,
        block_instructions: plan.block_instructions,
    };
    let first = [
        part::json(&number.to_string(), &whole),
        overview.into_part(&format!("{number}-overview")),
    ];
    built.parts.splice(..0, first);
    built
}

fn waves(dispatch: &analysis::Dispatch) -> impl Iterator<Item = u64> {
    dispatch.profile().engines.iter().map(|engine| engine.counts.waves)
}

/// Regions come with the details of waves, which take memory and are not needed otherwise.
fn explain(dispatch: &analysis::Dispatch) -> Explanation {
    let mut options = explain::Options::default();
    let has_regions = dispatch.profile().engines.iter().any(|engine| engine.counts.shader_data > 0);
    if has_regions && waves(dispatch).sum::<u64>() <= LISTED_WAVES {
        options.waves = WaveChoice::All;
    }
    dispatch.explain(&options)
}

fn plan<'a>(
    dispatch: &analysis::Dispatch,
    explained: &'a Explanation,
    timeline: &'a Timeline<'a>,
) -> Plan<'a> {
    let instructions: u64 = budget::instructions(dispatch).sum();
    let details = explained.kernels.iter().flat_map(|kernel| &kernel.wave_details);
    let main_loops = explained.kernels.iter().enumerate().filter_map(|(place, kernel)| {
        let lanes = kernel.resources.wave_size.unwrap_or(*dispatch.target().target.wave_size);
        Some((place, (kernel.main_loop()?.number, lanes)))
    });
    Plan {
        timeline,
        block_instructions: (instructions / OVERVIEW_BLOCKS).max(FEWEST_BLOCK_INSTRUCTIONS)
            as usize,
        regions: details.map(|wave| (wave.name.id, &wave.regions[..])).collect(),
        single_waves: budget::level(waves(dispatch).collect(), LISTED_WAVES),
        waves_in_summary: waves(dispatch).sum::<u64>().div_ceil(LISTED_WAVES),
        main_loops: main_loops.collect(),
    }
}

fn encode(
    number: usize,
    dispatch: &analysis::Dispatch,
    plan: &Plan<'_>,
    budgets: Option<&[u64]>,
) -> Vec<Encoded> {
    let summaries = &dispatch.profile().engines;
    let start = |engine: &analysis::Engine| {
        let position = summaries.partition_point(|summary| summary.number < engine.number);
        let first_id = summaries[..position].iter().map(|summary| summary.counts.waves).sum();
        let room = budgets.and_then(|budgets| budgets.get(position)).copied().unwrap_or(u64::MAX);
        Encoder::new(plan, format!("{number}-{}", engine.number), first_id, room)
    };
    dispatch.fold(start, Encoder::finish).value
}
