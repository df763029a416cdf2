//! How a decoder stops within a trace, and tells what state it is in.

use std::hash::{Hash, Hasher};

/// What a decoder asks at each stop.
pub(crate) trait Guide {
    /// The first stop, as a byte offset.
    fn first_stop(&self) -> usize;

    /// `digest` delivers all records that are held. It is `None` for a state that cannot be compared.
    fn at_stop(&mut self, clock: i64, digest: &mut dyn FnMut() -> Option<u64>) -> Next;
}

pub(crate) enum Next {
    /// Go on to this stop.
    Stop(usize),
    /// Forget all waves, find a token soon after `offset`, and go on from there to `stop`.
    Jump {
        offset: usize,
        stop: usize,
    },
    Quit,
}

/// All that a decoder's future depends on, as one number.
///
/// Times count from the present, since the clock of a piece has an origin of its own.
pub(crate) struct Digest {
    state: u64,
    clock: i64,
}

impl Digest {
    pub fn new(clock: i64) -> Digest {
        Digest { state: 0, clock }
    }

    #[inline]
    pub fn add(&mut self, value: impl Hash) {
        value.hash(self);
    }

    #[inline]
    pub fn add_time(&mut self, time: i64) {
        self.write_u64(time.wrapping_sub(self.clock) as u64);
    }

    pub fn is_now(&self, time: i64) -> bool {
        time >= self.clock
    }

    /// A time for which 0 or a limit stands for none.
    pub fn add_optional_time(&mut self, time: i64) {
        let is_none = matches!(time, 0 | i64::MIN | i64::MAX);
        self.add(is_none);
        if is_none { self.add(time) } else { self.add_time(time) }
    }
}

impl Hasher for Digest {
    /// Folds the halves of a wide product, so that each bit reaches all others.
    #[inline]
    fn write_u64(&mut self, word: u64) {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let product = u128::from(self.state ^ word ^ ODD.swap_bytes()) * u128::from(ODD);
        self.state = (product >> 64) as u64 ^ product as u64;
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)));
        }
    }

    fn finish(&self) -> u64 {
        self.state
    }
}
