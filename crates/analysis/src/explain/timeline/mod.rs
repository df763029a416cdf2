//! What a drawing of a dispatch over time needs: the kind of each cycle, sums for drawing from
//! afar, and the curves that share the axis.

mod curves;
mod mean_iteration;
mod values;

use serde::Serialize;
use wavelens_decode::{Category, Instruction};

pub use curves::{CurveRecorder, Curves, Steps};
pub use mean_iteration::{IterationRecorder, Lane, MeanIteration, MeanTurn};
pub use values::{Handover, handovers};

use super::account::{Account, Accounts};
use super::code::Role;
use super::program::Op;
use super::{AccessKind, Activity, Counter, Explanation};
use crate::{Dispatch, ListedWave, RowId};

/// What a wave spends a cycle on. It serialises as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "u8")]
#[non_exhaustive]
pub enum Kind {
    /// A matrix instruction.
    Matrix,
    /// Any other vector arithmetic.
    Valu,
    /// Scalar arithmetic or memory.
    Scalar,
    /// Vector memory.
    Memory,
    /// LDS.
    Lds,
    /// An instruction that takes no pipe, or a wait whose cause is unknown.
    Other,
    /// The matrix unit does not accept the instruction yet, which in a matrix kernel is the goal.
    MatrixStall,
    /// Another pipe does not.
    Stall,
    /// A wait for vector memory.
    MemoryWait,
    /// A wait for LDS or scalar memory.
    LdsWait,
    /// A barrier.
    Barrier,
}

const KINDS: usize = Kind::Barrier as usize + 1;
/// The first kinds are also pipes.
const PIPES: usize = Kind::Lds as usize + 1;

impl From<Kind> for u8 {
    fn from(kind: Kind) -> u8 {
        kind as u8
    }
}

impl Kind {
    /// The kind that an activity is drawn as; `None` for those that are no single one.
    pub fn of_activity(activity: Activity) -> Option<Kind> {
        Some(match activity {
            Activity::Issue => Kind::Valu,
            Activity::Wait(counter) => Kind::of_counter(counter),
            Activity::MatrixStall => Kind::MatrixStall,
            Activity::Barrier => Kind::Barrier,
            Activity::OtherStall | Activity::OtherWait | Activity::Nop => Kind::Other,
            Activity::Idle | Activity::Exit => return None,
            _ => Kind::Stall,
        })
    }

    /// The kind of its stall. An instruction that takes no pipe does nothing else, so keeps its own.
    pub fn while_stalled(self) -> Kind {
        match self {
            Kind::Matrix => Kind::MatrixStall,
            kind if (kind as usize) < PIPES => Kind::Stall,
            kind => kind,
        }
    }

    fn of_counter(counter: Counter) -> Kind {
        match counter {
            Counter::Lgkm | Counter::Km | Counter::Ds => Kind::LdsWait,
            _ => Kind::MemoryWait,
        }
    }

    fn of_op(op: &Op) -> Kind {
        match (op.role, op.category) {
            (Role::Matrix, _) => Kind::Matrix,
            (Role::Barrier, _) => Kind::Barrier,
            (Role::Wait(limits), _) => {
                limits.each().next().map_or(Kind::Other, |(counter, _)| Kind::of_counter(counter))
            }
            (Role::Access(access), _) if access.kind == AccessKind::Lds => Kind::Lds,
            (_, Category::Valu) => Kind::Valu,
            (_, Category::Salu | Category::Smem) => Kind::Scalar,
            (_, Category::Vmem | Category::Flat) => Kind::Memory,
            (_, Category::Lds) => Kind::Lds,
            _ => Kind::Other,
        }
    }
}

/// The sums over some consecutive instructions of a wave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// From the end of the previous block, or the wave's start, to the end of this one.
    pub cycles: u64,
    /// Those cycles by [`Kind`]. The rest are idle.
    pub by_kind: [u64; KINDS],
    /// For how long the instructions keep each pipe busy, in the order of the first kinds.
    pub by_pipe: [u64; PIPES],
}

impl std::ops::AddAssign for Block {
    fn add_assign(&mut self, other: Block) {
        self.cycles += other.cycles;
        let sums = self.by_kind.iter_mut().chain(&mut self.by_pipe);
        sums.zip(other.by_kind.into_iter().chain(other.by_pipe)).for_each(|(sum, one)| *sum += one);
    }
}

/// Reads the waves of one dispatch for drawing.
#[derive(Debug)]
pub struct Timeline<'a> {
    accounts: Accounts<'a>,
    /// One for each of the program's ops.
    kinds: Vec<Kind>,
}

impl<'a> Timeline<'a> {
    /// A wait on several counters takes its kind from the one that mattered in `explanation`.
    pub fn new(dispatch: &'a Dispatch, explanation: &Explanation) -> Timeline<'a> {
        let accounts = Accounts::new(dispatch, explanation);
        let mut kinds: Vec<_> = accounts.program.ops.iter().map(Kind::of_op).collect();
        for wait in explanation.kernels.iter().flat_map(|kernel| &kernel.waits) {
            if let Some(counter) = wait.counter_that_mattered {
                kinds[wait.site.row.index()] = Kind::of_counter(counter);
            }
        }
        Timeline { accounts, kinds }
    }

    /// What reads the waves.
    pub fn accounts(&self) -> &Accounts<'a> {
        &self.accounts
    }

    /// The kind of a row.
    pub fn row_kind(&self, row: RowId) -> Kind {
        self.kinds[row.index()]
    }

    /// For how long an executed instruction keeps its pipe busy, from its issue.
    pub fn pipe_cycles(&self, instruction: &Instruction, row: Option<RowId>) -> u64 {
        let traced = i64::from(instruction.duration) - i64::from(instruction.stall());
        traced.max(row.map_or(0, |row| self.hold_cycles(row)).into()).unsigned_abs()
    }

    /// For how long a row holds the matrix unit, where the trace does not tell; else 0.
    pub fn hold_cycles(&self, row: RowId) -> u16 {
        self.accounts.program.ops[row.index()].matrix_cycles
    }

    /// The code, with each instruction's registers.
    pub fn code(&self) -> &wavelens_machine::Code {
        &self.accounts.program.code.machine
    }

    /// The kind of an executed instruction, whether or not it was matched to a row.
    #[inline]
    pub fn kind(&self, instruction: &Instruction, row: Option<RowId>) -> Kind {
        self.kinds[row.map_or_else(
            || self.accounts.program.unmatched_slot(instruction.category()),
            RowId::index,
        )]
    }

    /// Sums up a wave, in blocks of so many instructions.
    pub fn blocks(
        &self,
        wave: &ListedWave<'_>,
        account: &Account,
        instructions: usize,
    ) -> Vec<Block> {
        let mut blocks = vec![Block::default(); wave.instructions.len().div_ceil(instructions)];
        let mut steps = wave.steps().zip(&account.turns);
        for block in &mut blocks {
            for ((instruction, row), turn) in steps.by_ref().take(instructions) {
                let kind = self.kind(instruction, row);
                let [idle, stall, busy] = turn.cycles().map(u64::from);
                block.by_kind[kind.while_stalled() as usize] += stall;
                block.by_kind[kind as usize] += busy;
                block.cycles += idle + stall + busy;
                if let Some(pipe) = block.by_pipe.get_mut(kind as usize) {
                    *pipe += self.pipe_cycles(instruction, row);
                }
            }
        }
        blocks
    }
}
