//! What the waves of one SIMD share: its issue ports, the VALU and the matrix unit.
//!
//! Each function takes its unit for an op at `now`, or says until when it is busy.

use super::cause::{Cause, Until};
use super::op::{Op, Pairing};
use crate::Timing;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Simd {
    /// How many waves it holds.
    pub waves: usize,
    valu_free: u64,
    /// The turn in which the VALU has one instruction, and room for a second of some kind.
    open_turn: (u64, u8),
    transcendental_free: u64,
    matrix_free: u64,
    packed_free: u64,
    pub scalar_free: u64,
    pub branch_free: u64,
}

#[inline]
pub(super) fn free_at(cycle: u64, now: u64, cause: Cause) -> Result<(), Until> {
    if cycle <= now { Ok(()) } else { Err(Until::new(cycle, cause)) }
}

/// A port that takes one instruction in a turn.
#[inline]
pub(super) fn take_port(free: &mut u64, op: &Op, now: u64) -> Result<(), Until> {
    free_at(*free, now, Cause::PortBusy)?;
    *free = now + u64::from(op.port_cycles);
    Ok(())
}

impl Simd {
    #[inline]
    pub(super) fn valu(
        &mut self,
        op: &Op,
        pairing: Pairing,
        now: u64,
        timing: &Timing,
    ) -> Result<(), Until> {
        if self.valu_free > now {
            if self.open_turn.0 != now || self.open_turn.1 + (pairing as u8) < 3 {
                return Err(Until::new(self.valu_free, Cause::ValuBusy));
            }
            self.open_turn.1 = 0;
            return Ok(());
        }
        if *timing.matrix_queue > 0 && self.matrix_free > now {
            self.queue_has_room(now, timing)?;
            self.matrix_free += u64::from(op.port_cycles);
        }
        (self.valu_free, self.open_turn) = (now + u64::from(op.port_cycles), (now, pairing as u8));
        Ok(())
    }

    pub(super) fn packed(&mut self, op: &Op, now: u64, timing: &Timing) -> Result<(), Until> {
        free_at(self.packed_free, now, Cause::PackedBesideMatrix)?;
        self.valu(op, Pairing::Never, now, timing)
    }

    pub(super) fn transcendental(
        &mut self,
        op: &Op,
        now: u64,
        timing: &Timing,
    ) -> Result<(), Until> {
        free_at(self.transcendental_free, now, Cause::LongInstruction)?;
        self.valu(op, Pairing::Never, now, timing)?;
        self.transcendental_free = now + u64::from(op.cycles);
        Ok(())
    }

    /// Gives the cycle at which the work starts. Scales are loaded in a turn before it, which an
    /// instruction that has to wait anyway has behind it.
    #[inline]
    pub(super) fn matrix(
        &mut self,
        op: &Op,
        has_loaded_scales: &mut bool,
        now: u64,
        timing: &Timing,
    ) -> Result<u64, Until> {
        if op.scale_cycles == 0 {
            self.queue_has_room(now, timing)?;
        }
        let held_by = if self.matrix_free > now { Cause::MatrixBusy } else { Cause::ValuBusy };
        free_at(self.valu_free, now, held_by)?;
        let start = now + if *has_loaded_scales { 0 } else { u64::from(op.scale_cycles) };
        self.queue_has_room(start, timing).inspect_err(|_| *has_loaded_scales = true)?;
        *has_loaded_scales = false;
        self.valu_free = start + u64::from(op.port_cycles);
        self.matrix_free = self.matrix_free.max(start) + u64::from(op.cycles);
        if let Some(gap) = *timing.matrix_to_packed {
            self.packed_free = self.matrix_free + u64::from(op.port_cycles.min(8) + gap);
        }
        Ok(start)
    }

    #[inline]
    fn queue_has_room(&self, now: u64, timing: &Timing) -> Result<(), Until> {
        let room = self.matrix_free.saturating_sub((*timing.matrix_queue).into());
        free_at(room, now, Cause::MatrixBusy)
    }
}
