//! The explanation for programs.

use std::io::{self, Write};

use serde_json::{Value, json};
use wavelens_analysis::explain::KernelExplanation;

use super::{Explained, ExplainedDispatch, Focus, barrier_at, wait_at};
use crate::json as shared;

/// Writes the schema `wavelens.explain`.
pub fn write_json(out: &mut dyn Write, explained: &Explained<'_>) -> io::Result<()> {
    let dispatch = |ExplainedDispatch { dispatch, kernels }: &ExplainedDispatch<'_>| {
        let mut value = shared::dispatch(dispatch);
        let kernels = kernels.iter().map(|(profile, explanation)| {
            let mut value = kernel(explanation, explained.focus);
            value["mangled_name"] = json!(profile.symbol.as_ref().map(|symbol| &symbol.mangled));
            value
        });
        value["kernels"] = kernels.collect();
        value
    };
    let body = json!({
        "partial": explained.dispatches.iter().any(|each| each.dispatch.profile().health.is_partial()),
        "health": shared::health(explained.health),
        "dispatches": explained.dispatches.iter().map(dispatch).collect::<Value>(),
    });
    shared::write(out, "wavelens.explain", 1, body)
}

/// A focus narrows the lists to what it is about. Only a loop's rows are listed: `stats` has all.
pub(super) fn kernel(whole: &KernelExplanation, focus: Focus) -> Value {
    let focus = if let Focus::LoopInOrder(number) = focus { Focus::Loop(number) } else { focus };
    let mut kernel = whole.clone();
    match focus {
        Focus::Loop(number) => {
            kernel.loops.retain(|each| whole.is_within(Some(each.number), number));
            kernel.waits.retain(|each| whole.is_within(each.site.in_loop, number));
            kernel.barriers.retain(|each| whole.is_within(each.site.in_loop, number));
        }
        Focus::Wait(pc) => {
            kernel.waits = Vec::from_iter(wait_at(whole, pc).cloned());
            kernel.barriers = Vec::from_iter(barrier_at(whole, pc).cloned());
        }
        Focus::Wave(_) | Focus::Instruction(_) => {
            (kernel.waits, kernel.barriers) = Default::default()
        }
        Focus::Kernel | Focus::LoopInOrder(_) => {}
    }
    kernel.rows.retain(
        |row| matches!(focus, Focus::Loop(number) if whole.is_within(row.site.in_loop, number)),
    );
    let mut value = json!(kernel);
    let matrix_loop = whole.main_loop().filter(|main| main.matrix_instructions > 0);
    value["matrix_efficiency"] = json!(matrix_loop.and_then(|main| Some(main.pipes?.matrix)));
    value
}
