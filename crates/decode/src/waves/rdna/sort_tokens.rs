//! The hot loop: sorts the common tokens into the slots' logs, with no branch on their kind.
//!
//! Each token waits about seven cycles for the length of the one before, and logging it fits into
//! that wait. Finding the tokens in a pass of their own was slower.

use super::RdnaDecoder;
use super::lanes::Lanes;
use super::log::{CLOSED_LOG, FILLER_LOG, FIRST_SLOT_LOG, OTHER_SIMD_LOG};
use crate::Family;
use crate::cpu::{Cpu, with_best_instructions};
use crate::tokens::mi400::Recency;
use crate::tokens::rdna_reader::{RdnaReader, bits_before_tail};
use crate::tokens::{Field, mi400};
use crate::waves::body::TooLarge;
use crate::waves::columns::ROWS;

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
            with_best_instructions!(self.follow_idle_tokens::<FAMILY>());
            let start = self.reader.bit_offset;
            if !lanes.is_common(self.reader.next_bits() as u8) {
                return Ok(());
            }
            loop {
                self.prepare_logs(self.reader.clock)?;
                let refusing_log = match self.has_fillers && self.unreported_loss.is_none() {
                    true => with_best_instructions!(|cpu| self.sort::<FAMILY, true>(cpu)),
                    false => with_best_instructions!(|cpu| self.sort::<FAMILY, false>(cpu)),
                };
                match refusing_log {
                    CLOSED_LOG => break,
                    FILLER_LOG => self.count_fillers(),
                    OTHER_SIMD_LOG => self.flush_other_simd(),
                    log if self.slots.logs.get(log).len() < ROWS => return Ok(()),
                    log => {
                        self.slots.make_room(log - FIRST_SLOT_LOG)?;
                        if let Some(wave) = self.slots.lagging_wave(log - FIRST_SLOT_LOG) {
                            self.out.stitch_early(&mut wave.body);
                        }
                    }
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
        const DENSE_BITS: usize = 48 * ROWS;
        let previous = std::mem::replace(&mut self.fillers_counted_at, self.reader.bit_offset);
        self.has_fillers |= self.reader.bit_offset - previous < DENSE_BITS;
        self.slots.logs.get(FILLER_LOG).clear();
    }

    /// Returns the log that refused a token. It makes no call, so that all its state stays in
    /// registers.
    #[inline(always)]
    fn sort<const FAMILY: usize, const FILLERS: bool>(&mut self, cpu: Cpu) -> usize {
        let family = Family::ALL[FAMILY];
        // Both tokens of a window start before the tail.
        let end = self.end_of_short_cuts().saturating_sub(32);
        let (lanes, mut logs) = (Lanes::of(family), self.slots.logs.writer());
        let steps = self.steps.table(self.unreported_loss.is_some());
        let RdnaReader { trace, mut bit_offset, clock, mut recency, .. } = self.reader;
        // The logs fill up long before this can overflow.
        let mut clock = (clock - self.slots.base) as i32;
        // What is left of the last window: enough to go on with while the next one loads.
        let mut rest = self.reader.next_bits() as u64;
        let refusing_log = 'windows: loop {
            if bit_offset >= end {
                break CLOSED_LOG;
            }
            // SAFETY: `end` is before the tail.
            let mut window = unsafe { bits_before_tail(trace, bit_offset) };
            if FILLERS {
                let [bits, cycles] = lanes.fillers(rest);
                (bit_offset, clock) = (bit_offset + usize::from(bits), clock + i32::from(cycles));
                (window, rest) = (window >> bits, rest >> bits);
            }
            for _ in 0..if FILLERS { 1 } else { 2 } {
                let byte = rest as u8 as usize;
                let mut step = steps.get(lanes, byte, window);
                let time =
                    clock + lanes.delta(if family == Family::Mi400 { window } else { byte as u64 });
                let mut next_recency = recency;
                if family == Family::Mi400 {
                    // VALU and other tokens alternate at random, so they take the same path.
                    let slot = next_recency.take_by(lanes.orders[byte], cpu);
                    // An unused entry needs no check: it leads to the log that takes nothing.
                    const { assert!((FIRST_SLOT_LOG + Recency::EMPTY as usize) % 64 == CLOSED_LOG) };
                    step = step.for_slot(slot);
                    let get = |field| mi400::OLDER_INST.field(field).of(window);
                    if (get(Field::Opcode) as u8).wrapping_sub(Recency::OPCODES.start)
                        < lanes.moving_opcodes[byte]
                    {
                        next_recency.touch(get(Field::Slot) as u8);
                    }
                }
                // SAFETY: `Lanes` sets the two together.
                if !unsafe { logs.push(step, lanes.columns[byte], lanes.advances[byte], time) } {
                    break 'windows step.log();
                }
                let length = lanes.length_bits(rest);
                (clock, recency, bit_offset) = (time, next_recency, bit_offset + length as usize);
                window >>= length;
                rest = window;
            }
        };
        (self.reader.bit_offset, self.reader.recency) = (bit_offset, recency.tidied());
        self.reader.clock = self.slots.base + i64::from(clock);
        refusing_log
    }
}
