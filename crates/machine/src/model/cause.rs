//! Why an instruction issues later than the turn after its predecessor.

use std::ops::{Index, IndexMut};

use serde::Serialize;

macro_rules! causes {
    ($($name:ident: $label:literal, $words:literal;)*) => {
        /// Why an instruction issues later than the turn after its predecessor.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum Cause {
            /// It does not: this is the turn that every instruction takes.
            #[default]
            Issue,
            $(#[doc = concat!("It waits ", $words, ".")] $name,)*
        }

        impl Cause {
            pub(super) const ALL: &[Cause] = &[Cause::Issue, $(Cause::$name,)*];

            /// A few words for a table.
            pub fn label(self) -> &'static str {
                ["issue", $($label,)*][self as usize]
            }

            /// What follows "waits 12 cycles".
            pub fn explanation(self) -> &'static str {
                ["for its turn", $($words,)*][self as usize]
            }
        }
    };
}

causes! {
    LongInstruction: "long instructions", "for the instruction before it, which takes several turns: a cheaper one, or another wave, saves that";
    Nop: "s_nop", "for the s_nop or s_sleep before it: independent work could fill that time";
    Branch: "branches", "for the code after a branch: unrolling spreads that over more work";
    Fetch: "fetch", "for its own bytes: 8-byte instructions at odd addresses outrun the fetch, so align them to 8 bytes";
    ValuToMemory: "VALU before memory", "for the VALU to drain: put memory instructions together, or scalar work before them";
    ValuToScalar: "VALU before scalar", "for a VALU write to a scalar register: put vector work between the two";
    SaluResult: "scalar results", "for scalar arithmetic just before it: put other work between the two";
    Register: "register dependences", "for a register that is still in use: interleave independent work";
    Send: "sending registers", "while the access before it sends its registers: put arithmetic between the two";
    LoadWait: "waits for loads", "for a vector load: issue the load earlier, or use it later";
    StoreWait: "waits for stores", "for a vector store to finish: wait for the loads alone, or later";
    LdsWait: "waits for LDS", "for the LDS: read earlier, or use the result later";
    ScalarWait: "waits for scalar loads", "for a scalar load: issue the load earlier";
    Barrier: "barriers", "for the other waves of its workgroup: even out their work, or meet less often";
    MatrixBusy: "matrix unit", "for the matrix unit, which is still busy: other work in between would be free";
    PackedBesideMatrix: "packed beside matrix", "for the matrix unit: packed arithmetic cannot run beside it";
    ValuBusy: "VALU", "for the VALU, which another wave or a matrix instruction holds: do less vector arithmetic";
    PortBusy: "other waves' issue", "for its issue port, which another wave takes: use fewer instructions of this kind";
    LdsBusy: "LDS queue", "for the LDS, which other accesses keep busy: fewer and wider ones help";
    MemoryPathBusy: "memory path", "for the path to the cache, whose queue is full: fewer and wider accesses help";
    InFlightLimit: "bytes in flight", "for earlier accesses to return: no more can be in flight, so spread them out";
}

impl Cause {
    #[inline]
    pub(super) fn numbered(number: u64) -> Cause {
        Cause::ALL.get(number as usize).copied().unwrap_or_default()
    }

    /// Whether vector memory is to blame.
    pub fn is_vector_memory(self) -> bool {
        use Cause::*;
        matches!(self, LoadWait | StoreWait | MemoryPathBusy | InFlightLimit)
    }

    /// Whether the LDS is to blame.
    pub fn is_lds(self) -> bool {
        matches!(self, Cause::LdsWait | Cause::LdsBusy)
    }

    /// Whether it comes from the order of a wave's own instructions.
    pub fn is_hazard(self) -> bool {
        use Cause::*;
        matches!(self, ValuToMemory | ValuToScalar | SaluResult | Register | PackedBesideMatrix)
    }
}

/// Cycles by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delays([u64; Cause::ALL.len()]);

impl Delays {
    /// The causes that have cycles.
    pub fn iter(&self) -> impl Iterator<Item = (Cause, u64)> + use<> {
        Cause::ALL.iter().copied().zip(self.0).filter(|(_, cycles)| *cycles > 0)
    }

    /// The cycles of the causes that `wanted` picks.
    pub fn of(&self, wanted: impl Fn(Cause) -> bool) -> u64 {
        self.iter().filter(|(cause, _)| wanted(*cause)).map(|(_, cycles)| cycles).sum()
    }

    /// Adds another's cycles.
    pub fn add(&mut self, other: &Delays) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, cycles)| *sum += cycles);
    }
}

impl Index<Cause> for Delays {
    type Output = u64;

    fn index(&self, cause: Cause) -> &u64 {
        &self.0[cause as usize]
    }
}

impl IndexMut<Cause> for Delays {
    #[inline]
    fn index_mut(&mut self, cause: Cause) -> &mut u64 {
        &mut self.0[cause as usize]
    }
}

/// A cycle with the cause of waiting for it, in one number, so that the later of two keeps both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Until(u64);

impl Until {
    pub(super) const NOW: Until = Until(0);

    #[inline]
    pub(super) fn new(cycle: u64, cause: Cause) -> Until {
        Until(cycle << 8 | cause as u64)
    }

    #[inline]
    pub(super) fn cycle(self) -> u64 {
        self.0 >> 8
    }

    #[inline]
    pub(super) fn cause_number(self) -> u64 {
        self.0 & 0xff
    }

    /// From eight bits of cycles above eight of a cause.
    #[inline]
    pub(super) fn of_gap(gap: u16) -> Until {
        Until(gap.into())
    }

    /// To the next multiple of `turn`, which is a power of two.
    #[inline]
    pub(super) fn rounded_up(self, turn: u64) -> Until {
        let mask = (turn - 1) << 8;
        Until((self.0 + mask) & !mask)
    }

    #[inline]
    pub(super) fn later_by(self, cycles: u64) -> Until {
        Until(self.0 + (cycles << 8))
    }
}
