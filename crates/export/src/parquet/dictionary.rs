//! Dictionary columns with next to no hashing.
//!
//! Nearly all values are small numbers or indexes of texts, so a plain table finds their place in
//! the dictionary. The library's own encoder hashes each one, which was half of an export's time.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, Type};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use rustc_hash::FxHashMap;

use crate::tables::Column;

/// Values below this are found without hashing.
const SMALL_VALUES: usize = 1 << 16;
/// More would not fit an index of 16 bits.
pub(super) const MOST_ROWS: usize = u16::MAX as usize;

/// A column of one row group, as the distinct values and the place of each row's among them.
#[derive(Default)]
pub(super) struct Indexed {
    distinct: Vec<i64>,
    /// One for each row that has a value. They may be left out if all are 0.
    indexes: Vec<u16>,
    rows: usize,
    /// The rows with no value.
    nulls: Vec<u16>,
    /// By value, one more than its place, or else 0.
    small_places: Vec<u16>,
    other_places: FxHashMap<i64, u16>,
}

impl Indexed {
    pub(super) fn constant(value: i64, rows: usize) -> Indexed {
        Indexed { distinct: vec![value], rows, ..Indexed::default() }
    }

    pub(super) fn extend(&mut self, column: &Column) {
        assert!(self.rows + column.rows() <= MOST_ROWS);
        self.nulls.extend(column.nulls.iter().map(|row| self.rows as u16 + row));
        self.rows += column.rows();
        let mut indexes = std::mem::take(&mut self.indexes);
        let first = indexes.len();
        // New values are few, so a loop with no call in it does most of the work.
        let small = |value: &i64| self.small_places.get(*value as usize).copied().unwrap_or(0);
        indexes.extend(column.values.iter().map(|value| small(value).wrapping_sub(1)));
        for (indexes, values) in indexes[first..].chunks_mut(64).zip(column.values.chunks(64)) {
            if indexes.iter().fold(false, |any, index| any | (*index == u16::MAX)) {
                let unknown = indexes.iter_mut().zip(values).filter(|it| *it.0 == u16::MAX);
                unknown.for_each(|(index, value)| *index = self.look_up(*value));
            }
        }
        self.indexes = indexes;
    }

    #[cold]
    fn look_up(&mut self, value: i64) -> u16 {
        let place = match usize::try_from(value) {
            Ok(small @ ..SMALL_VALUES) => {
                self.small_places.resize(self.small_places.len().max(small + 1), 0);
                &mut self.small_places[small]
            }
            _ => self.other_places.entry(value).or_default(),
        };
        if *place == 0 {
            self.distinct.push(value);
            *place = self.distinct.len() as u16;
        }
        *place - 1
    }

    pub(super) fn has_values(&self) -> bool {
        !self.distinct.is_empty()
    }

    /// The column chunk. For a column of text, the values are indexes into `texts`.
    pub(super) fn encode(
        &self,
        column: ColumnDescPtr,
        texts: &[Arc<str>],
    ) -> Result<(Bytes, ColumnCloseResult)> {
        let (dictionary, statistics) = self.dictionary(column.physical_type(), texts);
        let mut out = TrackedWrite::new(Vec::new());
        let mut write = |plain: Vec<u8>, page: &dyn Fn(Bytes) -> Page| {
            let packed = snap::raw::Encoder::new().compress_vec(&plain)?;
            SerializedPageWriter::new(&mut out)
                .write_page(CompressedPage::new(page(packed.into()), plain.len()))
        };
        let first = write(dictionary, &|buf| Page::DictionaryPage {
            buf,
            num_values: self.distinct.len() as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        })?;
        let second = write(self.data(column.max_def_level() > 0), &|buf| Page::DataPage {
            buf,
            num_values: self.rows as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        })?;
        let bytes = Bytes::from(out.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(column)
            .set_compression(Compression::SNAPPY)
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
            .set_num_values(self.rows as i64)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(
                (first.uncompressed_size + second.uncompressed_size) as i64,
            )
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(second.offset as i64)
            .set_statistics(statistics)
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

    fn dictionary(&self, kind: Type, texts: &[Arc<str>]) -> (Vec<u8>, Statistics) {
        let (values, nulls) = (|| self.distinct.iter().copied(), Some(self.nulls.len() as u64));
        match kind {
            Type::INT32 => {
                let values = || values().map(|value| value as i32);
                let statistics =
                    Statistics::int32(values().min(), values().max(), None, nulls, false);
                (values().flat_map(i32::to_le_bytes).collect(), statistics)
            }
            Type::INT64 => {
                let statistics =
                    Statistics::int64(values().min(), values().max(), None, nulls, false);
                (values().flat_map(i64::to_le_bytes).collect(), statistics)
            }
            _ => {
                let values = || values().map(|index| &*texts[index as usize]);
                let [least, most] =
                    [values().min(), values().max()].map(|text| text.map(Into::into));
                let with_length =
                    |text: &str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
                (
                    values().flat_map(with_length).collect(),
                    Statistics::byte_array(least, most, None, nulls, false),
                )
            }
        }
    }

    /// A bit for each row.
    fn is_present(&self) -> Vec<u8> {
        let mut bits = vec![u8::MAX; self.rows.div_ceil(8)];
        self.nulls.iter().for_each(|row| bits[usize::from(row / 8)] &= !(1 << (row % 8)));
        bits
    }

    /// Indexes take whole bytes, so that the compressor finds a loop's iterations alike.
    fn data(&self, is_optional: bool) -> Vec<u8> {
        let mut page = Vec::new();
        if is_optional {
            let levels = match self.nulls[..] {
                [] => repeated(1, self.rows),
                _ => [packed_header(self.rows), self.is_present()].concat(),
            };
            page.extend((levels.len() as u32).to_le_bytes().into_iter().chain(levels));
        }
        let width_bytes = if self.distinct.len() > 1 << u8::BITS { 2 } else { 1 };
        page.push(8 * width_bytes as u8);
        if self.distinct.len() == 1 {
            return [page, repeated(0, self.rows - self.nulls.len())].concat();
        }
        page.extend(packed_header(self.indexes.len()));
        let end = page.len() + self.indexes.len().next_multiple_of(8) * width_bytes;
        match width_bytes {
            1 => page.extend(self.indexes.iter().map(|index| *index as u8)),
            _ => page.extend(self.indexes.iter().flat_map(|index| index.to_le_bytes())),
        }
        page.resize(end, 0);
        page
    }
}

/// A run of one value, in Parquet's hybrid of runs and packed bits.
fn repeated(value: u8, count: usize) -> Vec<u8> {
    [varint(count << 1), vec![value]].concat()
}

/// What comes before `count` packed values, which are padded to a multiple of eight.
fn packed_header(count: usize) -> Vec<u8> {
    varint(count.div_ceil(8) << 1 | 1)
}

fn varint(value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encoding::encode_varint(value as u64, &mut bytes);
    bytes
}
