//! The listing and totals that rocprofv3 saved, from its stats CSV or its `code.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavelens_decode::{Pc, branch_target};

use super::shared::Shared;
use crate::listing::Block;
use crate::{Cost, Row, Source, Symbol};

/// Taken as the size of a row with none after it, which ends a program or pads it.
const LAST_ROW_BYTES: u32 = 4;

/// One row of either file: an instruction, or the label of a symbol.
pub(super) struct SavedRow {
    pub(super) pc: Pc,
    pub(super) text: String,
    pub(super) source: String,
    pub(super) cost: Cost,
}

impl SavedRow {
    pub(super) fn label(&self) -> Option<&str> {
        self.text.strip_prefix(';').map(str::trim)
    }

    fn was_hit(&self) -> bool {
        self.cost.hits > 0 && self.label().is_none()
    }

    fn falls_through(&self) -> bool {
        let ends = [
            "s_endpgm",
            "s_branch",
            "s_setpc",
            "s_set_pc",
            "s_swappc",
            "s_swap_pc",
            "s_rfe",
            "s_trap",
        ];
        !ends.iter().any(|end| self.text.starts_with(end))
    }
}

/// All the rows of one file, in order of address.
#[derive(Default)]
pub(super) struct SavedRows {
    file: PathBuf,
    rows: Vec<SavedRow>,
    has_stall_and_idle: bool,
    had_barriers_twice: bool,
    pub(super) pc_of_line: Vec<Pc>,
    pub(super) funcmaps: BTreeMap<u64, String>,
}

/// How many instructions a saved file counts, to hold against the waves that are read.
#[derive(Clone, Debug, Default)]
pub(crate) struct SavedCount {
    pub(crate) file: PathBuf,
    pub(crate) instructions: u64,
    /// How many of those may not have run: AMD's decoder invents gfx12 barrier waits.
    pub(crate) doubtful: u64,
    /// The first row of each symbol that was hit, and how often.
    pub(crate) entries: Vec<(Pc, u64)>,
}

impl SavedRows {
    /// The rows may come in any order, as after sorting in a spreadsheet.
    pub(super) fn new(file: &Path, mut rows: Vec<SavedRow>, has_stall_and_idle: bool) -> Self {
        rows.retain(|row| row.pc.is_known());
        rows.sort_by_key(|row| (row.pc, row.label().is_none()));
        // The rows of several dispatches in one file add up.
        rows.dedup_by(|row, kept| {
            let repeated = row.pc == kept.pc && row.label().is_some() == kept.label().is_some();
            if repeated {
                kept.cost += row.cost;
            }
            repeated
        });
        SavedRows { file: file.to_owned(), rows, has_stall_and_idle, ..SavedRows::default() }
    }

    /// The instructions that were hit.
    pub(super) fn hit(&self) -> Vec<(Pc, Cost)> {
        self.rows.iter().filter(|row| row.was_hit()).map(|row| (row.pc, row.cost)).collect()
    }

    /// From 0.1.7 on, AMD's decoder counts a gfx9 barrier on entry and on exit. No file states its
    /// writer, but code without a way in or out between two rows runs both equally often.
    pub(super) fn count_barriers_once(&mut self) {
        let is_barrier = |row: &SavedRow| row.text == "s_barrier" && row.cost.hits > 0;
        if !self.rows.iter().any(is_barrier) {
            return;
        }
        let targets: FxHashSet<_> =
            self.rows.iter().filter_map(|row| branch_target(row.pc, &row.text)).collect();
        let goes_together = |first: &SavedRow, second: &SavedRow| {
            let ends_a_block = first.text.contains("branch") || !first.falls_through();
            !ends_a_block && !targets.contains(&second.pc) && first.was_hit() && second.was_hit()
        };
        let mut votes = 0i64;
        for pair in self.rows.windows(2).filter(|pair| goes_together(&pair[0], &pair[1])) {
            let (barrier, other) = match [is_barrier(&pair[0]), is_barrier(&pair[1])] {
                [true, false] => (&pair[0], &pair[1]),
                [false, true] => (&pair[1], &pair[0]),
                _ => continue,
            };
            votes += if barrier.cost.hits as f64 > 1.5 * other.cost.hits as f64 { 1 } else { -1 };
        }
        self.had_barriers_twice = votes > 0;
        for row in self.rows.iter_mut().filter(|row| votes > 0 && is_barrier(row)) {
            row.cost.hits = row.cost.hits.div_ceil(2);
        }
    }

