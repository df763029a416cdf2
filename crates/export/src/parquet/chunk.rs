//! Wraps encoded values as a column chunk of one data page.

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, Type};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

/// One column of a row group.
pub(super) struct Chunk<'a> {
    pub rows: usize,
    /// The rows with no value.
    pub nulls: &'a [u16],
    /// The plain values that `values` are indexes of, and their number.
    pub dictionary: Option<(Vec<u8>, usize)>,
    pub encoding: Encoding,
    pub values: Vec<u8>,
    pub statistics: Statistics,
}

impl Chunk<'_> {
    pub(super) fn finish(self, column: ColumnDescPtr) -> Result<(Bytes, ColumnCloseResult)> {
        let (mut out, mut plain_bytes) = (TrackedWrite::new(Vec::new()), 0);
        let mut write = |plain: &[u8], page: &dyn Fn(Bytes) -> Page| -> Result<i64> {
            let packed = snap::raw::Encoder::new().compress_vec(plain)?;
            let page = CompressedPage::new(page(packed.into()), plain.len());
            let written = SerializedPageWriter::new(&mut out).write_page(page)?;
            plain_bytes += written.uncompressed_size as i64;
            Ok(written.offset as i64)
        };
        let dictionary_offset = self.dictionary.as_ref().map(|(plain, count)| {
            write(plain, &|buf| Page::DictionaryPage {
                buf,
                num_values: *count as u32,
                encoding: Encoding::PLAIN,
                is_sorted: false,
            })
        });
        let levels = if column.max_def_level() > 0 { self.levels() } else { Vec::new() };
        let data_offset = write(&[&levels[..], &self.values].concat(), &|buf| Page::DataPage {
            buf,
            num_values: self.rows as u32,
            encoding: self.encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        })?;
        let bytes = Bytes::from(out.into_inner()?);
        let plain = self.dictionary.map(|_| Encoding::PLAIN);
        let metadata = ColumnChunkMetaData::builder(column)
            .set_compression(Compression::SNAPPY)
            .set_encodings(plain.into_iter().chain([Encoding::RLE, self.encoding]).collect())
            .set_num_values(self.rows as i64)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(plain_bytes)
            .set_dictionary_page_offset(dictionary_offset.transpose()?)
            .set_data_page_offset(data_offset)
            .set_statistics(self.statistics)
            .build()?;
        let (bytes_written, rows_written) = (bytes.len() as u64, self.rows as u64);
        let (bloom_filter, column_index, offset_index) = (None, None, None);
        Ok((
            bytes,
            ColumnCloseResult {
                bytes_written,
                rows_written,
                metadata,
                bloom_filter,
                column_index,
                offset_index,
            },
        ))
    }

    /// Which rows have a value, after the length of that.
    fn levels(&self) -> Vec<u8> {
        let levels = match self.nulls {
            [] => repeated(1, self.rows),
            nulls => {
                let mut bits = vec![u8::MAX; self.rows.div_ceil(8)];
                nulls.iter().for_each(|row| bits[usize::from(row / 8)] &= !(1 << (row % 8)));
                [packed_header(self.rows), bits].concat()
            }
        };
        [&(levels.len() as u32).to_le_bytes()[..], &levels].concat()
    }
}

/// For a column of numbers, from the least and the most.
pub(super) fn statistics(kind: Type, [least, most]: [Option<i64>; 2], nulls: usize) -> Statistics {
    let (narrow, nulls) = (|value: i64| value as i32, Some(nulls as u64));
    match kind {
        Type::INT32 => Statistics::int32(least.map(narrow), most.map(narrow), None, nulls, false),
        _ => Statistics::int64(least, most, None, nulls, false),
    }
}

/// A run of one value, in Parquet's hybrid of runs and packed bits.
pub(super) fn repeated(value: u8, count: usize) -> Vec<u8> {
    [varint(count << 1), vec![value]].concat()
}

/// What comes before `count` packed values, which are padded to a multiple of eight.
pub(super) fn packed_header(count: usize) -> Vec<u8> {
    varint(count.div_ceil(8) << 1 | 1)
}

fn varint(value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encoding::encode_varint(value as u64, &mut bytes);
    bytes
}
