//! The output of `wavelens info`: what a capture holds, and its health.

use std::io::{self, Write};

use serde_json::{Value, json};
use wavelens_analysis::decode::Header;
use wavelens_analysis::machine::Target;
use wavelens_analysis::{
    Capture, CodeOrigin, Counters, Dispatch, Engine, EngineSummary, IssueKind, KernelProfile,
    Origin, Profile,
};

use crate::Column::{Figure, Label};
use crate::text::{self, count, counted, percent};
use crate::{Overview, Page, Table, json as shared};

/// One line that tells a dispatch from all others.
pub(crate) fn title(dispatch: &Dispatch) -> String {
    let origin = match dispatch.profile().origin {
        Origin::Traces => ".att files",
        Origin::Json => "JSON",
        _ => "saved totals only",
    };
    let gpu = text::gpu(dispatch).map(|gpu| format!(" on {gpu}")).unwrap_or_default();
    format!(
        "== {}{gpu}, from {origin}: {}",
        text::dispatch_label(dispatch),
        text::location(dispatch)
    )
}

/// How much of a kernel the figures cover.
pub(crate) fn coverage(profile: &Profile, kernel: &KernelProfile) -> String {
    let mut waves = kernel.waves.map_or("Unknown waves".into(), |waves| counted(waves, "wave"));
    if kernel.cut_off_waves > 0 {
        waves += &format!(" ({} cut off)", count(kernel.cut_off_waves));
    }
    if let Some(units) = kernel.compute_units {
        waves += &format!(" on {}", counted(units, "compute unit"));
    }
    let executed = counted(kernel.total.hits, "instruction");
    // Saved totals hold only what was matched.
    let matched = match profile.origin {
        Origin::Totals => String::new(),
        _ => format!("{} matched to code, ", percent(kernel.matched_share())),
    };
    let with_line = percent(kernel.source_share(&profile.listing));
    format!(
        "{waves}; {executed}, {} cycles; {matched}{with_line} with a source line",
        count(kernel.total.latency)
    )
}

/// Writes each dispatch's kernels, engines and issues.
pub fn write_table(page: &mut Page<'_>, capture: &Capture) -> io::Result<()> {
    capture.health().issues().iter().try_for_each(|issue| page.issue(issue))?;
    Overview::of(capture.dispatches().iter().map(|it| (it, &it.profile().kernels))).write(page)?;
    for (index, dispatch) in capture.dispatches().iter().enumerate() {
        let profile = dispatch.profile();
        if index > 0 {
            page.line("")?;
        }
        page.heading(&title(dispatch))?;
        for kernel in &profile.kernels {
            page.heading(&text::short_name(&kernel.name, page.width()))?;
            page.paragraph(&coverage(profile, kernel))?;
            let resources = text::resources(&dispatch.resources(kernel));
            if !resources.is_empty() {
                page.paragraph(&format!("Resources: {resources}"))?;
            }
            dispatch.counters(kernel).iter().try_for_each(|it| page.paragraph(&counters(it)))?;
        }
        let (rows, snapshots) =
            (profile.listing.rows().len() as u64, dispatch.source_snapshots().len() as u64);
        let code = code_origin(profile).map_or("none".into(), |origin| {
            format!("{} from {origin}", counted(rows, "instruction"))
        });
        page.paragraph(&format!("Code: {code}; {}", counted(snapshots, "source snapshot")))?;
        if !dispatch.counter_names().is_empty() {
            page.paragraph(&format!("Counters: {}", dispatch.counter_names().join(", ")))?;
        }
        engines(dispatch).write(page)?;
        profile.health.issues().iter().try_for_each(|issue| page.issue(issue))?;
        if profile
            .health
            .issues()
            .iter()
            .all(|issue| issue.kind.is_note() || issue.kind == IssueKind::CountersLeftOut)
            && profile.origin != Origin::Totals
        {
            page.line("Health: whole")?;
        }
    }
    Ok(())
}