    fn symbols(&self) -> impl Iterator<Item = &[SavedRow]> {
        self.rows.chunk_by(|row, next| {
            next.label().is_none() && next.pc.code_object == row.pc.code_object
        })
    }

    pub(super) fn count(&self) -> SavedCount {
        let hits = |wanted: fn(&str) -> bool| {
            let rows = self.rows.iter().filter(|row| row.was_hit() && wanted(&row.text));
            rows.map(|row| row.cost).sum::<Cost>().hits
        };
        let firsts = self.symbols().filter_map(|rows| rows.iter().find(|row| row.was_hit()));
        SavedCount {
            file: self.file.clone(),
            instructions: hits(|_| true),
            doubtful: hits(|text| text.starts_with("s_barrier")),
            entries: firsts.map(|row| (row.pc, row.cost.hits)).collect(),
        }
    }

    /// rocprofv3 lists a symbol whole, so waves cannot run on past its last row.
    fn breaks_off(&self) -> bool {
        self.symbols().last().is_some_and(|rows| {
            let last = &rows[rows.len() - 1];
            rows[0].label().is_some() && last.was_hit() && last.falls_through()
        })
    }
}

#[derive(Debug, Default)]
pub(crate) struct SavedListing {
    /// In order of address, and never empty of rows.
    pub(crate) blocks: Vec<Arc<Block>>,
    pub(crate) count: SavedCount,
    /// False for the layout of early 2025.
    pub(crate) has_stall_and_idle: bool,
    /// Whether its writer counted each barrier twice, which has been undone.
    pub(crate) had_barriers_twice: bool,
    /// Whether rows are missing at the end.
    pub(crate) breaks_off: bool,
    /// The address for each line number of the wave files; only `code.json` has them.
    pub(super) pc_of_line: Arc<[Pc]>,
    /// The text of each code object's `.sqtt_funcmap` section; only `code.json` has them.
    pub(super) funcmaps: BTreeMap<u64, String>,
}

impl SavedListing {
    pub(super) fn new(saved: SavedRows, shared: &Shared) -> SavedListing {
        let mut sources = FxHashMap::default();
        let blocks = saved.symbols().map(|rows| {
            let code: Vec<_> = rows.iter().map(|row| (row.pc, &row.text, &row.source)).collect();
            shared.blocks.get(code, || Arc::new(block(rows, &mut sources)))
        });
        SavedListing {
            blocks: blocks.filter(|block| !block.rows.is_empty()).collect(),
            count: saved.count(),
            breaks_off: saved.breaks_off(),
            has_stall_and_idle: saved.has_stall_and_idle,
            had_barriers_twice: saved.had_barriers_twice,
            pc_of_line: shared.lines.get(&saved.pc_of_line, || saved.pc_of_line[..].into()),
            funcmaps: saved.funcmaps,
        }
    }

    /// The block with a row at `pc`.
    pub(crate) fn block_at(&self, pc: Pc) -> Option<&Arc<Block>> {
        let after = self.blocks.partition_point(|block| block.start() <= Some(pc));
        self.blocks[..after].last().filter(|block| block.row_at(pc).is_some())
    }
}

fn block<'a>(rows: &'a [SavedRow], sources: &mut FxHashMap<&'a str, Source>) -> Block {
    let symbol = rows[0].label().map(|mangled| Symbol {
        pc: rows[0].pc,
        mangled: mangled.into(),
        demangled: Some(&*rows[0].source).filter(|name| !name.is_empty()).map(Arc::from),
        has_size: true,
        rows: 0..0,
    });
    let code = &rows[usize::from(symbol.is_some())..];
    let row = |(index, saved): (usize, &'a SavedRow)| {
        let distance = code.get(index + 1).map(|next| next.pc.address - saved.pc.address);
        Row {
            pc: saved.pc,
            size_bytes: distance.and_then(|bytes| bytes.try_into().ok()).unwrap_or(LAST_ROW_BYTES),
            text: saved.text.as_str().into(),
            source: sources
                .entry(&saved.source)
                .or_insert_with(|| Source::parse(&saved.source))
                .clone(),
        }
    };
    Block { symbol, rows: code.iter().enumerate().map(row).collect(), from_code_object: false }
}
