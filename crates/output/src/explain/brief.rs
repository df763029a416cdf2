//! The explanation for a reader with little room, such as a coding agent.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::{Explained, ExplainedDispatch};
use crate::text::{cut, short_instruction, short_name};

/// Leaves room, within 8 kB, for what stands around a kernel.
const MOST_KERNEL_BYTES: usize = 7000;
/// How long lists may be: those of the kernel, and those further in. The first that fits is taken.
const LIST_LENGTHS: [[usize; 2]; 6] = [[5, 3], [5, 2], [5, 1], [3, 1], [2, 1], [1, 1]];
const NAME_COLUMNS: usize = 160;
const INSTRUCTION_COLUMNS: usize = 64;
const SENTENCES_COLUMNS: usize = 500;

/// Members that the full form has for drilling down, at any depth.
const DETAILS: &[&str] = &[
    "row",
    "mangled_name",
    "rows",
    "engines",
    "fastest_and_slowest_wave",
    "example",
    "groups",
    "working_instructions",
    "waves_per_unit",
    "longest_wave",
    "latest",
    "last_by_simd",
    "held_by",
    "limits",
    "code_bytes",
    "own_cycles",
    "cycles_by_counter",
    "is_joint",
    "measured",
    "retired",
    "mean_measured_latency_cycles",
    "std_dev",
    "head",
    "model",
    "imbalance_cycles",
    "meetings",
];
/// Lists that say nothing if they are cut.
const WHOLE_LISTS: &[&str] = &[
    "caveats",
    "what_if",
    "mix",
    "reads",
    "writes",
    "counters",
    "addresses",
    "workgroup_size",
    "grid_size",
    "needed_by",
    "body",
];

/// Writes the schema `wavelens.explain` on one line, with under 8 kB for each kernel: lists are
/// cut to their costliest entries, details and unknown values are left out, and figures rounded.
pub fn write_brief(out: &mut dyn Write, explained: &Explained<'_>) -> io::Result<()> {
    let issues = |health: &wavelens_analysis::Health| {
        shortened("issues", crate::json::health(health), [3, 2])
    };
    let dispatch = |ExplainedDispatch { dispatch, kernels }: &ExplainedDispatch<'_>| {
        let kernels =
            kernels.iter().map(|(_, whole)| kernel(super::json::kernel(whole, explained.focus)));
        let health = &dispatch.profile().health;
        json!({
            "dispatch": dispatch.number(),
            "gpu": dispatch.gpu(),
            "partial": health.is_partial(),
            "health": health.is_partial().then(|| issues(health)),
            "kernels": kernels.collect::<Value>(),
        })
    };
    let body = json!({
        "schema": "wavelens.explain",
        "schema_version": 1,
        "brief": true,
        "partial": explained.dispatches.iter().any(|each| each.dispatch.profile().health.is_partial()),
        "health": issues(explained.health),
        "dispatches": explained.dispatches.iter().map(dispatch).collect::<Value>(),
    });
    writeln!(out, "{body}")
}

fn kernel(mut whole: Value) -> Value {
    whole["name"] = short_name(whole["name"].as_str().unwrap_or_default(), NAME_COLUMNS).into();
    let cycles =
        |each: &Value| std::cmp::Reverse((each["is_main"] == true, each["cycles"].as_u64()));
    for list in ["loops", "parts"] {
        whole[list].as_array_mut().into_iter().for_each(|all| all.sort_by_key(cycles));
    }
    for each in whole["loops"].as_array_mut().into_iter().flatten() {
        each["parts"] = Value::Null;
    }
    let mut forms = LIST_LENGTHS.into_iter().map(|lengths| shortened("", whole.clone(), lengths));
    let essentials = || {
        let members = ["name", "elapsed", "bound", "findings"]
            .map(|name| (name.to_owned(), whole[name].clone()));
        shortened("", Map::from_iter(members).into(), [1, 1])
    };
    forms.find(|form| form.to_string().len() <= MOST_KERNEL_BYTES).unwrap_or_else(essentials)
}

/// `value`, which is the member `name`, with lists of at most these lengths.
fn shortened(name: &str, value: Value, [outer, inner]: [usize; 2]) -> Value {
    match value {
        Value::Array(all) => {
            let length = match name {
                _ if WHOLE_LISTS.contains(&name) => all.len(),
                "waits" | "barriers" | "regions" | "loops" => inner,
                "operations" | "source" | "stores" => 1,
                _ => outer,
            };
            all.into_iter().take(length).map(|one| shortened("", one, [inner; 2])).collect()
        }
        Value::Object(members) => {
            let is_kept = |(name, value): &(String, Value)| {
                let is_empty = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
                name == "findings" || !is_empty && !DETAILS.contains(&name.as_str())
            };
            let short = |(name, value): (String, Value)| {
                let value = shortened(&name, value, [outer, inner]);
                (name, value)
            };
            members.into_iter().filter(is_kept).map(short).collect()
        }
        Value::String(text) if name == "instruction" => {
            short_instruction(&text, INSTRUCTION_COLUMNS).into()
        }
        Value::String(text) if name == "file" => text.rsplit('/').next().unwrap_or_default().into(),
        Value::String(text) => cut(&text, SENTENCES_COLUMNS).into(),
        Value::Number(number) if number.is_f64() => {
            let figure = number.as_f64().unwrap_or_default();
            let scale = if figure.abs() < 100.0 { 1000.0 } else { 1.0 };
            ((figure * scale).round() / scale).into()
        }
        other => other,
    }
}
