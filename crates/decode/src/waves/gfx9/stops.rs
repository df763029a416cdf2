//! What a gfx9 decoder does at the stops of a piece.

use std::hash::Hasher;

use super::Gfx9Decoder;
use super::epoch::Epoch;
use super::log::LOGS;
use crate::stops::{Digest, Guide, Next};
use crate::waves::body::TooLarge;

impl Gfx9Decoder<'_> {
    /// Returns whether to go on.
    #[cold]
    pub(super) fn at_stop(&mut self, guide: &mut dyn Guide) -> Result<bool, TooLarge> {
        self.slots.catch_up()?;
        match guide.at_stop(self.reader.clock, &mut || self.digest()) {
            Next::Stop(stop) => self.out.stop = stop,
            Next::Jump { offset, stop } => {
                self.reader.jump(offset, stop);
                self.slots.drain().for_each(drop);
                self.slots.begin(Epoch {
                    byte_offset: self.reader.byte_offset,
                    clock: self.reader.clock,
                });
                self.out.jump(offset, stop);
            }
            Next::Quit => return Ok(false),
        }
        Ok(true)
    }

    fn digest(&mut self) -> Option<u64> {
        // Filling in counter samples goes back over all that are held.
        if self.counters.has_begun {
            return None;
        }
        let mut digest = Digest::new(self.reader.clock);
        self.reader.describe(&mut digest);
        digest.add((self.phase % 4, &self.real_time, self.counters.interval));
        for slot in 0..LOGS {
            if let Some(wave) = self.slots.wave(slot).ok()? {
                digest.add(slot);
                wave.describe(&mut digest);
            }
        }
        self.out.flush_and_describe(&mut digest);
        Some(digest.finish())
    }
}
