//! Carries gfx9's clock into a cut.
//!
//! Time stamps correct the clock, except the first of a trace, which only sets their origin. A cut
//! with no stamp in front of it would lose one correction, in the middle of its waves.

use crate::tokens::gfx9::{CYCLES_PER_DELTA, misc};
use crate::tokens::gfx9_reader::{apply_stamp, is_time_reset};
use crate::tokens::{Field, Kind, Token};
use crate::write::TraceWriter;

const LONGEST_DELTA: i64 = 255;

/// The reader's clock without its look-ahead, which cannot see into the next chunk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScanClock {
    clock: i64,
    stamp_base: i64,
    /// The deltas since a reset whose stamp is still to come. `clock` stands still meanwhile.
    since_reset: Option<i64>,
}

impl ScanClock {
    #[inline]
    pub fn follow(&mut self, token: &Token) {
        let (delta, is_stamp) = (token.get(Field::Delta) as i64, token.kind() == Kind::Timestamp);
        let is_reset = is_time_reset(token);
        if let Some(deltas) = self.since_reset.take_if(|_| is_stamp || is_reset) {
            if is_stamp {
                apply_stamp(token, &mut self.clock, &mut self.stamp_base);
            }
            return self.advance(deltas);
        }
        self.advance(delta);
        if is_reset {
            self.since_reset = Some(0);
        }
    }

    /// Follows tokens that are neither resets nor stamps, by the sum of their deltas.
    #[inline]
    pub fn advance(&mut self, deltas: i64) {
        match &mut self.since_reset {
            Some(since_reset) => *since_reset += deltas,
            None => self.clock += CYCLES_PER_DELTA * deltas,
        }
    }

    /// Writes tokens after which a reader treats stamps as it would have here.
    pub fn recreate(&self, writer: &mut TraceWriter) {
        let reset = |delta: i64| [(Field::Type, misc::TIME_RESET), (Field::Delta, delta as u64)];
        // An open reset is written again, late enough that its stamp can move the clock back.
        let lead = if self.since_reset.is_some() { LONGEST_DELTA } else { 0 };
        if self.stamp_base != 0 {
            let stamp = self.stamp_base + self.clock - CYCLES_PER_DELTA * (lead + 1);
            writer.token(Kind::Misc, &reset(0));
            writer.token(Kind::Timestamp, &[(Field::Delta, 0), (Field::Value, stamp as u64)]);
        }
        if let Some(deltas) = self.since_reset {
            writer.token(Kind::Misc, &reset(lead));
            writer.token(Kind::Misc, &[(Field::Delta, deltas.min(LONGEST_DELTA) as u64)]);
        }
    }
}
