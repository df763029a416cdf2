//! A dispatch's listing, with its costs and its source.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use wavelens_analysis::explain::Explanation;
use wavelens_analysis::explain::timeline::Timeline;
use wavelens_analysis::{self as analysis, Cost, Dispatch, RowId};

use super::data::{NAME_WIDTH, page_data};
use super::sources::Sources;
use crate::text::short_name;

page_data! {
    pub(super) struct Code {
        rows: Rows,
        costs: Costs,
        /// All instructions, those that match no row included.
        total_hits: u64,
        total_latency: u64,
        has_stall_and_idle: bool,
        symbols: Vec<Symbol>,
        /// Inline stacks, innermost frame first.
        stacks: Vec<Vec<Frame>>,
        files: Vec<SourceFile>,
    }

    /// Columns, by row.
    struct Rows {
        address: Vec<String>,
        code_object: Vec<u64>,
        text: Vec<Arc<str>>,
        stack: Vec<usize>,
        kind: Vec<u8>,
        /// For how long it holds the matrix unit, where the trace does not tell.
        hold_cycles: Vec<u16>,
    }

    /// Columns, by row.
    struct Costs {
        hits: Vec<u64>,
        latency: Vec<u64>,
        stall: Vec<u64>,
        idle: Vec<u64>,
        /// Latency and idle cycles in which the SIMD did no other work. Known only over all waves.
        exposed: Option<Vec<u64>>,
    }

    struct Symbol {
        name: Arc<str>,
        first: usize,
        end: usize,
    }

    struct Frame {
        file: usize,
        line: Option<u32>,
        function: Option<String>,
    }

    struct SourceFile {
        path: Arc<str>,
        text: Option<String>,
    }
}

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

pub(super) fn total(dispatch: &Dispatch) -> Cost {
    dispatch.profile().kernels.iter().map(|kernel| kernel.total).sum()
}

pub(super) fn describe(
    dispatch: &Dispatch,
    explanation: &Explanation,
    timeline: &Timeline<'_>,
    source_root: Option<&Path>,
) -> Code {
    let (profile, listing) = (dispatch.profile(), dispatch.listing());
    let (mut files, mut stacks) = (Interner::new(), Interner::new());
    let mut stack_of = |frames: &[analysis::Frame]| {
        let frames =
            frames.iter().map(|at| (files.number(at.file.clone()), at.line, at.function.clone()));
        stacks.number(frames.collect::<Vec<_>>())
    };
    let (rows, ids) = (|| listing.rows().iter(), || (0..listing.rows().len()).map(RowId::new));
    let rows = Rows {
        address: rows().map(|row| format!("{:#x}", row.pc.address)).collect(),
        code_object: rows().map(|row| row.pc.code_object).collect(),
        text: rows().map(|row| row.text.clone()).collect(),
        stack: rows().map(|row| stack_of(row.source.frames())).collect(),
        kind: ids().map(|row| timeline.row_kind(row).into()).collect(),
        hold_cycles: ids().map(|row| timeline.hold_cycles(row)).collect(),
    };

    let costs = profile.row_costs(&profile.kernels);
    let column = |of: fn(&Cost) -> u64| costs.iter().map(of).collect();
    let sources = Sources::new(dispatch, source_root);
    let symbols = listing.symbols().iter().map(|symbol| Symbol {
        name: symbol.name().clone(),
        first: symbol.rows.start,
        end: symbol.rows.end,
    });
    let frame = |(file, line, function): (usize, Option<u32>, Option<Arc<str>>)| Frame {
        file,
        line,
        function: function.map(|name| short_name(&name, NAME_WIDTH)),
    };
    let files = files.values.into_iter().map(|path| SourceFile { text: sources.text(&path), path });
    Code {
        rows,
        costs: Costs {
            hits: column(|cost| cost.hits),
            latency: column(|cost| cost.latency),
            stall: column(|cost| cost.stall),
            idle: column(|cost| cost.idle),
            exposed: exposed_cycles(costs.len(), explanation),
        },
        total_hits: total(dispatch).hits,
        total_latency: total(dispatch).latency,
        has_stall_and_idle: profile.has_stall_and_idle,
        symbols: symbols.collect(),
        stacks: stacks.values.into_iter().map(|all| all.into_iter().map(frame).collect()).collect(),
        files: files.collect(),
    }
}

/// For each row, if the capture tells.
fn exposed_cycles(rows: usize, explanation: &Explanation) -> Option<Vec<u64>> {
    let mut exposed = None;
    for row in explanation.kernels.iter().flat_map(|kernel| &kernel.rows) {
        if let Some(cycles) = row.exposed_cycles {
            exposed.get_or_insert_with(|| vec![0; rows])[row.site.row.index()] += cycles;
        }
    }
    exposed
}
