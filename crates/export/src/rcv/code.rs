//! `code.json`, and the line numbers by which wave files refer to its rows.

use serde_json::{Value, json};
use wavelens_analysis::decode::Pc;
use wavelens_analysis::{Cost, Dispatch, Engine, Fold, ListedWave, Origin, RowId};
use wavelens_output::stats::listed_blocks;

use super::{LAYOUT_VERSION, or_null};

const HEADER: &str = "ISA, _, LineNumber, Source, Codeobj, Vaddr, Hit, Latency, Stall, Idle";

pub(super) struct Lines {
    /// By row of the listing.
    numbers: Vec<u32>,
    pub(super) file: Value,
}

impl Lines {
    pub(super) fn new(dispatch: &Dispatch, costs: &[Cost]) -> Lines {
        let (listing, kernels) = (dispatch.listing(), &dispatch.profile().kernels);
        let mut blocks = listed_blocks(listing, costs);
        if blocks.len() > 1 {
            let has_waves = dispatch.profile().origin != Origin::Totals;
            let first_hits = if has_waves { first_hits(dispatch) } else { saved_order(dispatch) };
            blocks.sort_by_cached_key(|(_, rows)| first_hits[rows.clone()].iter().min().copied());
        }

        // Line 0 is for unmatched instructions, so it is a label or absent.
        let starts_with_label = blocks.first().is_some_and(|(symbol, _)| symbol.is_some());
        let adds_label = !starts_with_label && kernels.iter().any(|it| it.unmatched.hits > 0);
        let first_line = u32::from(!starts_with_label && !adds_label);

        let (mut numbers, mut code) = (vec![0; costs.len()], Vec::new());
        let mut add = |text: &str, source: &str, Pc { code_object, address }, cost: Cost| {
            let (line, Cost { hits, latency, stall, idle, .. }) =
                (first_line + code.len() as u32, cost);
            code.push(json!([
                text,
                0,
                line,
                source,
                code_object,
                address,
                hits,
                latency,
                stall,
                idle
            ]));
            line
        };
        if adds_label {
            add("; unmatched", "", Pc::UNKNOWN, Cost::default());
        }
        for (symbol, rows) in blocks {
            if let Some(symbol) = symbol {
                let demangled = symbol.demangled.as_deref().unwrap_or_default();
                add(&format!("; {}", symbol.mangled), demangled, symbol.pc, Cost::default());
            }
            for index in rows {
                let row = &listing.rows()[index];
                numbers[index] = add(&row.text, &row.source.to_string(), row.pc, costs[index]);
            }
        }
        let file = json!({"code": or_null(code), "header": HEADER, "version": LAYOUT_VERSION});
        Lines { numbers, file }
    }

    pub(super) fn of(&self, row: Option<RowId>) -> u32 {
        row.map_or(0, |row| self.numbers[row.index()])
    }
}

/// For each row, the engine that first ran it and the count of that engine's instructions by then.
fn first_hits(dispatch: &Dispatch) -> Vec<(u32, u64)> {
    let never = || vec![NEVER; dispatch.listing().rows().len()];
    let start = |engine: &Engine| FirstHits { now: (engine.number, 0), by_row: never() };
    let earliest =
        |one: Vec<_>, other| one.into_iter().zip(other).map(|(a, b)| Ord::min(a, b)).collect();
    dispatch.fold(start, |hits| hits.by_row).merged(earliest).value.unwrap_or_else(never)
}

/// Without waves, only the capture's own `code.json` tells what ran first.
fn saved_order(dispatch: &Dispatch) -> Vec<(u32, u64)> {
    let mut order = vec![NEVER; dispatch.listing().rows().len()];
    for (line, pc) in (0..).zip(dispatch.saved_lines()) {
        if let Some(row) = dispatch.listing().row_at(*pc) {
            order[row.index()] = (0, line);
        }
    }
    order
}

const NEVER: (u32, u64) = (u32::MAX, u64::MAX);

struct FirstHits {
    now: (u32, u64),
    by_row: Vec<(u32, u64)>,
}

impl Fold for FirstHits {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        for row in wave.rows.iter().flatten() {
            self.now.1 += 1;
            self.by_row[row.index()] = self.by_row[row.index()].min(self.now);
        }
    }
}
