//! Dictionary columns with next to no hashing.
//!
//! Nearly all values are small numbers or indexes of texts, so a plain table finds their place in
//! the dictionary. The library's own encoder hashes each one, which was half of an export's time.

use std::sync::Arc;

use parquet::basic::{Encoding, Type};
use parquet::file::statistics::Statistics;
use rustc_hash::FxHashMap;

use super::chunk::{Chunk, packed_header, repeated, statistics};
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
        column.values.chunks(64).for_each(|values| self.add_some(values));
    }

    /// New values are few and runs are common, so loops with no branch do most of the work.
    fn add_some(&mut self, values: &[i64]) {
        let (first, count) = (self.indexes.len(), values.len());
        let differences = values.iter().fold(0, |all, value| all | (value ^ values[0]));
        if differences == 0 {
            let index = self.look_up(values[0]);
            return self.indexes.resize(first + count, index);
        }
        // It has every bit of any value, so it changes none and spares a check of each.
        let mask = (differences | values[0]) as usize;
        if let Some(places) = self.small_places.get(..=mask) {
            self.indexes
                .extend(values.iter().map(|it| places[*it as usize & mask].wrapping_sub(1)));
            if !self.indexes[first..].iter().fold(false, |any, index| any | (*index == u16::MAX)) {
                return;
            }
            self.indexes.truncate(first);
        }
        for value in values {
            let index = self.look_up(*value);
            self.indexes.push(index);
        }
    }

    /// Keeps its memory.
    pub(super) fn clear(&mut self) {
        self.distinct.clear();
        self.indexes.clear();
        self.nulls.clear();
        self.small_places.clear();
        self.other_places.clear();
        self.rows = 0;
    }

    fn look_up(&mut self, value: i64) -> u16 {
        let place = match usize::try_from(value) {
            Ok(small @ ..SMALL_VALUES) => {
                let length = (small + 1).next_power_of_two();
                self.small_places.resize(self.small_places.len().max(length), 0);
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

    /// For a column of text, the values are indexes into `texts`.
    pub(super) fn encode(&self, kind: Type, texts: &[Arc<str>]) -> Chunk<'_> {
        let (dictionary, statistics) = self.dictionary(kind, texts);
        Chunk {
            rows: self.rows,
            nulls: &self.nulls,
            dictionary: Some((dictionary, self.distinct.len())),
            encoding: Encoding::RLE_DICTIONARY,
            values: self.packed_indexes(),
            statistics,
        }
    }

    fn dictionary(&self, kind: Type, texts: &[Arc<str>]) -> (Vec<u8>, Statistics) {
        let values = || self.distinct.iter().copied();
        let of_numbers = || statistics(kind, [values().min(), values().max()], self.nulls.len());
        match kind {
            Type::INT32 => {
                (values().flat_map(|it| (it as i32).to_le_bytes()).collect(), of_numbers())
            }
            Type::INT64 => (values().flat_map(i64::to_le_bytes).collect(), of_numbers()),
            _ => {
                let values = || values().map(|index| &*texts[index as usize]);
                let [least, most] =
                    [values().min(), values().max()].map(|text| text.map(Into::into));
                let with_length =
                    |text: &str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
                (
                    values().flat_map(with_length).collect(),
                    Statistics::byte_array(least, most, None, Some(self.nulls.len() as u64), false),
                )
            }
        }
    }

    /// Indexes take whole bytes, so that the compressor finds a loop's iterations alike.
    fn packed_indexes(&self) -> Vec<u8> {
        let width_bytes = if self.distinct.len() > 1 << u8::BITS { 2 } else { 1 };
        let mut page = vec![8 * width_bytes as u8];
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
