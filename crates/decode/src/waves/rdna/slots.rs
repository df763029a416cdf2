//! The wave slots of the traced SIMD: their waves, and the logs of tokens on the way to them.

use super::common_steps::Scratch;
use super::log::{Entry, LOG_ENTRIES, Log};
use super::opcodes::Action;
use super::wave::Wave;
use crate::waves::body::TooLarge;
use crate::waves::boxed_array;

pub(super) const SLOTS: usize = 32;
/// Logs past the slots' take the tokens that concern no wave, so that those need no branch.
pub(super) const LOGS: usize = 2 * SLOTS;
/// It has every bit of a log's number set.
pub(super) const OTHER_SIMD_LOG: usize = LOGS - 1;

pub(super) struct Slots {
    pub logs: Box<[Log; LOGS]>,
    scratch: Scratch,
    /// A wave whose end was lost stays under the ones that follow it.
    stacks: [Vec<Wave>; SLOTS],
    /// Waves that ended before the address of their last jump came.
    ended: [Option<Box<Wave>>; SLOTS],
}

impl Default for Slots {
    fn default() -> Slots {
        Slots {
            logs: boxed_array(|| Log::EMPTY),
            scratch: [0; _],
            stacks: Default::default(),
            ended: Default::default(),
        }
    }
}

fn each_slot(mut slots: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (slots != 0).then(|| slots.trailing_zeros() as usize);
        slots &= slots.wrapping_sub(1);
        slot
    })
}

impl Slots {
    pub fn reset(&mut self) {
        self.logs.iter_mut().for_each(Log::clear);
        self.drain().for_each(drop);
    }

    /// Logs an instruction token for each of `slots`, which is a set of bits.
    pub fn log(&mut self, slots: u32, action: Action, entry: Entry) -> Result<(), TooLarge> {
        for slot in each_slot(slots) {
            if self.logs[slot].push(action, entry) {
                self.make_room(slot)?;
            }
        }
        Ok(())
    }

    /// Logs a WAVE_READY. One that `may_overtake` goes ahead of the entries with a later time.
    pub fn stall(&mut self, slots: u32, time: i64, may_overtake: bool) -> Result<(), TooLarge> {
        for slot in each_slot(slots) {
            let log = &mut self.logs[slot];
            let position = if may_overtake { log.count_until(time) } else { log.len() };
            if !log.try_stall(position, time) {
                self.apply(slot, position)?;
                self.logs[slot].try_stall(0, time);
            }
        }
        Ok(())
    }

    /// Applies a full log, except for its latest cycle, which a WAVE_READY may still overtake.
    #[inline]
    pub fn make_room(&mut self, slot: usize) -> Result<(), TooLarge> {
        let log = &self.logs[slot];
        let settled = log.count_until(log.entries[LOG_ENTRIES - 1].time - 1);
        self.apply(slot, if settled == 0 { LOG_ENTRIES } else { settled })
    }

    #[inline]
    fn apply(&mut self, slot: usize, count: usize) -> Result<(), TooLarge> {
        let log = &mut self.logs[slot];
        let wave = self.stacks.get_mut(slot).and_then(|stack| stack.last_mut());
        let result = wave.map_or(Ok(()), |wave| wave.apply_log(log, count, &mut self.scratch));
        log.remove_front(count);
        result
    }

    /// The slot's waves, the current one last, with every logged token applied.
    pub fn stack(&mut self, slot: usize) -> Result<&mut Vec<Wave>, TooLarge> {
        self.apply(slot, self.logs[slot].len())?;
        Ok(&mut self.stacks[slot])
    }

    pub fn ended(&mut self, slot: usize) -> &mut Option<Box<Wave>> {
        &mut self.ended[slot]
    }

    /// Every wave that is left, by slot and then by age.
    pub fn drain(&mut self) -> impl Iterator<Item = Wave> {
        let slots = self.stacks.iter_mut().zip(&mut self.ended);
        slots.flat_map(|(stack, ended)| stack.drain(..).chain(ended.take().map(|wave| *wave)))
    }
}
