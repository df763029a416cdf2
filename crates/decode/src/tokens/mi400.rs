//! The tokens of MI400, and the recency list by which its one-byte VALU token names a wave.

use super::gfx10::{self, EVENT, EVENT_SYNC, IMMED_MASK, REG, REG_INIT, UNKNOWN, WAVE_READY};
use super::gfx11::{self, UTIL_COUNTER};
use super::gfx12::*;
use super::layout::{Field::*, Format, Kind, Layout};
use crate::cpu::{Cpu, NO_BYTE, pick_bytes};

const NOP: Layout = gfx10::NOP.sized(8);
const TIME: Layout = gfx10::TIME.biased(1);
const MEDIUM_TIME: Layout = Layout::new(Kind::MediumTime, "10100110", 16).delta(8, 15);
const HEADER: Layout = gfx11::HEADER.without(Nwgp).with(&[
    (Cu, 15, 18),
    (DoubleBuffer, 43, 43),
    (FastTranscendental, 60, 60),
]);
const INST: Layout =
    Layout::new(Kind::Inst, "0010", 24).delta(4, 5).with(&[(Slot, 7, 11), (Opcode, 12, 20)]);
/// Its prefix fits every INST.
pub(crate) const OLDER_INST: Layout = INST.prefixed("010").delta(3, 5);
const VALU: Layout = Layout::new(Kind::Valu, "011", 8).with(&[(Index, 4, 7)]);
const IMMED_ONE: Layout = gfx10::IMMED_ONE.sized(16).delta(7, 9).with(&[(Slot, 10, 14)]);
const WAVE_END: Layout = Layout::new(Kind::WaveEnd, "1000001", 24).delta(7, 9).with(PLACE);
const LDS_CONFIG: Layout = Layout::new(Kind::LdsConfig, "00100110", 24).delta(8, 9);
const MISC: Layout = Layout::new(Kind::Misc, "1010001", 24).delta(7, 9).with(&[
    (SpmSample, 10, 10),
    (Rinse, 11, 11),
    (SaveContext, 12, 12),
    (StallBegin, 13, 13),
    (StallEnd, 14, 14),
    (ThrottleBegin, 15, 15),
    (ThrottleEnd, 16, 16),
    (ClusterFirst, 18, 18),
    (ClusterLast, 19, 19),
    (ClusterId, 20, 23),
]);

#[rustfmt::skip]
pub(crate) static FORMAT: Format = Format::new(&[
    UNKNOWN, NOP, TIME, MEDIUM_TIME, TIMESTAMP, HEADER, INST, VALU, IMMED_ONE, IMMED_MASK,
    WAVE_READY, NEW_PC, WAVE_START, WAVE_START_EXT, WAVE_ALLOC, WAVE_END, SHADER_DATA,
    SHADER_DATA_SHORT, POPCOUNT1, POPCOUNT3, LDS_CONFIG, UTIL_COUNTER, MISC, EVENT, EVENT_SYNC, REG,
    REG_INIT, TIME.prefixed("1110"),
    // Older prefixes that the vendor's decoder still accepts.
    OLDER_INST,
    WAVE_END.prefixed("10101").delta(5, 7),
    SHADER_DATA_SHORT.prefixed("110110").delta(5, 7),
]);

/// The rank in the recency list and the time delta that a VALU token's `index` stands for.
pub(crate) const fn rank_and_delta(index: u64) -> (u8, u8) {
    let index = index as u8;
    if index < 12 { (index / 4, index % 4 + 1) } else { (index / 2 - 3, index % 2 + 1) }
}

/// The five slots that issued vector arithmetic last, one a byte, the latest lowest.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Recency(u64);

impl Recency {
    /// An unused entry. It reads as slot 31 but is not equal to it.
    pub const EMPTY: u8 = 61;
    const EACH_BYTE: u64 = 0x01_0101_0101;
    /// The opcodes of an INST that count as vector arithmetic.
    pub const OPCODES: std::ops::Range<u8> = 10..15;
    pub const NEW: Recency = Recency(Self::EMPTY as u64 * Self::EACH_BYTE);

