//! The wave slots of the traced SIMD.
//!
//! Tokens of different waves interleave at random, so following each at once would mispredict on
//! most. They are first sorted into a short log for each slot, and a log is applied in one go.

use super::opcodes::{Action, Step};
use super::wave::Wave;
use crate::waves::body::TooLarge;

pub(super) const SLOTS: usize = 32;
pub(super) const LOG_ENTRIES: usize = 128;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub time: i64,
    pub step: Step,
}

/// Tokens not yet applied. The log after the last slot's takes those that concern no wave.
pub(super) struct Logs {
    pub lengths: [u32; SLOTS + 1],
    /// One spare entry keeps the logs from all starting in the same cache set.
    pub entries: [[Entry; LOG_ENTRIES + 4]; SLOTS + 1],
}

impl Logs {
    /// Moves the last entry of a log ahead of those with a later time.
    #[inline]
    pub fn settle_last(&mut self, slot: usize) {
        let log = &mut self.entries[slot][..self.lengths[slot] as usize];
        let mut index = log.len() - 1;
        while index > 0 && log[index - 1].time > log[index].time {
            log.swap(index - 1, index);
            index -= 1;
        }
    }
}

pub(super) struct Slots {
    pub logs: Box<Logs>,
    /// A wave whose end was lost stays under the ones that follow it.
    stacks: [Vec<Wave>; SLOTS],
    /// Waves that ended before the address of their last jump came.
    ended: [Option<Box<Wave>>; SLOTS],
}

impl Default for Slots {
    fn default() -> Slots {
        let blank = Entry { time: 0, step: Step::of(Action::Unrecorded) };
        let entries = [[blank; LOG_ENTRIES + 4]; SLOTS + 1];
        Slots {
            logs: Box::new(Logs { lengths: [0; SLOTS + 1], entries }),
            stacks: Default::default(),
            ended: Default::default(),
        }
    }
}

impl Slots {
    pub fn reset(&mut self) {
        self.logs.lengths.fill(0);
        self.drain().for_each(drop);
    }

    /// Logs a token. One that `may_overtake` goes ahead of the logged ones with a later time.
    pub fn log(&mut self, slot: usize, entry: Entry, may_overtake: bool) -> Result<(), TooLarge> {
        let length = self.logs.lengths[slot] as usize;
        self.logs.entries[slot][length] = entry;
        self.logs.lengths[slot] += 1;
        if may_overtake {
            self.logs.settle_last(slot);
        }
        if length + 1 == LOG_ENTRIES { self.make_room(slot) } else { Ok(()) }
    }

    /// Applies a full log, except for its latest cycle, which a WAVE_READY may still overtake.
    #[inline(never)]
    pub fn make_room(&mut self, slot: usize) -> Result<(), TooLarge> {
        let length = std::mem::take(&mut self.logs.lengths[slot]) as usize;
        let Some(wave) = self.stacks.get_mut(slot).and_then(|stack| stack.last_mut()) else {
            return Ok(());
        };
        let log = &mut self.logs.entries[slot][..length];
        let latest = log.last().map_or(0, |last| last.time);
        let kept = log.iter().rev().take(length / 2).take_while(|e| e.time == latest).count();
        wave.apply_all(&log[..length - kept])?;
        log.copy_within(length - kept.., 0);
        self.logs.lengths[slot] = kept as u32;
        Ok(())
    }

    /// The slot's waves, the current one last, with every logged token applied.
    pub fn stack(&mut self, slot: usize) -> Result<&mut Vec<Wave>, TooLarge> {
        let length = std::mem::take(&mut self.logs.lengths[slot]) as usize;
        if let Some(wave) = self.stacks[slot].last_mut() {
            wave.apply_all(&self.logs.entries[slot][..length])?;
        }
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
