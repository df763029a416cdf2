//! The profile for programs.

use std::io::{self, Write};

use serde_json::{Value, json};
use wavelens_analysis::{Breakdown, Cost, Dispatch, Entry, Grouping, KernelProfile, Subject};

use super::{DispatchStats, Stats, noun};
use crate::json as shared;

/// Writes the schema `wavelens.stats`.
pub fn write_json(out: &mut dyn Write, stats: &Stats<'_>) -> io::Result<()> {
    let dispatch = |DispatchStats { dispatch, kernels }: &DispatchStats<'_>| {
        let mut value = shared::dispatch(dispatch);
        value["kernels"] =
            kernels.iter().map(|(profile, rows)| kernel(dispatch, profile, rows)).collect();
        value
    };
    let body = json!({
        "partial": stats.dispatches.iter().any(|each| each.dispatch.profile().health.is_partial()),
        "health": shared::health(stats.health),
        "dispatches": stats.dispatches.iter().map(dispatch).collect::<Value>(),
    });
    shared::write(out, "wavelens.stats", 1, body)
}

fn kernel(dispatch: &Dispatch, kernel: &KernelProfile, breakdown: &Breakdown) -> Value {
    let profile = dispatch.profile();
    let cost = |cost: &Cost| shared::cost(cost, &kernel.total, profile.has_stall_and_idle);
    let row = |entry: &Entry| {
        let Entry { subject, cost: own, inclusive, .. } = entry;
        let mut row = cost(own);
        row["total_exposed_cycles"] = json!(entry.exposed);
        match subject {
            Subject::Instruction(id) => {
                let code = &profile.listing[*id];
                (row["code_object"], row["address"]) =
                    (code.pc.code_object.into(), code.pc.address.into());
                (row["instruction"], row["source"]) = (json!(code.text), json!(code.source));
            }
            Subject::Line(file, line) => (row["file"], row["line"]) = (json!(file), json!(line)),
            Subject::NoLine => (row["file"], row["line"]) = (Value::Null, Value::Null),
            Subject::Function(name) => row["function"] = json!(name),
            Subject::Mnemonic(name) => row["mnemonic"] = json!(name),
            Subject::Category(category) => row["category"] = category.name().into(),
            _ => row["kernel"] = json!(kernel.name),
        }
        if matches!(breakdown.grouping, Grouping::Line | Grouping::Function) {
            row["inclusive"] = cost(inclusive);
        }
        row
    };
    let mut value = shared::kernel(dispatch, kernel);
    value["by"] = noun(breakdown.grouping).into();
    value["rows"] = breakdown.entries.iter().map(row).collect();
    value["left_out"] = cost(&breakdown.left_out_cost);
    value["left_out"]["rows"] = breakdown.left_out.into();
    value
}
