//! How busy the units of a SIMD were.

use serde::Serialize;
use wavelens_decode::Category;
use wavelens_machine::Target;

use super::ratio;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pipe {
    Matrix,
    Valu,
    Memory,
    Scalar,
    None,
}

impl Pipe {
    #[inline]
    pub(super) fn of(category: Category) -> Pipe {
        match category {
            Category::Valu => Pipe::Valu,
            Category::Vmem | Category::Flat | Category::Lds => Pipe::Memory,
            Category::Salu | Category::Smem => Pipe::Scalar,
            _ => Pipe::None,
        }
    }
}

/// Busy cycles by [`Pipe`], and last those for which matrix instructions hold the VALU.
pub(super) type Work = [u64; 5];
pub(super) const HELD_VALU: usize = 4;

/// The share of some time in which each pipe of a SIMD was busy, with all its waves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pipes {
    /// That time, added up over the traced SIMDs.
    pub simd_cycles: u64,
    /// The matrix unit. Without code, its instructions count as VALU and this is 0.
    pub matrix: f64,
    /// The VALU, with its own instructions. Two that share a turn count once.
    pub valu: f64,
    /// The VALU, with the part of each matrix instruction for which that holds it.
    pub valu_with_matrix: f64,
    /// Vector memory and LDS. gfx9 does not trace for how long these are busy.
    pub memory: Option<f64>,
    /// The scalar unit.
    pub scalar: f64,
}

impl Pipes {
    pub(super) fn new(work: &Work, simd_cycles: u64, target: &Target) -> Option<Pipes> {
        let share = |cycles| ratio(cycles, simd_cycles).min(1.0);
        let [matrix, valu, memory, scalar, held_valu] = *work;
        (simd_cycles > 0).then(|| Pipes {
            simd_cycles,
            matrix: share(matrix),
            valu: share(valu),
            valu_with_matrix: share(valu + held_valu),
            memory: target.traces_execution.then(|| share(memory)),
            scalar: share(scalar),
        })
    }

    /// The use of the busiest arithmetic pipe, whose work no better scheduling removes.
    pub(super) fn busiest(&self) -> f64 {
        self.matrix.max(self.valu).max(self.scalar)
    }
}

/// Where the length of a matrix instruction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MatrixTiming {
    /// The trace, from gfx10 on.
    Traced,
    /// The table of cycles by shape, since gfx9 traces only the issue.
    Table,
    /// For some opcode that is not known, the least gap to the SIMD's next matrix instruction.
    LeastGap,
}
