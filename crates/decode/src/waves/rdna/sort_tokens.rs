//! The hot loop: sorts the common tokens into the slots' logs, with one branch on their kind.

use super::lanes::Lanes;
use super::log::{Entry, LOG_ENTRIES};
use super::slots::{LOGS, OTHER_SIMD_LOG, SLOTS};
use super::{RdnaDecoder, idle_tokens};
use crate::Family;
use crate::cpu::with_best_instructions;
use crate::tokens::Field;
use crate::tokens::gfx10::WAVE_READY;
use crate::tokens::rdna_reader::{RdnaReader, ready_is_early};
use crate::waves::body::TooLarge;

impl RdnaDecoder<'_> {
    /// Reads tokens up to one that needs the full rules, or to near the tail.
    #[inline]
    pub(super) fn sort_common_tokens(&mut self) -> Result<(), TooLarge> {
        match self.settings.family {
            Family::Mi400 => self.sort_and_skip::<{ Family::Mi400 as usize }>(),
            Family::Gfx12 => self.sort_and_skip::<{ Family::Gfx12 as usize }>(),
            Family::Gfx11 => self.sort_and_skip::<{ Family::Gfx11 as usize }>(),
            _ => self.sort_and_skip::<{ Family::Gfx10 as usize }>(),
        }
    }

    #[inline(always)]
    fn sort_and_skip<const FAMILY: usize>(&mut self) -> Result<(), TooLarge> {
        let lanes = Lanes::of(Family::ALL[FAMILY]);
        loop {
            with_best_instructions!(idle_tokens::skip::<FAMILY>(&mut self.reader));
            let (start, byte) = (self.reader.bit_offset, self.reader.next_bits() as u8 as usize);
            if lanes.length_bits[0][byte] == 0 && !lanes.is_ready[byte] {
                return Ok(());
            }
            while let Some(full_log) = match self.has_fillers && self.unreported_loss.is_none() {
                true => with_best_instructions!(self.sort::<FAMILY, true>()),
                false => with_best_instructions!(self.sort::<FAMILY, false>()),
            } {
                match full_log {
                    SLOTS => self.count_fillers(),
                    OTHER_SIMD_LOG => self.flush_other_simd(),
                    slot => self.slots.make_room(slot)?,
                }
                self.out.report_progress(self.reader.bit_offset / 8, 1 << 20);
            }
            if self.reader.bit_offset == start {
                return Ok(());
            }
        }
    }

    /// Empties the log of tokens that did nothing. If they are many, it pays to look for them apart.
    fn count_fillers(&mut self) {
        const DENSE_BITS: usize = 48 * LOG_ENTRIES;
        let previous = std::mem::replace(&mut self.fillers_counted_at, self.reader.bit_offset);
        self.has_fillers |= self.reader.bit_offset - previous < DENSE_BITS;
        self.slots.logs[SLOTS].clear();
    }

    /// Returns the log that filled up, if that is what ended it. It makes no call, so that all its
    /// state stays in registers.
    #[inline(always)]
    fn sort<const FAMILY: usize, const FILLERS: bool>(&mut self) -> Option<usize> {
        let family = Family::ALL[FAMILY];
        let (lanes, steps, logs) = (Lanes::of(family), &*self.steps, &mut *self.slots.logs);
        let length_bits = &lanes.length_bits[usize::from(self.unreported_loss.is_some())];
        let RdnaReader { trace, mut bit_offset, mut clock, mut recency, .. } = self.reader;
        // Both tokens of a window start before the tail.
        let end = self.reader.tail_start().saturating_sub(32);
        let mut byte = self.reader.next_bits() as u8 as usize;
        let full_log = 'windows: loop {
            if bit_offset >= end {
                break None;
            }
            // SAFETY: the tail, which starts after `bit_offset`, is longer than a word.
            let window =
                unsafe { trace.as_ptr().add(bit_offset / 8).cast::<u64>().read_unaligned() };
            let mut window = u64::from_le(window) >> (bit_offset % 8);
            if FILLERS {
                let [bits, cycles] = lanes.fillers(window);
                (bit_offset, clock) = (bit_offset + usize::from(bits), clock + i64::from(cycles));
                window >>= bits;
                byte = window as u8 as usize;
            }
            for _ in 0..if FILLERS { 1 } else { 2 } {
                let (word, this, length) = (window, byte, length_bits[byte]);
                if length == 0 {
                    let slots = WAVE_READY.field(Field::Mask).of(word) as u32;
                    if !lanes.is_ready[this] || !slots.is_power_of_two() {
                        break 'windows None;
                    }
                    let log = &mut logs[slots.trailing_zeros() as usize];
                    let time = clock + lanes.delta[this] - i64::from(ready_is_early(family));
                    let position =
                        if ready_is_early(family) { log.count_until(time) } else { log.len() };
                    if !log.try_stall(position, time) {
                        break 'windows None;
                    }
                    clock += lanes.delta[this];
                    bit_offset += usize::from(WAVE_READY.length_bits);
                    window >>= WAVE_READY.length_bits;
                    byte = window as u8 as usize;
                    continue;
                }
                window >>= length;
                // Taken from the window in hand, so the next look-up does not wait for a new load.
                byte = window as u8 as usize;
                bit_offset += usize::from(length);
                clock += lanes.delta[this];

                let mut slot = word.wrapping_shr(lanes.slot_shift[this].into()) as u8 & 31;
                if family == Family::Mi400 {
                    match lanes.rank[this] {
                        Some(rank) => slot = recency.take(rank),
                        None => recency.observe(slot, lanes.opcode(word).into()),
                    }
                }
                let row = lanes.row(word);
                let log = usize::from(slot | steps.log_bits[row]) % LOGS;
                if logs[log].push(steps.actions[row], Entry { head: steps.heads[row], time: clock })
                {
                    break 'windows Some(log);
                }
            }
        };
        (self.reader.bit_offset, self.reader.clock) = (bit_offset, clock);
        self.reader.recency = recency;
        full_log
    }
}
