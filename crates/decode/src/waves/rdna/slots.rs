//! The wave slots of the traced SIMD: their waves, and the logs of tokens on the way to them.

use super::log::{FIRST, FIRST_SLOT_LOG, FREE, Logs, OTHER_SIMD_LOG, SLOTS};
use super::opcodes::Step;
use super::packed_step::PackedStep;
use super::wave::Wave;
use crate::cpu::with_best_instructions;
use crate::stops::Digest;
use crate::waves::body::TooLarge;
use crate::waves::columns::{Columns, ROWS, each_bit};

/// Logs count time from a base, which is moved before it gets further back than this.
const OLDEST_BASE: i64 = 1 << 29;
/// Keeps the time of a WAVE_READY, which may lag the clock, from falling before the base.
const MARGIN: i64 = 2;

#[derive(Default)]
pub(super) struct Slots {
    pub logs: Box<Logs>,
    pub base: i64,
    columns: Columns,
    /// A wave whose end was lost stays under the ones that follow it.
    stacks: [Vec<Wave>; SLOTS],
    /// Waves that ended before the address of their last jump came.
    ended: [Option<Box<Wave>>; SLOTS],
}

impl Slots {
    pub fn reset(&mut self, ready_is_early: bool) {
        self.logs.clear();
        self.drain().for_each(drop);
        (self.base, self.logs.lead) = (-MARGIN, ready_is_early.into());
    }

    #[inline]
    pub fn can_log(&self, time: i64) -> bool {
        time - self.base < OLDEST_BASE
    }

    /// Counts from `time` on. The log of the other SIMD must be empty.
    #[cold]
    pub fn rebase(&mut self, time: i64) -> Result<(), TooLarge> {
        debug_assert!(self.logs.get(OTHER_SIMD_LOG).is_empty());
        for slot in 0..SLOTS {
            self.settle(slot, time - 1)?;
            self.logs.get(FIRST_SLOT_LOG + slot).rebase(time - MARGIN - self.base);
        }
        self.base = time - MARGIN;
        Ok(())
    }

    /// Logs an instruction token for each of `slots`, which is a set of bits.
    pub fn log(&mut self, slots: u64, step: Step, time: i64) -> Result<(), TooLarge> {
        for slot in each_bit(slots) {
            let step = PackedStep::new(step, FIRST_SLOT_LOG + slot);
            while !self.logs.push(step, false, (time - self.base) as i32) {
                self.make_room(slot)?;
            }
        }
        Ok(())
    }

    /// Logs a WAVE_READY.
    pub fn log_ready(&mut self, slots: u64, time: i64) -> Result<(), TooLarge> {
        for slot in each_bit(slots) {
            let step = PackedStep::new(Step::VECTOR, FIRST_SLOT_LOG + slot);
            while !self.logs.push(step, true, (time - self.base) as i32 + self.logs.lead) {
                match self.logs.get(FIRST_SLOT_LOG + slot).len() {
                    ROWS => self.make_room(slot)?,
                    _ => self.settle(slot, time)?,
                }
            }
        }
        Ok(())
    }

    /// Applies a full log, except for its latest cycle if a WAVE_READY may still overtake that.
    #[inline]
    pub fn make_room(&mut self, slot: usize) -> Result<(), TooLarge> {
        let log = self.logs.get(FIRST_SLOT_LOG + slot);
        let settled = log.count_until(i64::from(log.entry(ROWS - 1).0) - 1);
        let count = if settled == 0 || log.lead == 0 { ROWS } else { settled };
        self.apply(slot, count)
    }

    /// Applies the entries up to `time`, and the WAVE_READY just after them.
    fn settle(&mut self, slot: usize, time: i64) -> Result<(), TooLarge> {
        let log = self.logs.get(FIRST_SLOT_LOG + slot);
        if log.is_empty() {
            return Ok(());
        }
        let count = log.count_until(time - self.base);
        self.apply(slot, count)?;
        let ready_time = self.logs.get(FIRST_SLOT_LOG + slot).take_ready(0);
        if let (Some(wave), Some(time)) = (self.stacks[slot].last_mut(), ready_time) {
            wave.stall(self.base + i64::from(time));
        }
        Ok(())
    }

    fn apply(&mut self, slot: usize, count: usize) -> Result<(), TooLarge> {
        with_best_instructions!(|cpu| {
            let mut log = self.logs.get(FIRST_SLOT_LOG + slot);
            if log.lead != 0 {
                log.order_ready_tokens();
            }
            let result = match self.stacks[slot].last_mut() {
                Some(wave) => wave.apply_log(&mut log, self.base, count, &mut self.columns, cpu),
                None => Ok(()),
            };
            log.remove_front(count);
            result
        })
    }

    /// The slot's waves, the current one last, with every logged token applied.
    pub fn stack(&mut self, slot: usize) -> Result<&mut Vec<Wave>, TooLarge> {
        self.settle(slot, self.base + i64::from(FREE))?;
        Ok(&mut self.stacks[slot])
    }

    /// The slot's current wave, without the tokens that are still logged.
    #[inline]
    pub fn lagging_wave(&mut self, slot: usize) -> Option<&mut Wave> {
        self.stacks[slot].last_mut()
    }

    pub fn ended(&mut self, slot: usize) -> &mut Option<Box<Wave>> {
        &mut self.ended[slot]
    }

    /// Applies all that no WAVE_READY can overtake any more, and describes the rest.
    pub fn describe(&mut self, clock: i64, digest: &mut Digest) -> Result<(), TooLarge> {
        for slot in 0..SLOTS {
            self.settle(slot, clock - 1)?;
            let log = self.logs.get(FIRST_SLOT_LOG + slot);
            digest.add((log.len(), self.stacks[slot].len(), self.ended[slot].is_some()));
            let cells = FIRST..FIRST + log.len();
            digest.add(&log.steps[cells.clone()]);
            for &time in log.times[cells].iter().chain(&log.ready_times[FIRST..][..ROWS]) {
                digest.add_optional_time(if time == FREE {
                    i64::MAX
                } else {
                    self.base + i64::from(time)
                });
            }
            self.stacks[slot]
                .iter()
                .chain(self.ended[slot].as_deref())
                .for_each(|wave| wave.describe(digest));
        }
        Ok(())
    }

    /// Every wave that is left, by slot and then by age.
    pub fn drain(&mut self) -> impl Iterator<Item = Wave> {
        let slots = self.stacks.iter_mut().zip(&mut self.ended);
        slots.flat_map(|(stack, ended)| stack.drain(..).chain(ended.take().map(|wave| *wave)))
    }
}
