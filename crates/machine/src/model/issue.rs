//! One instruction of one wave: when it is ready, whether its unit is free, and what follows.

use super::agenda::{MOST_SLOTS, Rank};
use super::cause::{Cause, Until};
use super::conditions::Conditions;
use super::memory::{Lds, Memory};
use super::op::{Boundary, Kind, Op};
use super::run::Timed;
use super::simd::{Simd, take_port};
use super::wave::Wave;
use super::workload::Workload;
use crate::{Code, Counter, Timing};

/// All that the waves of a compute unit share.
pub(super) struct Units<'a> {
    pub simds: [Simd; 4],
    pub turn: u64,
    code: &'a Code,
    ops: &'a [Op],
    is_endless: bool,
    timing: Timing,
    conditions: Conditions,
    fetch_cycles: u64,
    capacities: [u8; Counter::ALL.len()],
    lds: Lds,
    memory: Memory,
}

impl<'a> Units<'a> {
    pub(super) fn new(workload: &'a Workload<'a>, conditions: &Conditions) -> Units<'a> {
        let target = workload.code.target();
        let fetch = if conditions.has_ideal_fetch { 0 } else { *target.timing.fetch };
        Units {
            simds: Default::default(),
            turn: (*target.turn_cycles).into(),
            code: workload.code,
            ops: &workload.ops,
            is_endless: workload.is_endless,
            timing: *target.timing,
            conditions: workload.meets(conditions),
            fetch_cycles: fetch.into(),
            capacities: Counter::ALL.map(|counter| target.counter_capacity(counter).max(1) as u8),
            lds: Lds::default(),
            memory: Memory::default(),
        }
    }

    /// The first turn at or after `cycle`. A turn's length is a power of two.
    #[inline]
    pub(super) fn turn_at(&self, cycle: u64) -> u64 {
        (cycle + self.turn - 1) & !(self.turn - 1)
    }

    /// Finds a wave's next op, and when the wave is ready for it.
    #[inline(always)]
    pub(super) fn look_ahead(&self, wave: &mut Wave<'a>) {
        wave.next = wave.steps.first().map(|step| &self.ops[step.op()]);
        let Some(op) = wave.next else {
            wave.ready = wave.next_turn.rounded_up(self.turn);
            return;
        };
        let mut ready = wave.ready_for(op, &self.capacities);
        if self.timing.interlocks.is_some() && op.is_instruction() {
            let registers = wave.registers_allow(&self.code[op.row as usize]);
            ready = if registers.cycle() > ready.cycle() { registers } else { ready };
        }
        wave.ready = ready.rounded_up(self.turn);
    }

    /// Gives the cycle at which the op's work starts, or says until when its unit is busy.
    #[inline(always)]
    pub(super) fn take(&mut self, wave: &mut Wave<'_>, op: &Op, now: u64) -> Result<u64, Until> {
        let (timing, conditions) = (&self.timing, &self.conditions);
        let simd = &mut self.simds[wave.simd % 4];
        match op.kind {
            Kind::Valu(pairing) => simd.valu(op, pairing, now, timing)?,
            Kind::Packed => simd.packed(op, now, timing)?,
            Kind::Transcendental => simd.transcendental(op, now, timing)?,
            Kind::Matrix => return simd.matrix(op, &mut wave.has_loaded_scales, now, timing),
            Kind::Salu => take_port(&mut simd.scalar_free, op, now)?,
            Kind::Branch => take_port(&mut simd.branch_free, op, now)?,
            Kind::ScalarLoad => {
                take_port(&mut simd.scalar_free, op, now)?;
                let longest = if op.hits_cache { *timing.scalar_cache_hit } else { u16::MAX };
                let latency = (conditions.scalar_latency_cycles as u64).min(longest.into());
                wave.count(op, now + latency.saturating_sub(self.turn));
            }
            Kind::Lds => wave.count(op, self.lds.access(op, wave.simd, now, timing, conditions)?),
            Kind::Memory => {
                wave.count(op, self.memory.access(op, wave.simd, now, timing, conditions)?);
            }
            Kind::Priority(level) => {
                (wave.priority, wave.rank) = (level, Rank::new(level, wave.age, wave.rank.slot()));
            }
            Kind::Mark(_, Boundary::Again) if self.is_endless => {
                wave.age += MOST_SLOTS;
                wave.rank = Rank::new(wave.priority, wave.age, wave.rank.slot());
            }
            _ => {}
        }
        Ok(now)
    }

    /// Issues `op` at `now`, for work that starts at `start`, and looks ahead.
    #[inline(always)]
    pub(super) fn issue(&self, wave: &mut Wave<'a>, op: &Op, now: u64, start: u64) {
        let Some(step) = wave.steps.split_off_first() else { return };
        wave.times.push(Timed::new(now, wave.ready, wave.blocked_by));
        wave.begin(op, start);
        if start > now {
            // Nothing follows in the turn of the work itself.
            wave.hold(Until::new(start + self.turn, Cause::LongInstruction));
        }
        wave.refill_line(op, now + self.fetch_cycles);
        if step.jumps() {
            wave.hold(Until::new(now + u64::from(*self.timing.taken_branch), Cause::Branch));
        }
        if let Some(gaps) = self.timing.interlocks.as_ref().filter(|_| op.is_instruction()) {
            wave.use_registers(&self.code[op.row as usize], op, now, gaps);
        }
        self.look_ahead(wave);
    }
}