    /// The slot of a VALU token, which becomes the latest.
    #[inline]
    pub fn take(&mut self, rank: u8) -> u8 {
        let entry = (self.0 >> (8 * rank)) as u8;
        // Of several unused entries the oldest moves, unless the latest is one.
        let rank = if self.0 as u8 == entry { 0 } else { self.rank_of(entry).unwrap_or(rank) };
        self.push(entry, (1 << (8 * (rank + 1))) - 1);
        entry.min(31)
    }

    /// The bytes that [`take_by`](Self::take_by) picks to take a rank, or to do nothing.
    pub const fn order(rank: Option<u8>) -> [u8; 8] {
        let mut order = [0, 1, 2, 3, 4, NO_BYTE, NO_BYTE, NO_BYTE];
        if let Some(rank) = rank {
            order.split_at_mut(rank as usize + 1).0.rotate_right(1);
            order[7] = rank;
        }
        order
    }

    /// [`take`](Self::take) with no branch on the kind of token. It gives 0 if nothing is taken,
    /// and may give `EMPTY`.
    #[inline(always)]
    pub fn take_by(&mut self, order: [u8; 8], cpu: Cpu) -> u8 {
        self.0 = pick_bytes(self.0, order, cpu);
        (self.0 >> 56) as u8
    }

    /// Without what [`take_by`](Self::take_by) leaves behind the list, so that equal lists are equal.
    #[inline(always)]
    pub fn tidied(self) -> Recency {
        Recency(self.0 & (0xff * Self::EACH_BYTE))
    }

    /// Follows an INST token.
    #[inline]
    pub fn observe(&mut self, slot: u8, opcode: u64) {
        if Self::OPCODES.contains(&(opcode as u8)) {
            self.touch(slot);
        }
    }

    /// Follows any MI400 token. For a VALU token, returns its slot and its time delta.
    #[inline]
    pub fn follow(&mut self, layout: &Layout, word: u64) -> Option<(u8, u8)> {
        let get = |field| layout.field(field).of(word);
        if layout.kind == Kind::Inst {
            self.observe(get(Slot) as u8, get(Opcode));
        }
        (layout.kind == Kind::Valu).then(|| {
            let (rank, delta) = rank_and_delta(get(Index));
            (self.take(rank), delta)
        })
    }

    pub fn slots_oldest_first(self) -> impl Iterator<Item = u8> {
        self.0.to_le_bytes().into_iter().take(5).rev().filter(|&entry| entry != Self::EMPTY)
    }

    pub fn rank_of(self, slot: u8) -> Option<u8> {
        self.equal_to(slot).checked_ilog2().map(|bit| bit as u8 / 8)
    }

    /// The top bit of each entry that is `entry`.
    #[inline(always)]
    fn equal_to(self, entry: u8) -> u64 {
        // Entries are below 0x80, so adding 0x7f carries into bit 7 of all but the equal ones.
        let differences = self.0 ^ (u64::from(entry) * Self::EACH_BYTE);
        !(differences + 0x7f * Self::EACH_BYTE) & (0x80 * Self::EACH_BYTE)
    }

    /// Makes `slot` the latest, with no branch. The oldest drops out if it was not listed.
    #[inline(always)]
    pub fn touch(&mut self, slot: u8) {
        let places = self.equal_to(slot) | 0x80 << 32;
        self.push(slot, places ^ (places - 1));
    }

    /// Puts `entry` first. The entries in `moved` move on, and the last of them drops out.
    #[inline(always)]
    fn push(&mut self, entry: u8, moved: u64) {
        self.0 = self.0 & !moved | (self.0 << 8 | u64::from(entry)) & moved;
    }
}
