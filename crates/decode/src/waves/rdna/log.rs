//! The tokens of one wave slot that are not applied yet.
//!
//! Tokens of different waves interleave at random, so following each at once would mispredict on
//! most. They are first sorted into a short log for each slot, and a log is applied in one go.

use super::opcodes::{Action, Step};
use crate::cpu::Cursor;
use crate::{Category, Instruction, Pc};

/// One bit of a word stands for each entry.
pub(super) const LOG_ENTRIES: usize = 64;

/// The front half of an instruction, as it is when nothing holds it up.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(super) struct Entry {
    /// The category in the low half, and the cycles in the high one.
    pub head: u64,
    pub time: i64,
}

impl Entry {
    pub const fn head_of(step: Step) -> u64 {
        step.category as u64 | (step.cycles as u64) << 32
    }

    #[inline(always)]
    pub fn instruction(self) -> Instruction {
        Instruction::from_head(self.head, self.time, Pc::UNKNOWN)
    }
}

#[repr(C)]
pub(super) struct Log {
    length: Cursor,
    /// The entries that a WAVE_READY comes before. It may be the one not logged yet.
    pub stalls: u64,
    actions: [Action; LOG_ENTRIES],
    pub entries: [Entry; LOG_ENTRIES],
    /// The time of each of those WAVE_READYs.
    pub stall_times: [i64; LOG_ENTRIES],
}

impl Log {
    pub const EMPTY: Log = Log {
        length: Cursor::ZERO,
        stalls: 0,
        actions: [Action::Issue; LOG_ENTRIES],
        entries: [Entry { head: 0, time: 0 }; LOG_ENTRIES],
        stall_times: [0; LOG_ENTRIES],
    };

    /// Returns whether the log is now full.
    #[inline(always)]
    pub fn push(&mut self, action: Action, entry: Entry) -> bool {
        let position = self.len() % LOG_ENTRIES;
        self.length.set(position + 1);
        (self.actions[position], self.entries[position]) = (action, entry);
        position + 1 == LOG_ENTRIES
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length.get()
    }

    pub fn clear(&mut self) {
        (self.length, self.stalls) = (Cursor::ZERO, 0);
    }

    /// How many entries are no later than `time`.
    #[inline(always)]
    pub fn count_until(&self, time: i64) -> usize {
        let entries = self.entries.get(..self.len()).unwrap_or_default();
        entries.iter().rposition(|entry| entry.time <= time).map_or(0, |last| last + 1)
    }

    /// Notes a WAVE_READY before the entry at `position`, unless there is one already.
    #[inline(always)]
    pub fn try_stall(&mut self, position: usize, time: i64) -> bool {
        let is_first = self.stall_before(position).is_none();
        if is_first {
            self.stalls |= 1 << (position % LOG_ENTRIES);
            self.stall_times[position % LOG_ENTRIES] = time;
        }
        is_first
    }

    #[inline(always)]
    pub fn stall_before(&self, position: usize) -> Option<i64> {
        (position < LOG_ENTRIES && self.stalls >> position & 1 == 1)
            .then(|| self.stall_times[position])
    }

    pub fn step(&self, position: usize) -> Step {
        let head = self.entries[position].head;
        let category = Category::from_number(head as u8).unwrap_or(Category::None);
        Step { action: self.actions[position], category, cycles: (head >> 32) as u32 }
    }

    /// The entries whose action has `flag` set, as bits. Those past the length may be either.
    #[inline(always)]
    pub fn flagged(&self, flag: u8) -> u64 {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        // Multiplying by this gathers the low bits of eight bytes in the top one.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        self.actions.as_chunks::<8>().0.iter().rev().fold(0, |bits, actions| {
            let flags = u64::from_le_bytes(actions.map(|action| action as u8)) >> flag.ilog2();
            bits << 8 | (flags & LOW_BITS).wrapping_mul(GATHER) >> 56
        })
    }

    /// Removes the first `count` entries, and the WAVE_READYs before and just after them.
    #[inline]
    pub fn remove_front(&mut self, count: usize) {
        for (new, old) in (count..self.len()).enumerate() {
            (self.actions[new], self.entries[new]) = (self.actions[old], self.entries[old]);
            self.stall_times[new + 1] = self.stall_times[(old + 1) % LOG_ENTRIES];
        }
        self.length.set(self.len() - count);
        self.stalls = self.stalls.unbounded_shr(count as u32) & !1;
    }
}
