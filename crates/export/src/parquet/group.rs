//! Gathers batches, which are small enough for the processor's cache, into a row group.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::Type;
use parquet::data_type::{BoolType, ByteArrayType, DataType, Int32Type, Int64Type};
use parquet::errors::Result;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};

use super::chunk::Chunk;
use super::deltas;
use super::dictionary::{Indexed, MOST_ROWS};
use crate::tables::{Batch, Field, Kind, Table};

/// These are never null.
const RISING: [&str; 2] = ["cycle", "step"];

/// The rows of one table and dispatch that are not written yet.
pub(super) struct Group<'a> {
    file: &'a mut SerializedFileWriter<File>,
    capture: &'a Arc<str>,
    dispatch: i64,
    rows: usize,
    /// Each with its texts.
    columns: Vec<(Gathered, Vec<Arc<str>>)>,
}

enum Gathered {
    Indexed(Indexed),
    Rising(Vec<i64>),
    /// These are never null.
    Flags(Vec<bool>),
}

impl<'a> Group<'a> {
    pub(super) fn new(
        file: &'a mut SerializedFileWriter<File>,
        table: Table,
        capture: &'a Arc<str>,
        dispatch: i64,
    ) -> Group<'a> {
        let empty = |field: &Field| match field.kind {
            Kind::Bool => Gathered::Flags(Vec::new()),
            _ if RISING.contains(&field.name) => Gathered::Rising(Vec::new()),
            _ => Gathered::Indexed(Indexed::default()),
        };
        let columns = table.fields().iter().map(|field| (empty(field), Vec::new())).collect();
        Group { file, capture, dispatch, rows: 0, columns }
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
                Gathered::Rising(values) => values.extend_from_slice(&column.values),
                Gathered::Flags(flags) => flags.extend(column.values.iter().map(|it| *it != 0)),
            }
        }
        Ok(())
    }

    /// Writes its rows, if it has any, and is then empty.
    pub(super) fn write(&mut self) -> Result<()> {
        let rows @ 1.. = std::mem::take(&mut self.rows) else { return Ok(()) };
        let described = self.file.schema_descr().columns().to_vec();
        let mut group = self.file.next_row_group()?;
        let append = |group: &mut Writer<'_>, index: usize, chunk: Chunk<'_>| {
            let (bytes, chunk) = chunk.finish(described[index].clone())?;
            group.append_column(&bytes, chunk)
        };
        let capture = std::slice::from_ref(self.capture);
        append(&mut group, 0, Indexed::constant(0, rows).encode(Type::BYTE_ARRAY, capture))?;
        append(&mut group, 1, Indexed::constant(self.dispatch, rows).encode(Type::INT64, &[]))?;
        for (index, (gathered, texts)) in (2..).zip(&mut self.columns) {
            let kind = described[index].physical_type();
            match gathered {
                Gathered::Indexed(indexed) => {
                    match indexed.has_values() {
                        true => append(&mut group, index, indexed.encode(kind, texts))?,
                        false => write_nulls(&mut group, kind, rows)?,
                    }
                    indexed.clear();
                }
                Gathered::Rising(values) => {
                    append(&mut group, index, deltas::encode(values, kind))?;
                    values.clear();
                }
                Gathered::Flags(flags) => {
                    write_plain::<BoolType>(&mut group, &std::mem::take(flags), &vec![1; rows])?
                }
            }
        }
        group.close().map(drop)
    }
}

type Writer<'a> = SerializedRowGroupWriter<'a, File>;

fn write_plain<T: DataType>(group: &mut Writer<'_>, values: &[T::T], levels: &[i16]) -> Result<()> {
    let mut writer = group.next_column()?.expect("the schema has a column for each field");
    writer.typed::<T>().write_batch(values, Some(levels), None)?;
    writer.close()
}

fn write_nulls(group: &mut Writer<'_>, kind: Type, rows: usize) -> Result<()> {
    let levels = vec![0; rows];
    match kind {
        Type::INT32 => write_plain::<Int32Type>(group, &[], &levels),
        Type::INT64 => write_plain::<Int64Type>(group, &[], &levels),
        _ => write_plain::<ByteArrayType>(group, &[], &levels),
    }
}
