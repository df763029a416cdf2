//! Cuts a stream of gfx10 or later into tokens and keeps its clock.

use super::layout::{Format, Layout};
use super::mi400::Recency;
use super::{Field, Kind, Token, bytes_at, format, leading_padding};
use crate::Family;

/// Time stamps cannot push the clock past this, so arithmetic on times never overflows.
const CLOCK_LIMIT: i64 = 1 << 61;

/// The vendor's reader changes some of its rules within this many bits of the end.
const TAIL_BITS: usize = 128;

static EXTENSION: Layout = Layout::new(Kind::Extension, "1", 8);

/// What a TIMESTAMP token says.
pub(crate) enum Stamp {
    Advance { cycles: u64, lost_packets: bool },
    RealTime { tick: u64 },
    Nothing,
}

impl Stamp {
    #[inline(always)]
    pub fn of(layout: &Layout, word: u64) -> Stamp {
        let get = |field| layout.field(field).of(word);
        let value = get(Field::Value);
        let (real, lost_packets) = match layout.has(Field::Type) {
            true => (get(Field::Type) != 1, matches!(get(Field::Type), 0 | 3)),
            false => (get(Field::Real) == 1, get(Field::Lost) == 1),
        };
        match (real, lost_packets) {
            (false, _) => Stamp::Advance { cycles: value, lost_packets },
            (true, false) => Stamp::RealTime { tick: value },
            (true, true) => Stamp::Nothing,
        }
    }
}

/// At least 60 bits of the stream from `bit_offset` on.
///
/// # Safety
/// `bit_offset` is before the tail, which is longer than a word.
#[inline(always)]
pub(crate) unsafe fn bits_before_tail(trace: &[u8], bit_offset: usize) -> u64 {
    debug_assert!(bit_offset + TAIL_BITS <= 8 * trace.len());
    // SAFETY: the caller's.
    let bytes = unsafe { trace.as_ptr().add(bit_offset / 8).cast::<u64>().read_unaligned() };
    u64::from_le(bytes) >> (bit_offset % 8)
}

/// The clock after a time stamp with a value of `cycles`.
#[inline(always)]
pub(crate) fn advanced(clock: i64, cycles: u64) -> i64 {
    clock.max((clock + cycles as i64).min(CLOCK_LIMIT))
}

/// Whether WAVE_READY reports the cycle before the clock, and so can be out of order.
pub(crate) const fn ready_is_early(family: Family) -> bool {
    matches!(family, Family::Gfx10 | Family::Gfx11)
}

#[derive(Clone, Copy)]
pub(crate) struct RdnaReader<'a> {
    pub trace: &'a [u8],
    pub bit_offset: usize,
    pub clock: i64,
    pub recency: Recency,
    /// Whether bytes that extend a WAVE_START_EXT may come next.
    pub extending: bool,
    /// Whether the next token is in the tail: the last one started at `tail_start` or later.
    pub in_tail: bool,
    family: Family,
    format: &'static Format,
}

impl<'a> RdnaReader<'a> {
    pub fn new(trace: &'a [u8], family: Family) -> Self {
        RdnaReader {
            trace,
            bit_offset: 0,
            clock: 0,
            recency: Recency::NEW,
            extending: false,
            in_tail: false,
            family,
            format: format(family),
        }
    }

    pub fn tail_start(&self) -> usize {
        (8 * self.trace.len()).saturating_sub(TAIL_BITS)
    }

    /// The stream from the next token on.
    #[inline(always)]
    pub fn next_bits(&self) -> u128 {
        bytes_at(self.trace, self.bit_offset / 8) >> (self.bit_offset & 4)
    }

    /// Passes over zeros, which are NOPs, up to the tail.
    pub fn skip_padding(&mut self) {
        let byte_offset = self.bit_offset / 8;
        // The first byte may hold the end of the last token; it was a NOP, so that is zero too.
        let ahead = self.trace.get(byte_offset..self.tail_start() / 8).unwrap_or_default();
        self.bit_offset = self.bit_offset.max(8 * (byte_offset + leading_padding(ahead)));
    }

    /// Goes on at a token between `byte_offset` and `stop`, with the same clock.
    pub fn jump(&mut self, byte_offset: usize, stop: usize) {
        // Whatever bits are taken for a token, the lengths soon lead to a real one.
        let (clock, settled) = (self.clock, byte_offset + (stop - byte_offset) / 32);
        self.bit_offset = 8 * byte_offset;
        while self.bit_offset / 8 < settled && self.next().is_some() {}
        self.clock = clock;
    }

    /// Applies what only a few kinds of token do to the reader.
    #[inline(always)]
    fn follow(&mut self, token: &mut Token) {
        match token.kind() {
            Kind::Timestamp => {
                if let Stamp::Advance { cycles, .. } = Stamp::of(token.layout, token.word) {
                    self.clock = advanced(self.clock, cycles);
                }
            }
            Kind::Valu | Kind::Inst if self.family == Family::Mi400 => {
                if let Some((slot, delta)) = self.recency.follow(token.layout, token.word) {
                    token.implied_slot = Some(slot);
                    self.clock += i64::from(delta);
                }
            }
            Kind::WaveStartExt => self.extending = self.family >= Family::Gfx12,
            _ => {}
        }
    }
}

impl Iterator for RdnaReader<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        let bit_offset = self.bit_offset;
        if bit_offset >= 8 * self.trace.len() {
            return None;
        }
        let bits = self.next_bits();
        let (word, ninth_byte) = (bits as u64, (bits >> 64) as u8);
        let mut layout = self.format.layout_at(word);
        if self.extending {
            layout = if word & 1 == 1 { &EXTENSION } else { layout };
            self.extending = matches!(layout.kind, Kind::Extension | Kind::Nop);
        }

        let length = usize::from(layout.length_bits);
        self.bit_offset += length;
        self.in_tail = bit_offset + length.saturating_sub(64) >= self.tail_start();
        self.clock += layout.cycles(word);

        let mut token = Token { layout, word, ninth_byte, implied_slot: None, bit_offset, time: 0 };
        self.follow(&mut token);
        let early = layout.kind == Kind::WaveReady && ready_is_early(self.family);
        Some(Token { time: self.clock - i64::from(early), ..token })
    }
}
