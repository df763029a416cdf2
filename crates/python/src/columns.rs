//! Gathers the batches of a table into buffers in Arrow's layout, which NumPy can view too.

use std::io;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use wavelens_analysis::Dispatch;
use wavelens_export::tables::{self, Column, Field, Kind, Table};

pub(crate) struct Buffers {
    field: Field,
    rows: usize,
    values: Vec<u8>,
    /// A bit for each row, lowest first.
    is_present: Vec<u8>,
    lacks_values: bool,
    texts: Vec<Arc<str>>,
}

pub(crate) fn gather(dispatch: &Dispatch, table: Table) -> io::Result<Vec<Buffers>> {
    let mut all: Vec<_> = table.fields().iter().map(Buffers::new).collect();
    tables::read(dispatch, &[table], &mut |batch| {
        all.iter_mut().zip(&batch.columns).try_for_each(|(buffers, column)| buffers.extend(column))
    })?;
    Ok(all)
}

impl Buffers {
    fn new(field: &Field) -> Buffers {
        let (values, is_present, texts) = Default::default();
        Buffers { field: *field, rows: 0, values, is_present, lacks_values: false, texts }
    }

    fn extend(&mut self, column: &Column) -> io::Result<()> {
        match self.field.kind {
            Kind::Bool => self.append(column, |value| [value as u8]),
            Kind::Int32 | Kind::Text => self.append(column, |value| (value as i32).to_ne_bytes()),
            Kind::Int64 => self.append(column, i64::to_ne_bytes),
        }?;
        self.texts.extend_from_slice(&column.texts[self.texts.len()..]);
        Ok(())
    }

    fn append<const BYTES: usize>(
        &mut self,
        column: &Column,
        encode: impl Fn(i64) -> [u8; BYTES],
    ) -> io::Result<()> {
        // Python gets a `MemoryError`, where a failed allocation would end it.
        self.values.try_reserve(column.rows() * BYTES)?;
        self.is_present.resize((self.rows + column.rows()).div_ceil(8), 0);
        for value in column.cells() {
            self.values.extend_from_slice(&encode(value.unwrap_or(0)));
            self.is_present[self.rows / 8] |= u8::from(value.is_some()) << (self.rows % 8);
            self.lacks_values |= value.is_none();
            self.rows += 1;
        }
        Ok(())
    }

    /// The members of `wavelens._table.Column`.
    pub(crate) fn into_tuple(self, py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
        let type_name = match self.field.kind {
            Kind::Bool => "bool",
            Kind::Int32 | Kind::Text => "int32",
            Kind::Int64 => "int64",
        };
        let values = PyBytes::new_with(py, self.values.len(), |bytes| {
            bytes.copy_from_slice(&self.values);
            Ok(())
        })?;
        let is_present = self.lacks_values.then(|| PyBytes::new(py, &self.is_present));
        let texts = (self.field.kind == Kind::Text)
            .then(|| self.texts.iter().map(|text| &**text).collect::<Vec<_>>());
        (self.field.name, type_name, self.rows, values, is_present, texts).into_pyobject(py)
    }
}
