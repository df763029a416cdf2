//! A dispatch's listing, with its costs and its source.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

use serde_json::{Value, json};
use wavelens_analysis::explain::timeline::Timeline;
use wavelens_analysis::{Cost, Dispatch, Frame, RowId};

use super::NAME_WIDTH;
use super::sources::Sources;
use crate::text::short_name;

/// Numbers distinct values in order of first sight.
struct Interner<T> {
    numbers: HashMap<T, usize>,
    values: Vec<T>,
}

impl<T: Clone + Eq + Hash> Interner<T> {
    fn new() -> Self {
        Interner { numbers: HashMap::new(), values: Vec::new() }
    }

    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}

pub(super) fn describe(
    dispatch: &Dispatch,
    timeline: &Timeline<'_>,
    source_root: Option<&Path>,
) -> Value {
    let (profile, listing) = (dispatch.profile(), dispatch.listing());
    let (mut files, mut stacks) = (Interner::new(), Interner::new());
    let mut stack_of = |frames: &[Frame]| {
        let frame = |at: &Frame| (files.number(at.file.clone()), at.line, at.function.clone());
        stacks.number(frames.iter().map(frame).collect::<Vec<_>>())
    };
    let (rows, ids) = (|| listing.rows().iter(), || (0..listing.rows().len()).map(RowId::new));
    let columns = json!({
        "address": rows().map(|row| format!("{:#x}", row.pc.address)).collect::<Value>(),
        "text": rows().map(|row| &*row.text).collect::<Value>(),
        "stack": rows().map(|row| stack_of(row.source.frames())).collect::<Value>(),
        "kind": ids().map(|row| timeline.row_kind(row)).collect::<Vec<_>>(),
        "holdCycles": ids().map(|row| timeline.hold_cycles(row)).collect::<Value>(),
    });

    let costs = profile.row_costs(&profile.kernels);
    let column = |of: fn(&Cost) -> u64| costs.iter().map(of).collect::<Value>();
    let sources = Sources::new(dispatch, source_root);
    let symbols = listing.symbols().iter().map(
        |symbol| json!({"name": symbol.name(), "first": symbol.rows.start, "end": symbol.rows.end}),
    );
    let stacks = stacks.values.iter().map(|stack| {
        let frames = stack.iter();
        frames.map(|(file, line, function)| json!({"file": file, "line": line, "function": function.as_deref().map(|name| short_name(name, NAME_WIDTH))})).collect::<Value>()
    });
    let files = files.values.iter().map(|path| json!({"path": path, "text": sources.text(path)}));
    json!({
        "rows": columns,
        "costs": {
            "hits": column(|cost| cost.hits),
            "latency": column(|cost| cost.latency),
            "stall": column(|cost| cost.stall),
            "idle": column(|cost| cost.idle),
        },
        "symbols": symbols.collect::<Value>(),
        "stacks": stacks.collect::<Value>(),
        "files": files.collect::<Value>(),
    })
}
