//! Rows of one table, held as columns.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Table;

/// The type of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// 0 or 1.
    Bool,
    /// Fits 32 signed bits.
    Int32,
    /// 64 signed bits.
    Int64,
    /// An index into [`Column::texts`].
    Text,
}

/// The name and type of a column.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: &'static str,
    /// Its type.
    pub kind: Kind,
}

/// The values of one column.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Column {
    /// One for each row that has a value.
    pub values: Vec<i64>,
    /// The other rows, in order.
    pub nulls: Vec<u16>,
    /// The distinct texts of the column so far. Later batches of a dispatch only add to them.
    pub texts: Vec<Arc<str>>,
    indexes: FxHashMap<Arc<str>, i64>,
}

/// Consecutive rows of one table of one dispatch.
#[derive(Debug)]
#[non_exhaustive]
pub struct Batch {
    /// The table.
    pub table: Table,
    /// One for each of its [`fields`](Table::fields).
    pub columns: Vec<Column>,
}

pub(super) enum Cell<'a> {
    Number(Option<i64>),
    Text(Option<&'a str>),
}

pub(super) fn number(value: impl TryInto<i64>) -> Cell<'static> {
    Cell::Number(value.try_into().ok())
}

pub(super) fn optional(value: Option<impl TryInto<i64>>) -> Cell<'static> {
    value.map_or(Cell::Number(None), number)
}

pub(super) fn text(value: &str) -> Cell<'_> {
    Cell::Text(Some(value))
}

impl Batch {
    pub(super) fn new(table: Table) -> Batch {
        Batch { table, columns: table.fields().iter().map(|_| Column::default()).collect() }
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.columns[0].rows()
    }

    #[inline(always)]
    pub(super) fn push<const N: usize>(&mut self, row: [Cell<'_>; N]) {
        debug_assert_eq!(N, self.columns.len());
        for (column, cell) in self.columns.iter_mut().zip(row) {
            let value = match cell {
                Cell::Number(value) => value,
                Cell::Text(text) => text.map(|text| column.index_of(text)),
            };
            column.push(value);
        }
    }

    /// Takes over the rows of a later batch of the same table and dispatch, which must be cleared.
    pub(super) fn take_rows_of(&mut self, later: &mut Batch) {
        for (own, other) in self.columns.iter_mut().zip(&mut later.columns) {
            std::mem::swap(&mut own.values, &mut other.values);
            std::mem::swap(&mut own.nulls, &mut other.nulls);
            own.texts.extend_from_slice(&other.texts[own.texts.len()..]);
        }
    }

    pub(super) fn clear(&mut self) {
        for column in &mut self.columns {
            column.values.clear();
            column.nulls.clear();
        }
    }
}

impl Column {
    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.values.len() + self.nulls.len()
    }

    /// One for each row; `None` is unknown.
    pub fn cells(&self) -> impl Iterator<Item = Option<i64>> {
        let (mut values, mut nulls) = (self.values.iter(), self.nulls.iter().peekable());
        (0..self.rows()).map(move |row| match nulls.next_if(|null| usize::from(**null) == row) {
            Some(_) => None,
            None => values.next().copied(),
        })
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: Option<i64>) {
        match value {
            Some(value) => self.values.push(value),
            None => self.nulls.push(self.rows() as u16),
        }
    }

    #[inline]
    pub(super) fn repeat(&mut self, value: Option<impl Into<i64>>, count: usize) {
        let first = self.rows();
        match value {
            Some(value) => self.values.resize(self.values.len() + count, value.into()),
            None => self.nulls.extend((first..first + count).map(|row| row as u16)),
        }
    }

    /// Adds rows whose values are to be filled in.
    pub(super) fn grow(&mut self, count: usize) -> &mut [i64] {
        let first = self.values.len();
        self.repeat(Some(0), count);
        &mut self.values[first..]
    }

    pub(super) fn index_of(&mut self, text: &str) -> i64 {
        self.indexes.get(text).copied().unwrap_or_else(|| {
            let (text, index) = (Arc::<str>::from(text), self.texts.len() as i64);
            self.texts.push(text.clone());
            self.indexes.insert(text, index);
            index
        })
    }
}