fn counters(counters: &Counters) -> String {
    let bare = counters.values.iter().filter(|(name, _)| !name.ends_with("_sum"));
    let (zero, others): (Vec<_>, Vec<_>) = bare.partition(|(_, value)| **value == 0.0);
    let figure = |value: f64| match value.fract() == 0.0 && value > 0.0 {
        true => count(value as u64),
        false => format!("{value:.2}"),
    };
    let mut parts: Vec<_> =
        others.iter().map(|(name, value)| format!("{name}={}", figure(**value))).collect();
    parts.extend(zero.iter().map(|(name, _)| format!("{name}=0")));
    format!(
        "Hardware counters, median of {}: {}",
        counted(counters.launches as u64, "launch"),
        parts.join(" ")
    )
}

fn code_origin(profile: &Profile) -> Option<&'static str> {
    match profile.listing.origin() {
        CodeOrigin::None => None,
        CodeOrigin::SavedListing => Some("the saved listing"),
        CodeOrigin::CodeObjects => Some("code objects"),
        _ => Some("code objects and the saved listing"),
    }
}

fn engines(dispatch: &Dispatch) -> Table {
    let figures = [
        "traced\nwaves",
        "instructions",
        "all wave\nstarts",
        "all wave\nends",
        "launches",
        "events",
        "counter\nsamples",
        "shader\ndata",
        "real\ntime",
        "other\nSIMD",
    ];
    let mut table =
        Table::new([Figure("engine"), Label("traced")].into_iter().chain(figures.map(Figure)));
    for (engine, EngineSummary { counts, .. }) in
        dispatch.engines().iter().zip(&dispatch.profile().engines)
    {
        let always =
            [counts.waves, counts.instructions, counts.wave_starts, counts.wave_ends].map(count);
        let if_any = [
            counts.launches,
            counts.events,
            counts.counter_samples,
            counts.shader_data,
            counts.real_time,
            counts.other_simd,
        ]
        .map(|number| if number > 0 { count(number) } else { String::new() });
        let traced = engine.header.map(traced_place).unwrap_or_default();
        table.push([engine.number.to_string(), traced].into_iter().chain(always).chain(if_any));
    }
    table
}

fn traced_place(header: Header) -> String {
    match *Target::usual(header.family).traces_all_simds {
        true => format!("CU {}, SIMD mask {:#x}", header.traced_cu, header.traced_simds),
        false => format!("WGP {}, SIMD {}", header.traced_cu, header.traced_simds.trailing_zeros()),
    }
}

/// Writes the schema `wavelens.info`.
pub fn write_json(out: &mut dyn Write, capture: &Capture) -> io::Result<()> {
    let engine = |dispatch: &Dispatch, (engine, summary): (&Engine, &EngineSummary)| {
        json!({
            "engine": engine.number,
            "file": engine.trace_file.as_ref().map(|file| dispatch.shown(file).to_string_lossy().into_owned()),
            "family": engine.header.map(|header| header.family.to_string()),
            "traced_cu": engine.header.map(|header| header.traced_cu),
            "traced_simd_mask": engine.header.map(|header| header.traced_simds),
            "records": summary.counts,
        })
    };
    let dispatch = |dispatch: &Dispatch| {
        let (profile, mut value) = (dispatch.profile(), shared::dispatch(dispatch));
        let kernel = |kernel| {
            let mut value = shared::kernel(dispatch, kernel);
            value["resources"] = json!(dispatch.resources(kernel));
            value["counters"] =
                json!(dispatch.counters(kernel).map(|it| it.values).unwrap_or_default());
            value
        };
        value["kernels"] = profile.kernels.iter().map(kernel).collect();
        value["engines"] = dispatch
            .engines()
            .iter()
            .zip(&profile.engines)
            .map(|it| engine(dispatch, it))
            .collect();
        value["code"] = json!(code_origin(profile));
        value["counter_names"] = json!(dispatch.counter_names());
        value["source_snapshots"] = dispatch.source_snapshots().into_keys().collect();
        value
    };
    let body = json!({
        "health": shared::health(capture.health()),
        "dispatches": capture.dispatches().iter().map(dispatch).collect::<Value>(),
    });
    shared::write(out, "wavelens.info", 1, body)
}
