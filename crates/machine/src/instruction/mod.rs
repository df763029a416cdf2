//! What the text of an instruction says about it.

mod access;
mod action;
mod flaw;
mod matrix;
mod memory;
mod opcode;
mod operands;
mod parse;
mod scalar;
mod size;
#[cfg(test)]
mod tests;
mod vector;
mod wait;

use std::sync::Arc;

use serde::Serialize;
use smallvec::SmallVec;

pub use access::{Access, AccessKind, Counter, Order, Queue};
pub use action::{Action, AluWait, Delay, Hold};
pub use flaw::Flaw;
pub use matrix::{Format, Matrix};
pub use parse::Parser;
pub use wait::Limits;

use crate::register::{Operand, Register, Use};
use crate::target::Target;

/// The part of a compute unit that executes an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unit {
    /// The matrix unit.
    Matrix,
    /// Other vector arithmetic.
    Valu,
    /// Scalar arithmetic.
    Salu,
    /// Scalar memory.
    ScalarMemory,
    /// `global_`, `buffer_`, `flat_`, `scratch_` and their like.
    VectorMemory,
    /// LDS.
    Lds,
    /// Branches, calls and returns.
    Branch,
    /// The sequencer itself: waits, no-ops, barriers and priorities.
    Internal,
    /// Exports, messages and the end of the program.
    Message,
}

impl Unit {
    /// Every unit. `unit as usize` is its place here.
    pub const ALL: [Unit; 9] = {
        use Unit::*;
        [Matrix, Valu, Salu, ScalarMemory, VectorMemory, Lds, Branch, Internal, Message]
    };

    /// A few words for people.
    pub fn label(self) -> &'static str {
        [
            "matrix",
            "VALU",
            "SALU",
            "scalar memory",
            "vector memory",
            "LDS",
            "branch",
            "wait or no-op",
            "message",
        ][self as usize]
    }
}

bitflags::bitflags! {
    /// What sets an instruction apart from others of its unit.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u32 {
        /// Its opcode or one of its operands is not understood.
        const UNKNOWN = 1;
        /// `v_pk_*`.
        const PACKED = 1 << 1;
        /// `v_exp`, `v_rcp` and their like.
        const TRANSCENDENTAL = 1 << 2;
        /// Double precision.
        const DOUBLE = 1 << 3;
        /// A 32-bit integer multiplication, which some GPUs run at a quarter of the rate.
        const WIDE_MULTIPLY = 1 << 4;
        /// Two operations in one `v_dual_` instruction.
        const DUAL = 1 << 5;
        /// Takes a source from another lane, by DPP.
        const DPP = 1 << 6;
        /// Selects parts of its registers, by SDWA.
        const SDWA = 1 << 7;
        /// A matrix instruction with scale factors.
        const SCALED = 1 << 8;
        /// A matrix instruction with a sparse input.
        const SPARSE = 1 << 9;
        /// Reads memory or LDS.
        const LOAD = 1 << 10;
        /// Writes memory or LDS.
        const STORE = 1 << 11;
        /// An atomic. It is neither a `LOAD` nor a `STORE`.
        const ATOMIC = 1 << 12;
        /// A load straight into LDS, with no destination register.
        const INTO_LDS = 1 << 13;
        /// Accesses the wave's scratch memory. For `buffer_` accesses only [`Code`](crate::Code)
        /// can tell.
        const SCRATCH = 1 << 14;
        /// A `flat_` access, which may go to memory or to LDS.
        const FLAT = 1 << 15;
        /// A `buffer_` access.
        const BUFFER = 1 << 16;
        /// A VALU instruction that writes an SGPR, VCC or EXEC.
        const WRITES_SCALAR = 1 << 17;
        /// Reaches registers by an index, so that any may be meant.
        const INDEXED = 1 << 18;
        /// Changes how later instructions behave, as `s_setreg` does.
        const SETS_MODE = 1 << 19;
        /// Moves values between lanes without touching memory: permutes, swizzles, `v_readlane`.
        const CROSS_LANE = 1 << 20;
        /// A comparison.
        const COMPARE = 1 << 21;
        /// An access that asks the caches not to keep its data.
        const STREAMING = 1 << 28;
        /// VALU work so simple that it can share a turn with another wave's, where any can.
        const SIMPLE = 1 << 29;
    }
}

