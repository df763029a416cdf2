//! An instruction, reduced to the numbers that a run needs of it.

use super::cause::{Cause, Until};
use super::gates::{Gate, Gates};
use crate::{
    AccessKind, Action, AluWait, Code, Descriptor, Limits, Register, Target, Traits, Unit, Use,
};

/// The place among a wave's lines of code that no instruction waits for.
pub(super) const NO_LINE: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Boundary {
    Enter,
    Again,
    Leave,
}

/// What an op asks of the compute unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Kind {
    Valu(Pairing),
    Packed,
    Transcendental,
    Matrix,
    Salu,
    ScalarLoad,
    Lds,
    Memory,
    Branch,
    Wait(Limits),
    Barrier,
    Priority(u8),
    Internal,
    /// Takes no turn, and leaves no record.
    Silent,
    /// Not an instruction: here a path enters, repeats or leaves the loop with this index.
    Mark(u32, Boundary),
}

/// Two waves can share a turn of the VALU if the sum of theirs is at least 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pairing {
    Never = 0,
    WithSimple = 1,
    Simple = 2,
}

/// With which other waves an op can compete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sharing {
    None,
    Simd,
    ComputeUnit,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Op {
    pub kind: Kind,
    pub sharing: Sharing,
    /// Its instruction in the code.
    pub row: u32,
    pub waits_at: [Gate; 2],
    /// How long after its start the wave can issue nothing, and nothing of each kind.
    pub holds: Until,
    pub shuts: Gates,
    /// For how long it holds its unit: the VALU, the matrix unit, the LDS or the memory path.
    pub cycles: u16,
    /// For how long it holds its port. For LDS and memory that is the bus for registers.
    pub port_cycles: u16,
    /// The turn in which a matrix instruction first loads its scales.
    pub scale_cycles: u16,
    pub bytes: u32,
    /// The bytes of the cache lines that it touches, over its own.
    pub line_factor: u8,
    pub is_streaming: bool,
    /// Whether it is a scalar load that is known to hit its cache.
    pub hits_cache: bool,
    /// The counters that it raises, each with whether they fall in order.
    pub counters: [Option<(u8, bool)>; 2],
    /// What a wait for it is put down to.
    pub awaited_as: Cause,
    /// Which of the wave's two lines it ends in, and which it is the last to use.
    pub needs_line: u8,
    pub frees_line: u8,
}

impl Op {
    const NOTHING: Op = Op {
        kind: Kind::Silent,
        sharing: Sharing::None,
        row: 0,
        waits_at: [Gate::Any; 2],
        holds: Until::NOW,
        shuts: Gates::OPEN,
        cycles: 0,
        port_cycles: 0,
        scale_cycles: 0,
        bytes: 0,
        line_factor: 1,
        is_streaming: false,
        hits_cache: false,
        counters: [None; 2],
        awaited_as: Cause::ScalarWait,
        needs_line: NO_LINE + 1,
        frees_line: NO_LINE,
    };

    pub(super) fn mark(code: &Code, number: usize, boundary: Boundary) -> Op {
        let row = code.loops()[number].header as u32;
        Op { kind: Kind::Mark(number as u32, boundary), row, ..Op::NOTHING }
    }

    /// A barrier that is not in the code, in front of `row`.
    pub(super) fn barrier(target: &Target, row: u32) -> Op {
        let mut op = Op { kind: Kind::Barrier, sharing: Sharing::ComputeUnit, row, ..Op::NOTHING };
        op.hold(*target.turn_cycles as u16, Cause::Issue);
        op
    }

    pub(super) fn new(code: &Code, row: usize, lanes: u32) -> Op {
        let (target, instruction) = (code.target(), &code[row]);
        let turn = *target.turn_cycles as u16;
        let mut op = Op { row: row as u32, port_cycles: turn, ..Op::NOTHING };
        op.place(code, row);
        if !matches!(instruction.action, Action::Delay(_) | Action::WaitAlu(_)) {
            op.hold(turn, Cause::Issue);
        }
        match instruction.unit {
            Unit::Matrix => op.matrix(instruction, target),
            Unit::Valu => op.valu(instruction, target, lanes),
            Unit::Salu | Unit::ScalarMemory => op.scalar(instruction, target),
            Unit::Lds => op.lds(instruction, target, lanes),
            Unit::VectorMemory => op.memory(instruction, target, lanes),
            Unit::Branch => op.branch(instruction, target),
            Unit::Internal | Unit::Message => op.internal(instruction, target),
        }
        op.line_factor = code.line_factor(row);
        op.sharing = match op.kind {
            Kind::Lds | Kind::Memory | Kind::Barrier => Sharing::ComputeUnit,
            _ if instruction.unit == Unit::Internal => Sharing::None,
            _ => Sharing::Simd,
        };
        if let Some(access) = instruction.access {
            for (place, (counter, order)) in op.counters.iter_mut().zip(access.queues()) {
                *place = Some((counter as u8, order != crate::Order::Any));
            }
            op.awaited_as = match access.kind {
                AccessKind::Load => Cause::LoadWait,
                AccessKind::Store => Cause::StoreWait,
                AccessKind::Lds => Cause::LdsWait,
                _ => Cause::ScalarWait,
            };
        }
        op
    }

