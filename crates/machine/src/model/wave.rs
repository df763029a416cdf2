//! What holds a wave back whatever the others do: hazards, fetch, registers and counters.

use super::agenda::Rank;
use super::cause::{Cause, Until};
use super::gates::Gates;
use super::op::{Kind, NO_LINE, Op, Sharing};
use super::run::Timed;
use super::workload::Step;
use crate::target::Interlocks;
use crate::{Counter, Descriptor, Limits, Register, Unit};

/// No wait names an operation that is further back.
const REMEMBERED: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Wave<'a> {
    /// What is left of its path.
    pub steps: &'a [Step],
    /// The op of the first of those steps.
    pub next: Option<&'a Op>,
    /// The ops that it can issue without regard to other waves.
    pub reach: Sharing,
    pub times: Vec<Timed>,
    pub simd: usize,
    /// Its place in the order of launch.
    pub number: usize,
    pub priority: u8,
    pub age: usize,
    pub rank: Rank,
    /// When its next op could issue if the wave were alone.
    pub ready: Until,
    /// The last thing that it then had to wait for.
    pub blocked_by: Until,
    pub has_loaded_scales: bool,
    /// The earliest that its next instruction can issue.
    pub next_turn: Until,
    /// They count from the start of its latest op.
    gates: Gates,
    latest_start: u64,
    lines: [Until; NO_LINE as usize + 2],
    counters: Box<[Outstanding; Counter::ALL.len()]>,
    registers: Vec<RegisterUse>,
}

/// When the operations on one counter finish.
#[derive(Clone, Debug)]
struct Outstanding {
    in_order: [Until; REMEMBERED],
    issued: usize,
    last_unordered: Until,
}

#[derive(Clone, Copy, Debug, Default)]
struct RegisterUse {
    for_salu: u64,
    for_others: u64,
    for_writers: u64,
}

impl Outstanding {
    /// When no more than `left` are unfinished.
    #[inline]
    fn down_to(&self, left: usize) -> Until {
        let newest = self.issued.checked_sub(left + 1).filter(|_| left < REMEMBERED);
        let ordered = newest.map_or(Until::NOW, |place| self.in_order[place % REMEMBERED]);
        if left == 0 { ordered.max(self.last_unordered) } else { ordered }
    }
}