/// All that is known of an instruction from its text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Descriptor {
    /// Its first word, without `_e32`, `_e64`, `_dpp` or `_sdwa`.
    pub mnemonic: Arc<str>,
    /// Where it is executed.
    pub unit: Unit,
    /// What sets it apart.
    pub traits: Traits,
    /// For how long it holds the VALU or the matrix unit, in a wave of the usual size. Anything
    /// else takes one turn.
    pub cycles: u16,
    /// What it does to the wave's progress.
    pub action: Action,
    /// The counters that it raises.
    pub access: Option<Access>,
    /// Its shape, if it is a matrix instruction.
    pub matrix: Option<Matrix>,
    /// The bytes that it moves for each lane; for scalar memory, in all.
    pub lane_bytes: u16,
    /// Its `offset:`, or the constant offset of a scalar access.
    pub offset_bytes: i32,
    /// The floating-point or dot-product operations of a VALU instruction, for each lane.
    pub lane_operations: u8,
    /// The least that it takes when encoded.
    pub least_size_bytes: u8,
    /// The registers that it reads, in the order of the text, and then the implicit ones.
    pub reads: SmallVec<[Operand; 6]>,
    /// The registers that it writes.
    pub writes: SmallVec<[Operand; 4]>,
}

/// Why two instructions cannot change places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conflict {
    /// The later one reads what the earlier one writes.
    ReadAfterWrite(Register),
    /// The later one overwrites what the earlier one reads.
    WriteAfterRead(Register),
    /// Both write it.
    WriteAfterWrite(Register),
    /// One of them may depend on anything.
    Opaque,
}

impl Descriptor {
    /// Reads one instruction. For many, a [`Parser`] is faster.
    pub fn parse(text: &str, target: &Target) -> Descriptor {
        Parser::new(target).parse(text)
    }

    /// Whether its opcode and its operands are understood.
    #[inline]
    pub fn is_known(&self) -> bool {
        !self.has(Traits::UNKNOWN)
    }

    /// Whether it has any of `traits`.
    #[inline]
    pub fn has(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// Whether it may read and write registers beyond those that it lists.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.has(Traits::UNKNOWN | Traits::INDEXED) || self.action == Action::Call
    }

    /// What it waits for, if it is a wait for memory counters.
    #[inline]
    pub fn limits(&self) -> Option<&Limits> {
        match &self.action {
            Action::Wait(limits) => Some(limits),
            _ => None,
        }
    }

    /// The bytes that it moves for a wave, if all of its `lanes` are active.
    pub fn bytes(&self, lanes: u32) -> u64 {
        u64::from(self.lane_bytes) * if self.unit == Unit::ScalarMemory { 1 } else { lanes.into() }
    }

    /// The arithmetic operations that it does for a wave. A multiply-add is two.
    pub fn operations(&self, lanes: u32) -> u64 {
        let of_lanes = u64::from(self.lane_operations) * u64::from(lanes);
        self.matrix.map_or(of_lanes, |matrix| matrix.operations())
    }

    /// The operands whose values it needs before it can start.
    #[inline]
    pub fn sources(&self) -> impl Iterator<Item = Operand> + Clone {
        self.reads.iter().copied().filter(|read| read.usage != Use::Preserved)
    }

    /// The operands that make up its address.
    pub fn address(&self) -> impl Iterator<Item = Operand> + Clone {
        self.reads.iter().copied().filter(|read| read.usage == Use::Address)
    }

    /// Whether `register` is among its [`reads`](Self::reads).
    #[inline]
    pub fn reads_register(&self, register: Register) -> bool {
        self.reads.iter().any(|read| read.contains(register))
    }

    /// Whether `register` is among its [`writes`](Self::writes).
    #[inline]
    pub fn writes_register(&self, register: Register) -> bool {
        self.writes.iter().any(|write| write.contains(register))
    }

    /// What in the registers keeps `later` after this instruction. Memory is not looked at.
    pub fn conflict_with(&self, later: &Descriptor) -> Option<Conflict> {
        let shared = |ours: &[Operand], theirs: &[Operand]| {
            ours.iter().find_map(|one| theirs.iter().find_map(|other| one.shared_with(*other)))
        };
        let is_opaque = |one: &Descriptor| one.is_opaque() || one.has(Traits::SETS_MODE);
        (shared(&self.writes, &later.reads).map(Conflict::ReadAfterWrite))
            .or_else(|| shared(&self.reads, &later.writes).map(Conflict::WriteAfterRead))
            .or_else(|| shared(&self.writes, &later.writes).map(Conflict::WriteAfterWrite))
            .or_else(|| (is_opaque(self) || is_opaque(later)).then_some(Conflict::Opaque))
    }
}

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}
