//! Gathers batches, which are small enough for the processor's cache, into a row group.

use std::fs::File;
use std::sync::Arc;

use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, Int32Type, Int64Type};
use parquet::errors::Result;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};

use super::dictionary::{Indexed, MOST_ROWS};
use crate::tables::{Batch, Field, Kind, Table};

/// Columns that rise by small steps, for which a dictionary would be as long as the data.
pub(super) const RISING: [&str; 2] = ["cycle", "step"];

/// The rows of one table and dispatch that are not written yet.
pub(super) struct Group<'a> {
    file: &'a mut SerializedFileWriter<File>,
    table: Table,
    capture: &'a Arc<str>,
    dispatch: i64,
    rows: usize,
    /// Each with its texts.
    columns: Vec<(Gathered, Vec<Arc<str>>)>,
}

enum Gathered {
    Indexed(Indexed),
    /// The values, and for each row whether it has one.
    Plain(Vec<i64>, Vec<i16>),
}

impl<'a> Group<'a> {
    pub(super) fn new(
        file: &'a mut SerializedFileWriter<File>,
        table: Table,
        capture: &'a Arc<str>,
        dispatch: i64,
    ) -> Group<'a> {
        let empty = |field: &Field| match field.kind == Kind::Bool || RISING.contains(&field.name) {
            true => Gathered::Plain(Vec::new(), Vec::new()),
            false => Gathered::Indexed(Indexed::default()),
        };
        let columns = table.fields().iter().map(|field| (empty(field), Vec::new())).collect();
        Group { file, table, capture, dispatch, rows: 0, columns }
    }

    pub(super) fn add(&mut self, batch: &Batch) -> Result<()> {
        if self.rows + batch.rows() > MOST_ROWS {
            self.write()?;
        }
        self.rows += batch.rows();
        for ((gathered, texts), column) in self.columns.iter_mut().zip(&batch.columns) {
            texts.extend_from_slice(&column.texts[texts.len()..]);
            match gathered {
                Gathered::Indexed(indexed) => indexed.extend(column),
                Gathered::Plain(values, is_present) => {
                    values.extend_from_slice(&column.values);
                    is_present.resize(self.rows, 1);
                    let added = &mut is_present[self.rows - batch.rows()..];
                    column.nulls.iter().for_each(|row| added[usize::from(*row)] = 0);
                }
            }
        }
        Ok(())
    }

    /// Writes its rows, if it has any, and is then empty.
    pub(super) fn write(&mut self) -> Result<()> {
        let rows @ 1.. = std::mem::take(&mut self.rows) else { return Ok(()) };
        let described = self.file.schema_descr().columns().to_vec();
        let mut group = self.file.next_row_group()?;
        let append = |group: &mut Writer<'_>, index: usize, column: Indexed, texts: &[Arc<str>]| {
            let (bytes, chunk) = column.encode(described[index].clone(), texts)?;
            group.append_column(&bytes, chunk)
        };
        append(&mut group, 0, Indexed::constant(0, rows), std::slice::from_ref(self.capture))?;
        append(&mut group, 1, Indexed::constant(self.dispatch, rows), &[])?;
        let columns = self.table.fields().iter().zip(&mut self.columns);
        for (index, (field, (gathered, texts))) in (2..).zip(columns) {
            match gathered {
                Gathered::Indexed(indexed) => match std::mem::take(indexed) {
                    indexed if indexed.has_values() => append(&mut group, index, indexed, texts)?,
                    _ => write_plain(&mut group, field.kind, &[], &vec![0; rows])?,
                },
                Gathered::Plain(values, is_present) => {
                    write_plain(&mut group, field.kind, values, is_present)?;
                    values.clear();
                    is_present.clear();
                }
            }
        }
        group.close().map(drop)
    }
}

type Writer<'a> = SerializedRowGroupWriter<'a, File>;

/// Text that has values is always indexed.
fn write_plain(group: &mut Writer<'_>, kind: Kind, values: &[i64], levels: &[i16]) -> Result<()> {
    fn write<T: DataType>(group: &mut Writer<'_>, values: &[T::T], levels: &[i16]) -> Result<()> {
        let mut writer = group.next_column()?.expect("the schema has a column for each field");
        writer.typed::<T>().write_batch(values, Some(levels), None)?;
        writer.close()
    }
    let each = values.iter();
    match kind {
        Kind::Bool => write::<BoolType>(group, &Vec::from_iter(each.map(|it| *it != 0)), levels),
        Kind::Int32 => {
            write::<Int32Type>(group, &Vec::from_iter(each.map(|it| *it as i32)), levels)
        }
        Kind::Int64 => write::<Int64Type>(group, values, levels),
        Kind::Text => write::<ByteArrayType>(group, &[] as &[ByteArray], levels),
    }
}
