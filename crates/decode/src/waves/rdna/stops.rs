//! What a decoder for gfx10 or later does at the stops of a piece.

use std::collections::BTreeMap;
use std::hash::Hasher;

use super::RdnaDecoder;
use crate::stops::{Digest, Guide, Next};
use crate::tokens::rdna_reader::ready_is_early;

impl RdnaDecoder<'_> {
    /// Returns whether to go on.
    #[cold]
    pub(super) fn at_stop(&mut self, guide: &mut dyn Guide) -> bool {
        match guide.at_stop(self.reader.clock, &mut || self.digest()) {
            Next::Stop(stop) => self.out.stop = stop,
            Next::Jump { offset, stop } => {
                self.reader.jump(offset, stop);
                self.slots.reset(ready_is_early(self.settings.family));
                self.held.clear();
                self.saved.clear();
                self.out.jump(offset, stop);
            }
            Next::Quit => return false,
        }
        true
    }

    /// Where the loops that take several tokens at once must end, so as not to pass the stop.
    #[inline(always)]
    pub(super) fn end_of_short_cuts(&self) -> usize {
        self.reader.tail_start().min(self.out.stop.saturating_sub(16).saturating_mul(8))
    }

    fn digest(&mut self) -> Option<u64> {
        if !self.held.is_empty() || self.reader.in_tail {
            return None;
        }
        let (reader, mut digest) = (&self.reader, Digest::new(self.reader.clock));
        digest.add((reader.bit_offset, reader.recency, reader.extending));
        digest.add((self.settings, self.traced, self.barrier_waits_may_be_silent, self.cluster));
        digest.add(BTreeMap::from_iter(&self.saved));
        digest.add_optional_time(self.unreported_loss.unwrap_or(i64::MIN));
        self.flush_other_simd();
        self.slots.describe(self.reader.clock, &mut digest).ok()?;
        self.out.flush_and_describe(&mut digest);
        Some(digest.finish())
    }
}
