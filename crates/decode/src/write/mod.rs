//! Writes traces, for tests, examples and benchmarks.
//!
//! ```
//! use wavelens_decode::write::TraceWriter;
//! use wavelens_decode::{Category, Decoder, Family, NoCode, Place, Record};
//!
//! let (mut writer, place) = (TraceWriter::new(Family::Gfx11), Place::default());
//! writer.at(100).start_wave(place);
//! writer.at(108).stall(place).at(120).issue(place, Category::Valu);
//! writer.at(140).end_wave(place);
//!
//! Decoder::default().decode(&writer.finish(), &mut NoCode, &mut |record| {
//!     if let Record::Wave(wave) = record {
//!         assert_eq!(wave.instructions[0].stall(), 12);
//!     }
//! })?;
//! # Ok::<(), wavelens_decode::Error>(())
//! ```

mod actions;

use crate::tokens::layout::Layout;
use crate::tokens::mi400::Recency;
use crate::tokens::rdna_reader::ready_is_early;
use crate::tokens::{self, Field, Kind, gfx9};
use crate::{Family, Header};

/// Builds the trace of one shader engine, token by token or by what waves do.
#[derive(Clone, Debug)]
pub struct TraceWriter {
    family: Family,
    bytes: Vec<u8>,
    /// Whether the last byte has its high half still free.
    half_byte: bool,
    /// What the tokens so far add up to.
    clock: i64,
    /// When the next token is to happen.
    now: i64,
    recency: Recency,
    instrumented: bool,
}

impl TraceWriter {
    /// A trace of compute unit 0: all its SIMDs on gfx9, and SIMD 0 on later families.
    pub fn new(family: Family) -> TraceWriter {
        TraceWriter::with_header(family, &[])
    }

    /// A trace whose header has `fields` changed from those of [`new`](Self::new).
    pub fn with_header(family: Family, fields: &[(Field, u64)]) -> TraceWriter {
        let version = [5, 2, 3, 4, 5][family as usize];
        let defaults = [(Field::Version, version), (Field::Mask, 0xf), (Field::DpRate, 1)];
        let mut writer = TraceWriter::after(family, &[]);
        writer.token(Kind::Header, &[&defaults, fields].concat());
        writer
    }

    /// Goes on after `bytes`, which have not moved the clock.
    pub(crate) fn after(family: Family, bytes: &[u8]) -> TraceWriter {
        let (bytes, recency) = (bytes.to_vec(), Recency::NEW);
        TraceWriter {
            family,
            bytes,
            half_byte: false,
            clock: 0,
            now: 0,
            recency,
            instrumented: false,
        }
    }

    /// The family that it writes.
    pub fn family(&self) -> Family {
        self.family
    }

    /// Sets the cycle of the tokens to come. Time never goes back, and gfx9 rounds it up to 4.
    pub fn at(&mut self, time: i64) -> &mut Self {
        self.now = time;
        self
    }

    /// Writes one token, after whatever time tokens it needs.
    ///
    /// Fields that the token lacks are ignored, and values are cut to their field's width.
    /// A [`Field::Delta`] among `fields` replaces the time that [`at`](Self::at) set.
    ///
    /// # Panics
    ///
    /// If the family has no token of this kind.
    pub fn token(&mut self, kind: Kind, fields: &[(Field, u64)]) -> &mut Self {
        let layout = self.layout(kind);
        let mut bits = u128::from(layout.prefix);
        let mut set = |field, value: u64| {
            let field = layout.field(field);
            bits &= !(u128::from(field.mask()) << field.low);
            bits |= u128::from(value & field.mask()) << field.low;
        };
        if !fields.iter().any(|(field, _)| matches!(field, Field::Delta | Field::Index)) {
            let early = kind == Kind::WaveReady && ready_is_early(self.family);
            let delta =
                self.approach(self.now + i64::from(early), layout.field(Field::Delta).mask());
            set(Field::Delta, delta);
        }
        fields.iter().for_each(|&(field, value)| set(field, value));
        self.follow(layout, bits as u64);
        self.push(bits, layout.length_bits);
        self
    }

    /// Removes the whole bytes written so far, so that a long trace can be streamed to a file.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        let unfinished = self.bytes.split_off(self.bytes.len() - usize::from(self.half_byte));
        std::mem::replace(&mut self.bytes, unfinished)
    }

    /// The rest of the trace, with zeros after it as hardware leaves them.
    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend([0; 3 * Header::BYTES]);
        self.bytes
    }

    fn layout(&self, kind: Kind) -> &'static Layout {
        let layout = match (self.family, kind) {
            (Family::Gfx9, Kind::Header) => Some(&gfx9::HEADER),
            _ => tokens::format(self.family).layout_of(kind),
        };
        layout.unwrap_or_else(|| panic!("{} has no {} token", self.family, kind.name()))
    }

    fn cycles_per_delta(&self) -> u64 {
        if self.family == Family::Gfx9 { gfx9::CYCLES_PER_DELTA as u64 } else { 1 }
    }

    /// Writes time tokens until `time` is at most `reach` deltas away, and returns how many it is.
    fn approach(&mut self, time: i64, reach: u64) -> u64 {
        loop {
            let gap = ((time - self.clock).max(0) as u64).div_ceil(self.cycles_per_delta());
            if gap <= reach {
                return gap;
            }
            let kind = if self.family == Family::Gfx9 { Kind::Misc } else { Kind::Time };
            let step = self.layout(kind);
            let (bias, most) = (u64::from(step.delta_bias), step.field(Field::Delta).mask());
            if self.family == Family::Gfx9 || (bias..64).contains(&gap) {
                self.token(kind, &[(Field::Delta, (gap - bias).min(most))]);
            } else {
                let value = gap.min(u32::MAX.into());
                self.token(
                    Kind::Timestamp,
                    &[(Field::Delta, 0), (Field::Type, 1), (Field::Value, value)],
                );
            }
        }
    }

    /// Keeps the clock and the recency list as a reader will.
    fn follow(&mut self, layout: &'static Layout, word: u64) {
        let get = |field| layout.field(field).of(word);
        let mut cycles = self.cycles_per_delta() * get(Field::Delta) + u64::from(layout.delta_bias);
        match (layout.kind, self.family) {
            (Kind::Timestamp, Family::Gfx10) if get(Field::Type) == 1 => cycles = get(Field::Value),
            (Kind::Timestamp, family) if family > Family::Gfx10 && get(Field::Real) == 0 => {
                cycles = get(Field::Value)
            }
            (_, Family::Mi400) => {
                cycles += self.recency.follow(layout, word).map_or(0, |(_, delta)| delta.into())
            }
            _ => {}
        }
        self.clock = self.clock.saturating_add_unsigned(cycles);
    }

    fn push(&mut self, mut bits: u128, mut length_bits: u8) {
        if let Some(last) = self.bytes.last_mut().filter(|_| self.half_byte) {
            *last |= (bits as u8) << 4;
            (bits, length_bits) = (bits >> 4, length_bits - 4);
        }
        self.bytes.extend_from_slice(&bits.to_le_bytes()[..length_bits.div_ceil(8).into()]);
        self.half_byte = !length_bits.is_multiple_of(8);
    }
}
