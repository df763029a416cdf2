//! The hot loop: sorts the common tokens into the slots' logs with one table look-up each.

use super::RdnaDecoder;
use super::opcodes::{Action, Settings, Step};
use super::slots::{Entry, LOG_ENTRIES, SLOTS};
use crate::Family;
use crate::tokens::mi400::rank_and_delta;
use crate::tokens::rdna_reader::{RdnaReader, ready_is_early};
use crate::tokens::{Field, Kind, format};
use crate::waves::body::TooLarge;

/// The step of every instruction token, under one header.
pub(super) struct Steps {
    settings: Option<Settings>,
    /// Opcodes for 32 lanes, then for 64, then the tokens that have no opcode.
    table: Box<[Step; Self::SIZE]>,
}

impl Default for Steps {
    fn default() -> Steps {
        Steps { settings: None, table: Box::new([Step::of(Action::Unrecorded); Self::SIZE]) }
    }
}

impl Steps {
    const SIZE: usize = 1024;
    /// MI400 has twice the opcodes, and no waves of 64 lanes.
    const WAVE64: u16 = 256;
    const VECTOR: u16 = 512;
    const IMMEDIATE: u16 = 514;
    const READY: u16 = 515;

    pub fn configure(&mut self, settings: Settings) {
        if self.settings.replace(settings) == Some(settings) {
            return;
        }
        let wave64 = usize::from(Self::WAVE64);
        for opcode in 0..wave64 {
            self.table[opcode] = settings.step(opcode as u32);
            self.table[wave64 + opcode] = match settings.family {
                Family::Mi400 => settings.step((wave64 + opcode) as u32),
                _ => self.table[opcode].for_wave64(),
            };
        }
        let without_opcode = [Action::Immediate, Action::Ready].map(Step::of);
        let vector = [Step::VECTOR, Step::VECTOR.for_wave64()];
        self.table[usize::from(Self::VECTOR)..][..2].copy_from_slice(&vector);
        self.table[usize::from(Self::IMMEDIATE)..][..2].copy_from_slice(&without_opcode);
    }

    /// The step of the instruction token that starts `word`.
    #[inline(always)]
    pub fn of(&self, family: Family, word: u64) -> Step {
        self.for_lane(&lanes(family)[word as u8 as usize], word)
    }

    #[inline(always)]
    fn for_lane(&self, lane: &Lane, word: u64) -> Step {
        let opcode = (word >> lane.opcode_shift) as u16 & lane.opcode_mask;
        self.table[usize::from(opcode | lane.step_base) % Self::SIZE]
    }
}

/// Reasons to leave the loop at a token.
const UNCOMMON: u8 = 1;
const PASSIVE: u8 = 2;

/// All that a token's first byte says.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Lane {
    length_bits: u8,
    exits: u8,
    delta: u8,
    /// 1 for a token whose time is one less than the clock.
    early: u8,
    slot_shift: u8,
    /// 1 for a token that names one slot.
    one_slot: u8,
    opcode_shift: u8,
    /// MI400: the rank of a VALU token in the recency list.
    rank: Option<u8>,
    /// All ones for a token that names slots by a mask.
    mask_bits: u16,
    opcode_mask: u16,
    step_base: u16,
}

const fn lane(family: Family, byte: u64) -> Lane {
    let layout = format(family).layout_at(byte);
    let (delta, opcode) = (layout.field(Field::Delta), layout.field(Field::Opcode));
    let wave64 = layout.field(Field::Wave64).of(byte) as u16;
    let (step_base, exits) = match layout.kind {
        Kind::Inst => (wave64 * Steps::WAVE64, 0),
        Kind::Valu => (Steps::VECTOR + wave64, 0),
        Kind::ImmedOne | Kind::ImmedMask => (Steps::IMMEDIATE, 0),
        Kind::WaveReady => (Steps::READY, 0),
        Kind::Time => (Steps::READY, 0),
        // Two NOPs in a row may be the start of padding.
        Kind::Nop if byte != 0 => (Steps::READY, 0),
        kind if super::is_passive(kind) => (Steps::READY, PASSIVE),
        _ => (Steps::READY, UNCOMMON),
    };
    let mut lane = Lane {
        length_bits: layout.length_bits,
        exits: if delta.low + delta.width > 8 { UNCOMMON } else { exits },
        delta: delta.of(byte) as u8 + layout.delta_bias,
        early: (matches!(layout.kind, Kind::WaveReady) && ready_is_early(family)) as u8,
        slot_shift: layout.field(Field::Slot).low,
        one_slot: layout.has(Field::Slot) as u8,
        opcode_shift: opcode.low,
        rank: None,
        mask_bits: layout.field(Field::Mask).mask() as u16,
        opcode_mask: opcode.mask() as u16,
        step_base,
    };
    if layout.has(Field::Index) {
        let (rank, delta) = rank_and_delta(layout.field(Field::Index).of(byte));
        (lane.rank, lane.delta, lane.one_slot) = (Some(rank), delta, 1);
    }
    lane
}