    /// The least time to the wave's next instruction, of whatever kind.
    pub(super) fn own_cycles(&self) -> u64 {
        self.holds.cycle()
    }

    /// The bytes that it fetches, over its own.
    pub(super) fn fetch_factor(&self, keeps_lines: bool) -> u8 {
        if keeps_lines { 1 } else { self.line_factor }
    }

    pub(super) fn fetched_bytes(&self, keeps_lines: bool) -> u32 {
        self.bytes * u32::from(self.fetch_factor(keeps_lines))
    }

    pub(super) fn is_instruction(&self) -> bool {
        !matches!(self.kind, Kind::Mark(..))
    }

    fn hold(&mut self, cycles: u16, cause: Cause) {
        if u64::from(cycles) > self.holds.cycle() {
            self.holds = Until::new(cycles.into(), cause);
        }
        self.shuts.shut_all(cycles, cause);
    }

    fn place(&mut self, code: &Code, row: usize) {
        let line_bytes = u64::from(*code.target().timing.fetch_line_bytes);
        let start = code.pc(row).address;
        let end = start.saturating_add(code.size_bytes(row).clamp(1, 16).into());
        if let Some(first) = start.checked_div(line_bytes) {
            self.needs_line = ((end - 1) / line_bytes % 2) as u8;
            self.frees_line = if end / line_bytes > first { (first % 2) as u8 } else { NO_LINE };
        }
    }

    fn matrix(&mut self, instruction: &Descriptor, target: &Target) {
        let timing = target.timing;
        (self.kind, self.cycles) = (Kind::Matrix, instruction.cycles);
        self.waits_at[0] = Gate::Matrix;
        if *timing.matrix_queue > 0 {
            return self.drain_valu(self.port_cycles, target);
        }
        self.scale_cycles = if instruction.has(Traits::SCALED) { self.port_cycles } else { 0 };
        let valu_cycles = instruction.matrix.map_or(0, |matrix| matrix.valu_cycles.into());
        self.port_cycles = self.port_cycles.max(valu_cycles);
        // The registers are read in the first turns, even where the VALU stays shut for longer.
        let reading = self.port_cycles.min(2 * *target.turn_cycles as u16);
        for gate in [Gate::Lds, Gate::Memory, Gate::Barrier] {
            self.shuts.shut(gate, reading, Cause::ValuToMemory);
        }
    }

    fn valu(&mut self, instruction: &Descriptor, target: &Target, lanes: u32) {
        let (timing, turn) = (target.timing, self.port_cycles);
        self.cycles = instruction.cycles * (lanes / *target.wave_size).max(1) as u16;
        self.kind = match () {
            _ if instruction.has(Traits::TRANSCENDENTAL) && *timing.has_transcendental_unit => {
                Kind::Transcendental
            }
            _ if instruction.has(Traits::PACKED) => Kind::Packed,
            _ if !*target.shares_valu_turns || self.cycles > turn => Kind::Valu(Pairing::Never),
            _ if instruction.has(Traits::SIMPLE) => Kind::Valu(Pairing::Simple),
            _ => Kind::Valu(Pairing::WithSimple),
        };
        if self.kind != Kind::Transcendental {
            self.port_cycles = self.cycles;
        } else if instruction.has(Traits::WRITES_SCALAR) {
            self.cycles = turn;
        }
        if timing.interlocks.is_none() {
            self.hold(self.cycles, Cause::LongInstruction);
        }
        self.drain_valu(self.port_cycles, target);
        if instruction.has(Traits::WRITES_SCALAR) {
            self.waits_at[1] = after_salu(target);
            let is_mask = |register: Register| register == Register::VCC_LO || register.is_exec();
            let writes_mask = instruction.writes.iter().any(|write| is_mask(write.first));
            let to_scalar =
                if writes_mask { timing.valu_mask_to_scalar } else { timing.valu_sgpr_to_scalar };
            self.shuts.shut(Gate::Scalar, *to_scalar, Cause::ValuToScalar);
            self.shuts.shut(Gate::MaskBranch, *timing.valu_to_branch, Cause::ValuToScalar);
        }
    }

    fn drain_valu(&mut self, end: u16, target: &Target) {
        let timing = target.timing;
        self.shuts.shut(Gate::Lds, end + *timing.valu_to_memory, Cause::ValuToMemory);
        self.shuts.shut(Gate::Memory, end + *timing.valu_to_memory, Cause::ValuToMemory);
        self.shuts.shut(Gate::Barrier, end + *timing.valu_to_barrier, Cause::ValuToMemory);
    }

