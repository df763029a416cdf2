//! Reads the real-time clock from the packets that the profiler writes to USERDATA3.

/// A packet with the low word, the high word, and the low word again.
const FULL: u32 = 5;
/// A packet with the low word alone.
const LOW_ONLY: u32 = 7;

#[derive(Default, Hash)]
pub(super) struct RealTimePackets {
    words_due: u32,
    earlier_low: u32,
    high: u32,
    low: u32,
}

impl RealTimePackets {
    /// Returns the clock's value when `word` ends a packet.
    pub fn accept(&mut self, word: u32) -> Option<u64> {
        match self.words_due {
            0 => {
                self.open(word);
                return None;
            }
            1 => self.low = word,
            2 => self.high = word,
            3 => self.earlier_low = word,
            _ => {}
        }
        self.words_due -= 1;
        (self.words_due == 0).then(|| {
            // The low word wrapped after the high word was read.
            self.high = self.high.wrapping_add(u32::from(self.low < self.earlier_low));
            u64::from(self.high) << 32 | u64::from(self.low)
        })
    }

    fn open(&mut self, header: u32) {
        let usual_length = match header & 0xff {
            FULL => 3,
            LOW_ONLY => {
                self.earlier_low = self.low;
                1
            }
            _ => return,
        };
        self.words_due = if header >> 12 == 0 { usual_length } else { header >> 12 };
    }
}