impl<'a> Wave<'a> {
    pub(super) fn empty(has_interlocks: bool) -> Wave<'a> {
        let none = Outstanding { in_order: [Until::NOW; _], issued: 0, last_unordered: Until::NOW };
        Wave {
            steps: &[],
            next: None,
            reach: Sharing::None,
            times: Vec::new(),
            simd: 0,
            number: 0,
            priority: 0,
            age: 0,
            rank: Rank::default(),
            ready: Until::NOW,
            blocked_by: Until::NOW,
            has_loaded_scales: false,
            next_turn: Until::NOW,
            gates: Gates::OPEN,
            latest_start: 0,
            lines: [Until::NOW; _],
            counters: Box::new(std::array::from_fn(|_| none.clone())),
            registers: vec![
                RegisterUse::default();
                if has_interlocks { Register::COUNT } else { 0 }
            ],
        }
    }

    /// Starts on a path. All that the slot's last wave left behind lies in the past.
    pub(super) fn start(&mut self, steps: &'a [Step], cycle: u64) {
        (self.steps, self.times) = (steps, Vec::with_capacity(steps.len()));
        (self.gates, self.latest_start) = (Gates::OPEN, cycle);
        self.next_turn = Until::new(cycle, Cause::Issue);
    }

    /// When all of its memory operations have finished.
    pub(super) fn drained(&self) -> u64 {
        let last = self.counters.iter().map(|counter| counter.down_to(0));
        last.fold(self.next_turn, Until::max).cycle()
    }

    /// When `op` can issue, as far as this wave is concerned.
    #[inline(always)]
    pub(super) fn ready_for(&self, op: &Op, capacities: &[u8; Counter::ALL.len()]) -> Until {
        let mut ready = self.gates.open_at(op.waits_at, self.latest_start).max(self.next_turn);
        let mut at_least = |until: Until| {
            if until.cycle() > ready.cycle() {
                ready = until;
            }
        };
        at_least(self.lines[usize::from(op.needs_line) % self.lines.len()]);
        if let Kind::Wait(limits) = &op.kind {
            at_least(self.within(limits));
        } else if let Some((counter, true)) = op.counters[0] {
            let counter = usize::from(counter);
            at_least(self.counters[counter].down_to(usize::from(capacities[counter]) - 1));
        }
        ready
    }

    fn within(&self, limits: &Limits) -> Until {
        let each =
            limits.each().map(|(counter, left)| self.counters[counter as usize].down_to(left));
        each.fold(Until::NOW, Until::max)
    }

    /// Notes that `op` began its work at `start`.
    #[inline]
    pub(super) fn begin(&mut self, op: &Op, start: u64) {
        self.gates.advance(start.saturating_sub(self.latest_start), &op.shuts);
        self.latest_start = start;
        self.hold(op.holds.later_by(start));
    }

    #[inline]
    pub(super) fn refill_line(&mut self, op: &Op, cycle: u64) {
        self.lines[usize::from(op.frees_line) % self.lines.len()] = Until::new(cycle, Cause::Fetch);
    }

    /// Nothing issues before `until`.
    #[inline]
    pub(super) fn hold(&mut self, until: Until) {
        self.next_turn = until.max(self.next_turn);
    }

    /// Raises the counters of `op` until `finish`.
    #[inline]
    pub(super) fn count(&mut self, op: &Op, finish: u64) {
        let finish = Until::new(finish, op.awaited_as);
        for (counter, is_ordered) in op.counters.into_iter().flatten() {
            let all = &mut self.counters[usize::from(counter)];
            if is_ordered {
                let before = all.in_order[all.issued.wrapping_sub(1) % REMEMBERED];
                all.in_order[all.issued % REMEMBERED] = finish.max(before);
                all.issued += 1;
            } else {
                all.last_unordered = finish.max(all.last_unordered);
            }
        }
    }

    /// When the registers of an instruction allow it, on a GPU with interlocks.
    pub(super) fn registers_allow(&self, instruction: &Descriptor) -> Until {
        let is_salu = instruction.unit == Unit::Salu;
        let reads = instruction.sources().flat_map(|read| &self.registers[read.indexes()]);
        let reads = reads.map(|one| if is_salu { one.for_salu } else { one.for_others });
        let writes = instruction.writes.iter().flat_map(|write| &self.registers[write.indexes()]);
        let writes = writes.filter(|_| instruction.unit == Unit::Valu).map(|one| one.for_writers);
        Until::new(reads.chain(writes).max().unwrap_or(0), Cause::Register)
    }

    pub(super) fn use_registers(
        &mut self,
        instruction: &Descriptor,
        op: &Op,
        issue: u64,
        gaps: &Interlocks,
    ) {
        if matches!(op.kind, Kind::Memory | Kind::Lds) {
            for read in instruction.sources().filter(|read| read.first.is_vector()) {
                let sent = issue + u64::from(*gaps.memory_source);
                self.registers[read.indexes()].iter_mut().for_each(|one| one.for_writers = sent);
            }
        }
        for write in &instruction.writes {
            // Carries are passed on at once, and matrix instructions keep their order in the queue.
            let is_carry = [Register::SCC, Register::VCC_LO].contains(&write.first);
            let [for_salu, for_others] = match instruction.unit {
                Unit::Salu if write.first == Register::SCC => [0; 2],
                Unit::Salu => [*gaps.salu_to_salu, *gaps.salu_result],
                Unit::Valu if !is_carry => [op.cycles + *gaps.valu_result; 2],
                _ => [0; 2],
            }
            .map(|gap| issue + u64::from(gap));
            self.registers[write.indexes()].fill(RegisterUse {
                for_salu,
                for_others,
                for_writers: 0,
            });
        }
    }
}