    fn scalar(&mut self, instruction: &Descriptor, target: &Target) {
        let timing = target.timing;
        self.waits_at[0] = Gate::Scalar;
        if instruction.unit == Unit::ScalarMemory {
            (self.kind, self.waits_at[1]) = (Kind::ScalarLoad, after_salu(target));
            return;
        }
        self.kind = Kind::Salu;
        self.shuts.shut(Gate::Branch, *timing.salu_to_branch, Cause::SaluResult);
        self.shuts.shut(Gate::Memory, *timing.salu_to_memory, Cause::SaluResult);
    }

    fn lds(&mut self, instruction: &Descriptor, target: &Target, lanes: u32) {
        let timing = target.timing;
        (self.kind, self.waits_at[0]) = (Kind::Lds, Gate::Lds);
        self.bytes = instruction.bytes(lanes) as u32;
        let rate = match instruction.has(Traits::LOAD) {
            true => timing.lds_read_bytes_per_cycle,
            false => timing.lds_write_bytes_per_cycle,
        };
        // A bank gives four bytes, however few are wanted.
        self.cycles = self.bytes.max(4 * lanes).div_ceil(*rate) as u16;
        let sending = vector_registers(instruction, |_| true) * *timing.register_send;
        self.port_cycles = self.port_cycles.max(sending);
        self.hold(sending, Cause::Send);
    }

    fn memory(&mut self, instruction: &Descriptor, target: &Target, lanes: u32) {
        let (timing, turn) = (target.timing, self.port_cycles);
        (self.kind, self.waits_at[0]) = (Kind::Memory, Gate::Memory);
        self.bytes = instruction.bytes(lanes) as u32;
        self.is_streaming = instruction.has(Traits::STREAMING);
        let lane_bytes = match u32::from(instruction.lane_bytes) {
            ..=4 => 4,
            bytes if *timing.wide_accesses_take_equally_long => bytes.max(16),
            bytes => bytes,
        };
        self.cycles = (lane_bytes * lanes).div_ceil(*timing.memory_path_bytes_per_cycle) as u16;
        if instruction.has(Traits::STORE) {
            let addresses = vector_registers(instruction, |usage| usage == Use::Address);
            self.port_cycles = turn.max(addresses * *timing.register_send);
            self.shuts.shut(Gate::Matrix, *timing.store_to_matrix, Cause::Send);
        }
        // An offset in an SGPR is read in a turn of its own, after the descriptor.
        let scalars = instruction.address().filter(|read| !read.first.is_vector());
        if instruction.has(Traits::BUFFER) && scalars.count() > 1 {
            self.hold(turn + *timing.register_send, Cause::Send);
        }
    }

    fn branch(&mut self, instruction: &Descriptor, target: &Target) {
        self.kind = Kind::Branch;
        self.hold(*target.timing.untaken_branch, Cause::Branch);
        if instruction.action == Action::Branch {
            let is_on_mask = !instruction.reads_register(Register::SCC);
            self.waits_at = [Gate::Branch, if is_on_mask { Gate::MaskBranch } else { Gate::Any }];
        }
    }

    fn internal(&mut self, instruction: &Descriptor, target: &Target) {
        let drains = if *target.timing.waits_drain_valu { Gate::Barrier } else { Gate::Any };
        (self.kind, self.waits_at[0]) = match instruction.action {
            Action::Wait(limits) => (Kind::Wait(limits), drains),
            Action::Barrier => (Kind::Barrier, Gate::Barrier),
            Action::Priority(level) => (Kind::Priority(level), Gate::Any),
            Action::Clause(_) => (Kind::Internal, drains),
            Action::Delay(_) => (Kind::Silent, Gate::Any),
            Action::WaitAlu(AluWait { scalar_results, vector_masks, vector_results }) => {
                self.waits_at[1] = if scalar_results { Gate::Branch } else { Gate::Any };
                let masks = if vector_masks { Gate::MaskBranch } else { Gate::Any };
                (Kind::Silent, if vector_results { Gate::Lds } else { masks })
            }
            _ => (Kind::Internal, Gate::Any),
        };
        match instruction.action {
            Action::Nop(more) => self.hold((u16::from(more) + 1) * self.port_cycles, Cause::Nop),
            Action::Sleep(units) => self.hold(64 * units.saturating_sub(1), Cause::Nop),
            _ => {}
        }
    }
}

fn vector_registers(instruction: &Descriptor, wanted: impl Fn(Use) -> bool) -> u16 {
    let sent = instruction.sources().filter(|read| read.first.is_vector() && wanted(read.usage));
    sent.map(|read| u16::from(read.count)).sum()
}

/// With interlocks, whatever else writes SGPRs waits for scalar arithmetic as a branch does.
fn after_salu(target: &Target) -> Gate {
    if target.timing.interlocks.is_some() { Gate::Branch } else { Gate::Any }
}
