//! The listing and totals that rocprofv3 saved, from its stats CSV or its `code.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavelens_decode::Pc;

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
}

#[derive(Debug, Default)]
pub(crate) struct SavedListing {
    pub(crate) file: PathBuf,
    /// In order of address, and never empty of rows.
    pub(crate) blocks: Vec<Arc<Block>>,
    /// The rows that were hit, in order of address.
    pub(crate) totals: Vec<(Pc, Cost)>,
    /// False for the layout of early 2025.
    pub(crate) has_stall_and_idle: bool,
    /// The address for each line number of the wave files; only `code.json` has them.
    pub(super) pc_of_line: Vec<Pc>,
    /// The text of each code object's `.sqtt_funcmap` section; only `code.json` has them.
    pub(super) funcmaps: BTreeMap<u64, String>,
}

impl SavedListing {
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
        let hit = rows.iter().filter(|row| row.cost.hits > 0 && row.label().is_none());
        let totals = hit.map(|row| (row.pc, row.cost)).collect();

        let mut sources = FxHashMap::default();
        let blocks = rows
            .chunk_by(|row, next| {
                next.label().is_none() && next.pc.code_object == row.pc.code_object
            })
            .map(|rows| Arc::new(block(rows, &mut sources)))
            .filter(|block| !block.rows.is_empty())
            .collect();
        SavedListing {
            file: file.to_owned(),
            blocks,
            totals,
            has_stall_and_idle,
            ..Self::default()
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
