//! Puts WAVE_READY in its place on gfx10 and gfx11.
//!
//! Its time is one less than the clock, so it can belong before tokens that were read already. The
//! slots' logs take care of that for instruction tokens. Tokens that act on a wave at once are held
//! here until the clock moves on.

use super::RdnaDecoder;
use crate::tokens::{Field, Kind, Token};
use crate::waves::body::TooLarge;

/// Hardware sends a few tokens in a cycle at most.
const MOST_HELD: usize = 4096;

impl RdnaDecoder<'_> {
    /// Delivers or holds a token before the tail.
    #[inline]
    pub(super) fn order(&mut self, token: &Token) -> Result<(), TooLarge> {
        self.release_if_past()?;
        if self.held.is_empty() && !self.acts_on_a_wave(token) {
            return self.route(token);
        }
        self.held.push(*token);
        Ok(())
    }

    /// In the tail, the vendor's reader holds tokens only until one with another time comes.
    pub(super) fn order_in_tail(&mut self, token: &Token) -> Result<(), TooLarge> {
        let differs = self.held.first().is_some_and(|first| first.time != token.time);
        self.held.push(*token);
        if differs { self.release() } else { Ok(()) }
    }

    #[inline]
    pub(super) fn release_if_past(&mut self) -> Result<(), TooLarge> {
        match self.held.first() {
            Some(first) if first.time < self.reader.clock || self.held.len() == MOST_HELD => {
                self.release()
            }
            _ => Ok(()),
        }
    }

    pub(super) fn release(&mut self) -> Result<(), TooLarge> {
        let mut held = std::mem::take(&mut self.held);
        held.sort_by_key(|token| token.time);
        held.iter().try_for_each(|token| self.route(token))?;
        held.clear();
        self.held = held;
        Ok(())
    }

    #[inline]
    fn acts_on_a_wave(&self, token: &Token) -> bool {
        match token.kind() {
            Kind::WaveStart | Kind::WaveStartExt | Kind::WaveEnd => self.is_traced(token.place()),
            Kind::Misc => token.flag(Field::SaveContext),
            kind => kind == Kind::NewPc,
        }
    }
}
