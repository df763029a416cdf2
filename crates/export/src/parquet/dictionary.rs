//! Dictionary columns without hashing.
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

/// A column of one row group, as the distinct values and the place of each row's among them.
pub(super) struct Indexed {
    distinct: Vec<i64>,
    /// None for a row with no value, and none at all if there is only one distinct value.
    indexes: Vec<u16>,
    rows: usize,
    nulls: usize,
    /// A bit for each row that has a value, unless all do.
    is_present: Vec<u8>,
}

impl Indexed {
    pub(super) fn constant(value: i64, rows: usize) -> Indexed {
        Indexed {
            distinct: vec![value],
            indexes: Vec::new(),
            rows,
            nulls: 0,
            is_present: Vec::new(),
        }
    }

    /// `None` for values that lie too far apart, and where there is none.
    pub(super) fn of(values: &[Option<i64>]) -> Option<Indexed> {
        let widen = |(least, most, count): (i64, i64, usize), value: &i64| {
            (least.min(*value), most.max(*value), count + 1)
        };
        let (least, most, count) = values.iter().flatten().fold((i64::MAX, i64::MIN, 0), widen);
        let span = usize::try_from(most.checked_sub(least)?)
            .ok()
            .filter(|span| *span < 8 * values.len())?;
        let mut column =
            Indexed { nulls: values.len() - count, ..Indexed::constant(least, values.len()) };
        if column.nulls > 0 {
            let bits = |eight: &[Option<i64>]| {
                eight.iter().rev().fold(0, |bits, it| bits << 1 | u8::from(it.is_some()))
            };
            column.is_present = values.chunks(8).map(bits).collect();
        }
        if span > 0 {
            const UNSEEN: u32 = u32::MAX;
            let mut places = vec![UNSEEN; span + 1];
            (places[0], column.indexes) = (0, Vec::with_capacity(count + 8));
            for value in values.iter().flatten() {
                let place = &mut places[(value - least) as usize];
                if *place == UNSEEN {
                    *place = column.distinct.len() as u32;
                    column.distinct.push(*value);
                }
                column.indexes.push(*place as u16);
            }
        }
        (column.distinct.len() <= 1 << u16::BITS).then_some(column)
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
        let (values, nulls) = (|| self.distinct.iter().copied(), Some(self.nulls as u64));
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

    /// Indexes take whole bytes, so that the compressor finds a loop's iterations alike.
    fn data(&self, is_optional: bool) -> Vec<u8> {
        let mut page = Vec::new();
        if is_optional {
            let levels = match self.nulls {
                0 => repeated(1, self.rows),
                _ => [packed_header(self.rows), self.is_present.clone()].concat(),
            };
            page.extend((levels.len() as u32).to_le_bytes().into_iter().chain(levels));
        }
        let width_bytes = if self.distinct.len() > 1 << u8::BITS { 2 } else { 1 };
        page.push(8 * width_bytes as u8);
        if self.indexes.is_empty() {
            return [page, repeated(0, self.rows - self.nulls)].concat();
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