const fn build_lanes(family: Family) -> [Lane; 256] {
    let mut lanes = [lane(family, 0); 256];
    let mut byte = 1;
    while byte < 256 {
        lanes[byte] = lane(family, byte as u64);
        byte += 1;
    }
    lanes
}

#[inline(always)]
fn lanes(family: Family) -> &'static [Lane; 256] {
    static LANES: [[Lane; 256]; 4] = [
        build_lanes(Family::Gfx10),
        build_lanes(Family::Gfx11),
        build_lanes(Family::Gfx12),
        build_lanes(Family::Mi400),
    ];
    &LANES[(family as usize).wrapping_sub(Family::Gfx10 as usize) % 4]
}

impl RdnaDecoder<'_> {
    /// Reads tokens up to the first that needs the full rules, or to the tail.
    pub(super) fn sort_common_tokens(&mut self) -> Result<(), TooLarge> {
        match self.settings.family {
            Family::Mi400 => self.sort::<true, false>(),
            Family::Gfx12 => self.sort::<false, false>(),
            _ => self.sort::<false, true>(),
        }
    }

    #[inline(never)]
    fn sort<const RECENCY: bool, const EARLY_READY: bool>(&mut self) -> Result<(), TooLarge> {
        let lanes = lanes(self.settings.family);
        let exits = if self.unreported_loss.is_some() { UNCOMMON | PASSIVE } else { UNCOMMON };
        let RdnaReader { trace, mut bit_offset, mut clock, mut recency, .. } = self.reader;
        let end = self.reader.tail_start();
        let mut result = Ok(());
        'tokens: while bit_offset < end {
            let Some(bytes) = trace[bit_offset / 8..].first_chunk() else { break };
            let word = u64::from_le_bytes(*bytes) >> (bit_offset % 8);
            let lane = &lanes[word as u8 as usize];
            if lane.exits & exits != 0 {
                break;
            }
            bit_offset += usize::from(lane.length_bits);
            clock += i64::from(lane.delta);
            let step = self.steps.for_lane(lane, word);
            let mut slot = (word >> lane.slot_shift) as u8 & 31;
            if RECENCY {
                match lane.rank {
                    Some(rank) => slot = recency.take(rank),
                    None => recency
                        .observe(slot, word >> lane.opcode_shift & u64::from(lane.opcode_mask)),
                }
            }
            if step.action == Action::OtherSimd {
                self.other_simd(clock, step);
                continue;
            }
            let time = clock - if EARLY_READY { i64::from(lane.early) } else { 0 };
            let mask = u32::from((word >> 8) as u16 & lane.mask_bits);
            let mut slots = mask | u32::from(lane.one_slot) << slot;
            loop {
                let slot = slots.trailing_zeros() as usize;
                let logs = &mut *self.slots.logs;
                let length = logs.lengths[slot] as usize % LOG_ENTRIES;
                logs.entries[slot][length] = Entry { time, step };
                logs.lengths[slot] = length as u32 + u32::from(slot != SLOTS);
                if EARLY_READY && logs.entries[slot][length.saturating_sub(1)].time > time {
                    logs.settle_last(slot);
                }
                if length + 1 == LOG_ENTRIES {
                    result = self.slots.make_room(slot);
                    if result.is_err() {
                        break 'tokens;
                    }
                }
                slots &= slots.wrapping_sub(1);
                if slots == 0 {
                    break;
                }
            }
        }
        (self.reader.bit_offset, self.reader.clock, self.reader.recency) =
            (bit_offset, clock, recency);
        result
    }
}
