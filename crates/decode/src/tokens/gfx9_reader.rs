//! Cuts a gfx9 stream into tokens and keeps its clock.

use super::gfx9::{CYCLES_PER_DELTA, FORMAT, HEADER, misc};
use super::{Field, Kind, Layout, Token, bytes_at, leading_padding};
use crate::stops::Digest;

pub(crate) struct Gfx9Reader<'a> {
    pub trace: &'a [u8],
    pub byte_offset: usize,
    pub clock: i64,
    /// The hardware's time stamp at clock 0, or 0 before the first one.
    stamp_base: i64,
    /// The offset of the token that a time reset has claimed, which then does nothing in its turn.
    claimed: Option<usize>,
}

#[inline(always)]
pub(crate) fn token(layout: &'static Layout, word: u64, byte_offset: usize, time: i64) -> Token {
    Token { layout, word, ninth_byte: 0, implied_slot: None, bit_offset: 8 * byte_offset, time }
}

pub(crate) fn is_time_reset(token: &Token) -> bool {
    token.kind() == Kind::Misc && token.get(Field::Type) == misc::TIME_RESET
}

/// Sets the clock from a time stamp. The first one also fixes `stamp_base`.
pub(crate) fn apply_stamp(token: &Token, clock: &mut i64, stamp_base: &mut i64) {
    let stamp = token.get(Field::Value) as i64;
    if *stamp_base == 0 {
        *stamp_base = stamp - *clock + CYCLES_PER_DELTA;
    }
    if stamp > *stamp_base {
        *clock = (stamp - *stamp_base) & -CYCLES_PER_DELTA;
    }
}

impl<'a> Gfx9Reader<'a> {
    pub fn new(trace: &'a [u8], byte_offset: usize) -> Self {
        Gfx9Reader { trace, byte_offset, clock: 0, stamp_base: 0, claimed: None }
    }

    pub fn header(trace: &[u8]) -> Token {
        token(&HEADER, bytes_at(trace, 0) as u64, 0, 0)
    }

    /// Passes over zeros, which are tokens that do nothing.
    pub fn skip_padding(&mut self) {
        self.byte_offset += leading_padding(&self.trace[self.byte_offset..]);
    }

    /// Goes on at a token between `byte_offset` and `stop`. The clock stays, unless it can be set.
    pub fn jump(&mut self, byte_offset: usize, stop: usize) {
        // Whatever word is taken for a token, the lengths soon lead to a real one.
        let settled = byte_offset + (stop - byte_offset) / 32;
        let ahead = |from| std::iter::successors(self.peek(from), |&(_, end)| self.peek(end));
        let first = ahead(byte_offset)
            .map(|(_, end)| end)
            .find(|end| *end >= settled)
            .unwrap_or(byte_offset);
        // Waves that saw the clock leap at the next reset would be of no use.
        let mut near = ahead(first).take_while(|(_, end)| self.stamp_base != 0 && *end < stop);
        let reset =
            near.find(|(token, _)| is_time_reset(token)).map(|(token, _)| token.bit_offset / 8);
        drop(near);
        (self.byte_offset, self.claimed) = (reset.unwrap_or(first), None);
    }

    pub fn describe(&self, digest: &mut Digest) {
        digest.add((self.byte_offset, self.claimed.filter(|offset| *offset >= self.byte_offset)));
        digest.add((self.stamp_base != 0).then(|| self.stamp_base.wrapping_add(self.clock)));
    }

    /// The token at `byte_offset` and the offset after it, unless the trace ends within it.
    #[inline]
    fn peek(&self, byte_offset: usize) -> Option<(Token, usize)> {
        let word = bytes_at(self.trace, byte_offset) as u64;
        let layout = FORMAT.layout_at(word);
        let end = byte_offset + usize::from(layout.length_bits / 8);
        (end <= self.trace.len()).then(|| (token(layout, word, byte_offset, self.clock), end))
    }

    /// Sets the clock from the next time stamp, unless another reset comes first.
    fn reset_time(&mut self) {
        let mut ahead =
            std::iter::successors(self.peek(self.byte_offset), |&(_, end)| self.peek(end));
        let Some((found, _)) =
            ahead.find(|(token, _)| token.kind() == Kind::Timestamp || is_time_reset(token))
        else {
            return;
        };
        self.claimed = Some(found.bit_offset / 8);
        if found.kind() == Kind::Timestamp {
            apply_stamp(&found, &mut self.clock, &mut self.stamp_base);
        }
    }
}

impl Iterator for Gfx9Reader<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let (token, end) = self.peek(self.byte_offset)?;
        let claimed = self.claimed == Some(self.byte_offset);
        self.byte_offset = end;
        if !claimed {
            self.clock += CYCLES_PER_DELTA * token.get(Field::Delta) as i64;
            if is_time_reset(&token) {
                self.reset_time();
            }
        }
        Some(Token { time: self.clock, ..token })
    }
}
