//! The lowest layer: a trace as the tokens that the hardware wrote.
//!
//! ```
//! use wavelens_decode::tokens::{self, Field, Kind};
//!
//! let trace = [0x91, 0x02, 0, 0, 0, 0, 0, 0, 0x8d, 0x0c];
//! let token = tokens::read(&trace)?.last().unwrap();
//! assert_eq!((token.kind(), token.time(), token.get(Field::Slot)), (Kind::ImmedOne, 1, 3));
//! # Ok::<(), wavelens_decode::Error>(())
//! ```

pub(crate) mod gfx10;
pub(crate) mod gfx11;
pub(crate) mod gfx12;
pub(crate) mod gfx9;
pub(crate) mod gfx9_reader;
pub(crate) mod layout;
pub(crate) mod mi400;
pub(crate) mod rdna_reader;

use std::fmt;

pub use layout::{Field, Kind};

use crate::{Error, Family, Header, Place};
use gfx9_reader::Gfx9Reader;
use layout::{Format, Layout};
use rdna_reader::RdnaReader;

pub(crate) const fn format(family: Family) -> &'static Format {
    match family {
        Family::Gfx9 => &gfx9::FORMAT,
        Family::Gfx10 => &gfx10::FORMAT,
        Family::Gfx11 => &gfx11::FORMAT,
        Family::Gfx12 => &gfx12::FORMAT,
        Family::Mi400 => &mi400::FORMAT,
    }
}

/// One token, with its place in the stream and in time.
#[derive(Clone, Copy)]
pub struct Token {
    pub(crate) layout: &'static Layout,
    /// The 64 stream bits from the token's start, which may reach past its end.
    pub(crate) word: u64,
    /// Bits 64 to 71, for the one token that is so long.
    pub(crate) ninth_byte: u8,
    /// The slot of MI400's VALU token, which has no field for it.
    pub(crate) implied_slot: Option<u8>,
    pub(crate) bit_offset: usize,
    pub(crate) time: i64,
}

impl Token {
    /// What it is.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.layout.kind
    }

    /// Where it starts, in bits from the start of the trace.
    pub fn bit_offset(&self) -> u64 {
        self.bit_offset as u64
    }

    /// Its length in bits.
    pub fn bit_length(&self) -> u32 {
        self.layout.length_bits.into()
    }

    /// The shader cycle of what it reports.
    pub fn time(&self) -> i64 {
        self.time
    }

    /// All its bits.
    pub fn raw(&self) -> u128 {
        (u128::from(self.ninth_byte) << 64 | u128::from(self.word)) & ((1 << self.bit_length()) - 1)
    }

    /// The value of a field, or 0 if this token has no such field.
    #[inline(always)]
    pub fn get(&self, field: Field) -> u64 {
        let bits = self.layout.field(field);
        match (field, self.implied_slot) {
            (Field::Slot, Some(slot)) => slot.into(),
            (Field::Pc, _) => (self.raw() >> bits.low) as u64 & bits.mask(),
            _ => bits.of(self.word),
        }
    }

    /// The fields that it has, with their values.
    pub fn fields(&self) -> impl Iterator<Item = (Field, u64)> + use<> {
        let token = *self;
        let present = move |&field: &Field| {
            token.layout.has(field) || field == Field::Slot && token.implied_slot.is_some()
        };
        Field::ALL.iter().copied().filter(present).map(move |field| (field, token.get(field)))
    }

    #[inline]
    pub(crate) fn byte(&self, field: Field) -> u8 {
        self.get(field) as u8
    }

    #[inline]
    pub(crate) fn flag(&self, field: Field) -> bool {
        self.get(field) != 0
    }

    /// The wave that it names, with the shader array left out as gfx9 records do.
    #[inline]
    pub(crate) fn place_in_array(&self) -> Place {
        let (cu, simd, slot) = (Field::Cu, Field::Simd, Field::Slot);
        Place { cu: self.byte(cu), simd: self.byte(simd), slot: self.byte(slot) }
    }

    /// The wave that it names.
    #[inline]
    pub(crate) fn place(&self) -> Place {
        let place = self.place_in_array();
        Place { cu: self.byte(Field::Sa) << 7 | place.cu, ..place }
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at bit {} time {}", self.kind().name(), self.bit_offset, self.time)?;
        self.fields().try_for_each(|(field, value)| write!(f, " {}={value}", field.name()))
    }
}

/// The tokens of a trace in stream order, from its header on.
pub fn read(trace: &[u8]) -> Result<Tokens<'_>, Error> {
    Ok(Tokens::new(trace, Header::read(trace)?.family, true))
}

/// The iterator that [`read`] returns.
pub struct Tokens<'a>(Reader<'a>);

enum Reader<'a> {
    Gfx9 { header: Option<Token>, rest: Gfx9Reader<'a> },
    Rdna(RdnaReader<'a>),
}

impl<'a> Tokens<'a> {
    /// Reads `bytes`, which start on a token boundary, and with a header or without.
    pub(crate) fn new(bytes: &'a [u8], family: Family, with_header: bool) -> Self {
        Tokens(match family {
            Family::Gfx9 => {
                let header = with_header.then(|| Gfx9Reader::header(bytes));
                let start = if with_header { Header::BYTES } else { 0 };
                Reader::Gfx9 { header, rest: Gfx9Reader::new(bytes, start) }
            }
            _ => Reader::Rdna(RdnaReader::new(bytes, family)),
        })
    }

    /// Where the next token starts, a gfx9 header aside.
    pub(crate) fn bit_offset(&self) -> usize {
        match &self.0 {
            Reader::Gfx9 { rest, .. } => 8 * rest.byte_offset,
            Reader::Rdna(reader) => reader.bit_offset,
        }
    }

    /// Goes on at the token whose bit offset `find` gives for the bytes and the present offset,
    /// except within an extended token. Times and implied slots are wrong from then on.
    pub(crate) fn jump(&mut self, find: impl FnOnce(&[u8], usize) -> usize) {
        match &mut self.0 {
            Reader::Gfx9 { rest, .. } => {
                rest.byte_offset = find(rest.trace, 8 * rest.byte_offset) / 8
            }
            Reader::Rdna(reader) if reader.extending => {}
            Reader::Rdna(reader) => reader.bit_offset = find(reader.trace, reader.bit_offset),
        }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        match &mut self.0 {
            Reader::Gfx9 { header, rest } => header.take().or_else(|| rest.next()),
            Reader::Rdna(reader) => reader.next(),
        }
    }
}

/// The 16 bytes at `offset` as a number, with zeros for those past the end.
#[inline(always)]
pub(crate) fn bytes_at(trace: &[u8], offset: usize) -> u128 {
    #[cold]
    fn padded(rest: &[u8]) -> u128 {
        rest.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
    }
    let rest = trace.get(offset..).unwrap_or_default();
    rest.first_chunk().map_or_else(|| padded(rest), |bytes| u128::from_le_bytes(*bytes))
}

/// How many zero bytes `bytes` starts with, rounded down to a multiple of eight.
pub(crate) fn leading_padding(bytes: &[u8]) -> usize {
    // Whole blocks compare in vector registers.
    let in_blocks = 64 * bytes.as_chunks::<64>().0.iter().take_while(|b| **b == [0; 64]).count();
    let words = bytes[in_blocks..].as_chunks::<8>().0;
    in_blocks + 8 * words.iter().take_while(|word| **word == [0; 8]).count()
}
