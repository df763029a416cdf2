//! The code of a dispatch, as dense rows in order of address.

use std::ops::{Index, Range};
use std::sync::Arc;

use serde::Serialize;
use wavelens_decode::{Code, Instruction, Line, Pc};
use wavelens_machine as machine;

use crate::Source;
use crate::pc_table::{self, PcTable};

/// The place of a [`Row`] in its [`Listing`]. The same input always gives the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct RowId(u32);

impl RowId {
    /// The id of the row at `index` of [`Listing::rows`].
    pub fn new(index: usize) -> RowId {
        RowId(index as u32)
    }

    /// Its index into [`Listing::rows`], and into any table of the same length.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One instruction of the program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// Its address.
    pub pc: Pc,
    /// Its length. From a saved listing, it is the distance to the next row.
    pub size_bytes: u32,
    /// Its disassembly, as rocprofv3 prints it.
    pub text: Arc<str>,
    /// Its place in the source.
    pub source: Source,
}

/// A kernel, or a function that was not inlined.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its first address.
    pub pc: Pc,
    /// Its name in the code object.
    pub mangled: Arc<str>,
    /// Its demangled name, if it has one.
    pub demangled: Option<Arc<str>>,
    /// False for assembly with no `.size` directive, which is taken to run up to the next symbol.
    /// rocprofv3 does not see such a symbol.
    pub has_size: bool,
    /// Its part of [`Listing::rows`].
    pub rows: Range<usize>,
}

impl Symbol {
    /// The name to show.
    pub fn name(&self) -> &Arc<str> {
        self.demangled.as_ref().unwrap_or(&self.mangled)
    }
}

/// Where the rows of a [`Listing`] come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CodeOrigin {
    /// There are no rows.
    #[default]
    None,
    /// The capture's stats CSV or `code.json`.
    SavedListing,
    /// Code objects.
    CodeObjects,
    /// Code objects for some symbols, and the saved listing for others.
    Both,
}

/// Consecutive rows: a whole symbol, or instructions outside any.
#[derive(Debug)]
pub(crate) struct Block {
    /// Its `rows` are set when the block joins a listing.
    pub(crate) symbol: Option<Symbol>,
    pub(crate) rows: Vec<Row>,
    pub(crate) from_code_object: bool,
}

impl Block {
    pub(crate) fn start(&self) -> Option<Pc> {
        self.rows.first().map(|row| row.pc)
    }

    pub(crate) fn row_at(&self, pc: Pc) -> Option<&Row> {
        Some(&self.rows[self.rows.binary_search_by_key(&pc, |row| row.pc).ok()?])
    }
}

/// The code of a dispatch: every symbol that ran, whole. There are no label rows.
#[derive(Debug, Default)]
pub struct Listing {
    rows: Vec<Row>,
    symbols: Vec<Symbol>,
    ids: PcTable<Option<RowId>>,
    origin: CodeOrigin,
}

impl Listing {
    /// Joins `blocks`. Where two overlap, the one that starts first is kept whole.
    pub(crate) fn new(mut blocks: Vec<Arc<Block>>) -> Listing {
        blocks.sort_by_key(|block| (block.start(), !block.from_code_object));
        let mut listing = Listing::default();
        for block in blocks {
            let (first, last_pc) = (listing.rows.len(), listing.rows.last().map(|row| row.pc));
            for row in block.rows.iter().filter(|row| Some(row.pc) > last_pc) {
                *listing.ids.at(row.pc) = Some(RowId::new(listing.rows.len()));
                listing.rows.push(row.clone());
            }
            let rows = first..listing.rows.len();
            if rows.is_empty() {
                continue;
            }
            listing.symbols.extend(block.symbol.clone().map(|symbol| Symbol { rows, ..symbol }));
            listing.origin = match (listing.origin, block.from_code_object) {
                (CodeOrigin::None | CodeOrigin::CodeObjects, true) => CodeOrigin::CodeObjects,
                (CodeOrigin::None | CodeOrigin::SavedListing, false) => CodeOrigin::SavedListing,
                _ => CodeOrigin::Both,
            };
        }
        listing
    }

    /// The rows, by code object and then by address.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The symbols, in the same order.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// Where the rows come from.
    pub fn origin(&self) -> CodeOrigin {
        self.origin
    }

    /// The row that starts at `pc`.
    pub fn row_at(&self, pc: Pc) -> Option<RowId> {
        self.ids.page(pc)?[pc_table::slot(pc)]
    }

    /// The row whose bytes include `pc`.
    pub fn row_containing(&self, pc: Pc) -> Option<RowId> {
        let index = self.rows.partition_point(|row| row.pc <= pc).checked_sub(1)?;
        let row = &self.rows[index];
        let inside = row.pc.code_object == pc.code_object
            && pc.address - row.pc.address < u64::from(row.size_bytes);
        inside.then(|| RowId::new(index))
    }

    /// The symbol that owns a row.
    pub fn symbol_of(&self, row: RowId) -> Option<&Symbol> {
        let after = self.symbols.partition_point(|symbol| symbol.rows.end <= row.index());
        self.symbols.get(after).filter(|symbol| symbol.rows.contains(&row.index()))
    }

    /// The symbol whose range includes `pc`, such as the kernel of a wave's entry address.
    pub fn symbol_at(&self, pc: Pc) -> Option<&Symbol> {
        self.symbol_of(self.row_containing(pc)?)
    }

    /// Its rows parsed for `target`, under the same indexes.
    pub fn code(&self, target: &'static machine::Target) -> machine::Code {
        let rows = self.rows.iter().map(Row::for_machine);
        machine::Code::new(target, rows, self.symbols.iter().map(|symbol| symbol.rows.clone()))
    }

    /// Replaces the content of `rows` with the row of each instruction.
    pub(crate) fn find_rows(&self, instructions: &[Instruction], rows: &mut Vec<Option<RowId>>) {
        let (mut key, mut page) = (Pc::UNKNOWN, self.ids.page(Pc::UNKNOWN));
        rows.clear();
        rows.extend(instructions.iter().map(|&Instruction { pc, .. }| {
            if pc_table::page_key(pc) != key {
                (key, page) = (pc_table::page_key(pc), self.ids.page(pc));
            }
            page?[pc_table::slot(pc)]
        }));
    }
}

impl Index<RowId> for Listing {
    type Output = Row;

    #[inline]
    fn index(&self, id: RowId) -> &Row {
        &self.rows[id.index()]
    }
}

impl Row {
    pub(crate) fn for_machine(&self) -> machine::Row<'_> {
        machine::Row { pc: self.pc, size_bytes: self.size_bytes, text: &self.text }
    }

    pub(crate) fn line(&self) -> Line<'_> {
        Line { text: &self.text, size: self.size_bytes.into() }
    }
}

impl Code for &Listing {
    fn line(&mut self, pc: Pc) -> Option<Line<'_>> {
        Some(self.rows[self.row_at(pc)?.index()].line())
    }
}
