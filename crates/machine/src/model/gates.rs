//! The gaps that a wave must keep before instructions of each kind.

use super::cause::{Cause, Until};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gate {
    Any,
    Matrix,
    Scalar,
    Lds,
    Memory,
    Branch,
    MaskBranch,
    Barrier,
}

/// For each gate, how long it stays shut and why. Sixteen bits each let one vector instruction
/// work on all of them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gates([u16; 8]);

impl Gates {
    pub(super) const OPEN: Gates = Gates([0; _]);

    /// Of two gaps that are as long, the first gives the cause.
    pub(super) fn shut(&mut self, gate: Gate, cycles: u16, cause: Cause) {
        let (gap, cycles) = (&mut self.0[gate as usize], cycles.min(255));
        if cycles > *gap >> 8 {
            *gap = cycles << 8 | cause as u16;
        }
    }

    pub(super) fn shut_all(&mut self, cycles: u16, cause: Cause) {
        use Gate::*;
        for gate in [Any, Matrix, Scalar, Lds, Memory, Branch, MaskBranch, Barrier] {
            self.shut(gate, cycles, cause);
        }
    }

    /// Lets `cycles` pass, and then adds the gaps of `more`.
    #[inline]
    pub(super) fn advance(&mut self, cycles: u64, more: &Gates) {
        let passed = (cycles << 8).min(u16::MAX.into()) as u16;
        self.0 = std::array::from_fn(|gate| self.0[gate].saturating_sub(passed).max(more.0[gate]));
    }

    /// When both gates are open, if the gaps count from `start`.
    #[inline]
    pub(super) fn open_at(&self, gates: [Gate; 2], start: u64) -> Until {
        let [first, second] = gates.map(|gate| self.0[gate as usize]);
        Until::of_gap(first.max(second)).later_by(start)
    }
}
