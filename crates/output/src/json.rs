//! What all JSON outputs share.

use std::io::{self, Write};

use serde_json::{Value, json};
use wavelens_analysis::{Cost, Dispatch, Health, KernelProfile, Origin};

/// Writes `body`, an object, with the name and the version of its schema.
///
/// A version changes only when a member is removed or changes its meaning.
pub(crate) fn write(
    out: &mut dyn Write,
    schema: &str,
    version: u32,
    mut body: Value,
) -> io::Result<()> {
    body["schema"] = schema.into();
    body["schema_version"] = version.into();
    serde_json::to_writer_pretty(&mut *out, &body)?;
    writeln!(out)
}

/// The issues of a result.
pub fn health(health: &Health) -> Value {
    let issues = health.issues().iter().map(|issue| {
        json!({
            "kind": issue.kind.name(),
            "makes_partial": issue.kind.makes_partial(),
            "message": issue.message,
            "advice": issue.advice,
            "files": issue.files.iter().map(|file| file.to_string_lossy()).collect::<Value>(),
        })
    });
    issues.collect()
}

/// What identifies a dispatch, and the health of its profile.
pub fn dispatch(dispatch: &Dispatch) -> Value {
    let profile = dispatch.profile();
    json!({
        "dispatch": dispatch.number(),
        "agent": dispatch.agent(),
        "location": dispatch.location().to_string_lossy(),
        "gpu": dispatch.gpu(),
        "gfxip": dispatch.gfxip(),
        "timing": dispatch.timing().map(|timing| timing.to_string()),
        "origin": match profile.origin {
            Origin::Traces => "att",
            Origin::Json => "json",
            _ => "totals",
        },
        "partial": profile.health.is_partial(),
        "health": health(&profile.health),
    })
}

/// A kernel's names, coverage and totals.
pub(crate) fn kernel(dispatch: &Dispatch, kernel: &KernelProfile) -> Value {
    let profile = dispatch.profile();
    let cost = |cost| self::cost(cost, &kernel.total, profile.has_stall_and_idle);
    json!({
        "name": kernel.name,
        "mangled_name": kernel.symbol.as_ref().map(|symbol| &symbol.mangled),
        "partial": profile.health.is_partial(),
        "waves": kernel.waves,
        "cut_off_waves": kernel.cut_off_waves,
        "compute_units": kernel.compute_units,
        "matched_share": kernel.matched_share(),
        "source_line_share": kernel.source_share(&profile.listing),
        "total": cost(&kernel.total),
        "unmatched": cost(&kernel.unmatched),
    })
}

/// A cost, with its mean and its share of `whole`.
pub(crate) fn cost(cost: &Cost, whole: &Cost, has_stall_and_idle: bool) -> Value {
    json!({
        "hits": cost.hits,
        "total_latency_cycles": cost.latency,
        "mean_latency_cycles": cost.mean_latency(),
        "total_stall_cycles": has_stall_and_idle.then_some(cost.stall),
        "total_idle_cycles": has_stall_and_idle.then_some(cost.idle),
        "latency_share": cost.latency_share(whole),
    })
}
