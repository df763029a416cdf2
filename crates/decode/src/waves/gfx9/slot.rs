//! One wave slot of the traced compute unit: its wave, and the ISSUE codes on their way to it.
//!
//! ISSUEs and INSTs interleave at random, so following each at once would mispredict on most. The
//! codes wait here instead, and the INST that resolves one makes its instruction in one go. INSTs
//! cannot wait in turn, since all waves share their estimate of the phase.

use super::key::{Epoch, Key};
use super::ops::Effect;
use super::wave::{Fault, Mode, Wave};
use crate::cpu::{Cursor, short_cuts};
use crate::tokens::gfx9::code;
use crate::waves::body::TooLarge;

/// A block has at most 128 codes for one slot. This holds them after as many older ones, less the
/// three free places that are always looked at.
const CAPACITY: usize = 256;
/// Past this, the queue moves back to the front before the next block.
const TIDY_FROM: usize = 48;

#[repr(C, align(64))]
pub(super) struct Slot {
    read: Cursor,
    written: Cursor,
    wave: Option<Wave>,
    /// Free places hold [`Key::LAST`].
    codes: [Key; CAPACITY + 3],
}

impl Slot {
    pub const EMPTY: Slot =
        Slot { read: Cursor::ZERO, written: Cursor::ZERO, wave: None, codes: [Key::LAST; _] };

    #[inline(always)]
    fn code(&self, ahead: usize) -> Key {
        self.codes[self.read.get() + ahead]
    }

    /// Queues a code. Returns whether to [`tidy`](Self::tidy) after this block.
    #[inline(always)]
    pub fn push(&mut self, code: Key) -> bool {
        let place = self.written.get();
        self.written.set(place + 1);
        self.codes[place] = code;
        place == TIDY_FROM
    }

    /// Moves the queue back to the front. All its codes must be from before the next INST.
    #[inline]
    pub fn tidy(&mut self, epoch: Epoch) -> Result<(), TooLarge> {
        const KEPT: usize = 4;
        while self.written.get() - self.read.get() > KEPT {
            self.apply_code(epoch)?;
        }
        let (read, written) = (self.read.get(), self.written.get());
        let kept: [Key; KEPT] = std::array::from_fn(|ahead| self.code(ahead));
        self.codes[..written].fill(Key::LAST);
        self.codes[..KEPT].copy_from_slice(&kept);
        self.read = Cursor::ZERO;
        self.written.set(written - read);
        Ok(())
    }

    #[inline(always)]
    fn apply_code(&mut self, epoch: Epoch) -> Result<(), TooLarge> {
        let next = self.code(0);
        self.read.set(self.read.get() + 1);
        match self.wave.as_mut().filter(|wave| wave.mode == Mode::Running) {
            Some(wave) if next.code() == code::ISSUED => wave.issued(epoch.time(next)),
            Some(wave) if next.code() == code::STALLED => wave.stalled(epoch.time(next)),
            Some(wave) => wave.immediate(epoch.time(next)),
            None => Ok(()),
        }
    }

    /// The wave, with all the codes before `key` applied.
    #[inline(never)]
    pub fn wave_at(&mut self, epoch: Epoch, key: Key) -> Result<&mut Option<Wave>, TooLarge> {
        while self.code(0) < key {
            self.apply_code(epoch)?;
        }
        self.wave.iter_mut().for_each(Wave::unsteady);
        Ok(&mut self.wave)
    }

    /// Empties the slot.
    pub fn take(&mut self) -> Option<Wave> {
        self.codes[..self.written.get()].fill(Key::LAST);
        (self.read, self.written) = (Cursor::ZERO, Cursor::ZERO);
        self.wave.take()
    }

    /// Whether the INST at `key` is for the code so far `ahead`, and can leave later ones queued.
    #[inline(always)]
    fn is_for_code(&self, ahead: usize, key: Key) -> bool {
        let [this, next, after_next] = [0, 1, 2].map(|later| self.code(ahead + later));
        // An immediate depends on whether the instruction before it is resolved, so it cannot wait.
        let first_that_must_be_later =
            std::hint::select_unpredictable(next.code() == code::IMMEDIATE, next, after_next);
        this.code() == code::ISSUED && this < key && first_that_must_be_later > key
    }

    /// Follows an INST whose instruction is the wave's next, and overlaps no other. That is most.
    /// Returns whether it was such.
    #[inline(always)]
    pub fn resolve_at_once(&mut self, epoch: Epoch, key: Key, effect: Effect) -> bool {
        let (read, [first, second]) = (self.read.get(), [self.code(0), self.code(1)]);
        if self.is_for_code(0, key) {
            let Some(wave) = &mut self.wave else { return false };
            let resolved = wave.issue_and_resolve(epoch.time(first), epoch.time(key), effect);
            self.read.set(read + usize::from(resolved));
            resolved
        } else if first.code() == code::STALLED && self.is_for_code(1, key) {
            let Some(wave) = &mut self.wave else { return false };
            let resolved = wave.stall_and_resolve(
                epoch.time(first),
                epoch.time(second),
                epoch.time(key),
                effect,
            );
            self.read.set(read + 2 * usize::from(resolved));
            resolved
        } else {
            false
        }
    }

    /// Follows any INST.
    #[inline(never)]
    pub fn resolve(
        &mut self,
        epoch: Epoch,
        key: Key,
        effect: Effect,
        phase: &mut u8,
    ) -> Result<(), Fault> {
        let (mut next_issued, mut apply_until) = (false, key);
        if effect.is_ordinary
            && short_cuts()
            && self.wave.as_ref().is_some_and(Wave::awaits_nothing)
        {
            while self.code(0) < key && self.code(0).code() != code::ISSUED {
                self.apply_code(epoch)?;
            }
            if self.resolve_at_once(epoch, key, effect) {
                return Ok(());
            }
            if self.is_for_code(0, key) {
                next_issued = self.code(1) < key && self.code(1).code() == code::ISSUED;
                apply_until = self.code(1).min(key);
            }
        }
        let wave = self.wave_at(epoch, apply_until)?.as_mut().ok_or(Fault::NoWave)?;
        wave.resolve(epoch.time(key), effect.op, phase, next_issued)
    }
}
