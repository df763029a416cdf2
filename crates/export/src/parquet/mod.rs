//! Saves the [`tables`] as Parquet files, each row with its capture and dispatch.

mod chunk;
mod deltas;
mod dictionary;
mod group;

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use wavelens_analysis::Dispatch;

use crate::FORMAT_VERSION;
use crate::tables::{self, Field, Kind, Table};
use group::Group;

/// Writes `<table>.parquet` into `folder` for every table, even one with no rows.
///
/// The `capture` column is the absolute [`Dispatch::location`], after `label` and a colon.
pub fn write(folder: &Path, dispatches: &[Dispatch], label: Option<&str>) -> io::Result<()> {
    let files = Table::ALL.iter().map(|table| create(folder, *table));
    let mut files = files.collect::<Result<Vec<_>>>().map_err(io_error)?;
    let prefix = label.map(|label| format!("{label}:")).unwrap_or_default();
    for dispatch in dispatches {
        let location = std::path::absolute(dispatch.location())?;
        let capture = Arc::from(format!("{prefix}{}", location.display()));
        // A null would drop out of joins, and rocprofv3 counts from 1.
        let number = dispatch.number().unwrap_or(0).cast_signed();
        let begin = |(file, table): (_, &Table)| Group::new(file, *table, &capture, number);
        let mut groups: Vec<_> = files.iter_mut().zip(Table::ALL).map(begin).collect();
        tables::read(dispatch, Table::ALL, &mut |batch| {
            groups[batch.table as usize].add(batch).map_err(io_error)
        })?;
        groups.iter_mut().try_for_each(Group::write).map_err(io_error)?;
    }
    files.into_iter().try_for_each(|file| file.into_inner().map_err(io_error)?.sync_all())
}

fn create(folder: &Path, table: Table) -> Result<SerializedFileWriter<File>> {
    let declare = |Field { name, kind }: &Field| match kind {
        Kind::Bool => format!("optional boolean {name};"),
        Kind::Int32 => format!("optional int32 {name};"),
        Kind::Int64 => format!("optional int64 {name};"),
        Kind::Text => format!("optional binary {name} (STRING);"),
    };
    let (name, columns) = (table.name(), table.fields().iter().map(declare).collect::<String>());
    let schema = parse_message_type(&format!(
        "message {name} {{ required binary capture (STRING); required int64 dispatch; {columns} }}"
    ))?;
    let version = KeyValue::new("wavelens.format_version".to_owned(), FORMAT_VERSION.to_string());
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        // Each column of a row group is one page or a few, which need no index.
        .set_offset_index_disabled(true)
        .set_key_value_metadata(Some(vec![version]));
    let file = File::create(folder.join(format!("{name}.parquet")))?;
    SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties.build()))
}

/// Keeps the system's own error, such as a full disk.
fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |io| *io),
        other => io::Error::other(other),
    }
}

#[test]
fn the_library_reads_back_every_value_of_the_tables() {
    use parquet::file::reader::SerializedFileReader;
    use parquet::record::Field as Cell;
    use wavelens_analysis::{Capture, OpenOptions};

    let example = wavelens_testkit::checkout().join("examples/gemm-tuned");
    let (capture, folder) =
        (Capture::open(&[example], &OpenOptions::default()).unwrap(), tempfile::tempdir().unwrap());
    write(folder.path(), capture.dispatches(), None).unwrap();
    let open = |table: &Table| {
        SerializedFileReader::try_from(&*folder.path().join(format!("{}.parquet", table.name())))
            .unwrap()
            .into_iter()
    };
    let mut files: Vec<_> = Table::ALL.iter().map(open).collect();
    let mut check = |batch: &tables::Batch| {
        let mut columns: Vec<_> = batch.columns.iter().map(tables::Column::cells).collect();
        for row in 0..batch.rows() {
            let cells = files[batch.table as usize].next().unwrap()?.into_columns();
            assert_eq!(cells[1].1, Cell::Long(1));
            for (index, (name, cell)) in cells[2..].iter().enumerate() {
                let (field, column) = (batch.table.fields()[index], &batch.columns[index]);
                let expected =
                    columns[index].next().unwrap().map_or(Cell::Null, |value| match field.kind {
                        Kind::Bool => Cell::Bool(value != 0),
                        Kind::Int32 => Cell::Int(value as i32),
                        Kind::Int64 => Cell::Long(value),
                        Kind::Text => Cell::Str(column.texts[value as usize].to_string()),
                    });
                assert_eq!(*cell, expected, "{name} in row {row}");
            }
        }
        Ok(())
    };
    tables::read(&capture.dispatches()[0], Table::ALL, &mut check).unwrap();
    assert!(files.iter_mut().all(|rows| rows.next().is_none()));
}
