//! The wave slots of the traced compute unit: their waves, and the logs on the way to them.

use super::epoch::Epoch;
use super::log::{FREE, KEPT_ROWS, LOGS, Logs};
use super::wave::Wave;
use crate::cpu::with_best_instructions;
use crate::waves::body::TooLarge;
use crate::waves::boxed_array;
use crate::waves::columns::{Columns, each_bit};

/// Slots are numbered by [`slot_index`].
pub(crate) struct Slots {
    pub(super) logs: Logs,
    pub(super) epoch: Epoch,
    columns: Columns,
    waves: Box<[Option<Wave>; LOGS]>,
}

#[inline(always)]
pub(super) fn slot_index(simd: u64, slot: u64) -> usize {
    (simd << 4 | slot) as usize % LOGS
}

impl Default for Slots {
    fn default() -> Slots {
        Slots {
            logs: Logs::default(),
            epoch: Epoch { byte_offset: 0, clock: 0 },
            columns: Columns::default(),
            waves: boxed_array(|| None),
        }
    }
}

impl Slots {
    /// Drops whatever is still logged, and counts from `epoch`.
    pub(super) fn begin(&mut self, epoch: Epoch) {
        self.logs.clear();
        self.epoch = epoch;
    }

    /// Every wave that is left, by SIMD and then by slot.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Wave> {
        self.waves.iter_mut().filter_map(Option::take)
    }

    /// Lets the slot's INSTs be resolved in its log, if they are not yet and its wave allows it.
    #[inline]
    pub(super) fn try_open(&mut self, slot: usize) -> bool {
        let mut log = self.logs.get(slot);
        let (false, Some((code, time)), Some(wave)) =
            (log.is_open(), log.next_code(), &self.waves[slot])
        else {
            return false;
        };
        let before = wave.steady_outcome(self.epoch, code, self.epoch.clock_at(time));
        before.map(|before| log.open(before)).is_some()
    }

    /// Gives the wave the instructions that were resolved in its log.
    fn apply_outcomes(&mut self, slot: usize) -> Result<(), TooLarge> {
        with_best_instructions!(|cpu| {
            let mut log = self.logs.get(slot);
            while let (Some(wave), Some(rows)) = (&mut self.waves[slot], log.take_outcomes()) {
                wave.apply_outcomes(log.cells, rows, self.epoch, &mut self.columns, cpu)?;
            }
            Ok(())
        })
    }

    /// The slot's wave, with all the codes before `place` applied.
    pub(super) fn wave_at(
        &mut self,
        slot: usize,
        place: i32,
    ) -> Result<&mut Option<Wave>, TooLarge> {
        if self.logs.get(slot).is_open() {
            self.apply_outcomes(slot)?;
        }
        let mut log = self.logs.get(slot);
        log.close();
        while let Some((code, time)) = log.take_code(place) {
            if let Some(wave) = &mut self.waves[slot] {
                wave.follow_code(code, self.epoch.clock_at(time))?;
            }
        }
        Ok(&mut self.waves[slot])
    }

    /// The slot's wave, up to date.
    pub(super) fn wave(&mut self, slot: usize) -> Result<&mut Option<Wave>, TooLarge> {
        self.wave_at(slot, FREE)
    }

    /// Brings every wave up to date.
    pub(super) fn catch_up(&mut self) -> Result<(), TooLarge> {
        each_bit(self.logs.used()).try_for_each(|slot| self.wave(slot).map(drop))
    }

    /// Makes room in a log, all of whose codes are from before the next INST. Returns its wave if
    /// all the instructions that it has are resolved.
    #[inline]
    pub(super) fn tidy(&mut self, slot: usize) -> Result<Option<&mut Wave>, TooLarge> {
        let log = self.logs.get(slot);
        let stays_open = log.is_open() && log.unresolved_rows() < KEPT_ROWS;
        if stays_open {
            self.apply_outcomes(slot)?;
        } else {
            self.wave(slot)?;
        }
        with_best_instructions!(self.logs.get(slot).move_to_front());
        Ok(self.waves[slot].as_mut().filter(|_| stays_open))
    }
}
