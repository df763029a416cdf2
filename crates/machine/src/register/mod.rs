//! Registers as dense numbers.

mod operand;
mod set;

use std::fmt;

pub use operand::{Operand, Use};
pub use set::RegisterSet;

/// One 32-bit register of a wave, or SCC. Its [`index`](Self::index) is below [`Self::COUNT`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(u16);

/// A register file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum File {
    /// `s0` to `s105`.
    Scalar,
    /// VCC, EXEC, SCC, M0 and the like.
    Special,
    /// `a0` to `a255`.
    Accumulation,
    /// `v0` and up.
    Vector,
}

const TRAP_TEMPORARIES: u16 = 108;
const ACCUMULATION: u16 = 192;
const VECTOR: u16 = 448;
/// For each run of numbered registers: the prefix, the first and how many there are.
const NUMBERED: [(&str, u16, u16); 5] = [
    ("v", VECTOR, 1024),
    ("s", 0, 106),
    ("a", ACCUMULATION, 256),
    ("acc", ACCUMULATION, 256),
    ("ttmp", TRAP_TEMPORARIES, 16),
];
const NAMED: [(&str, u16, u8); 14] = [
    ("vcc", 106, 2),
    ("vcc_lo", 106, 1),
    ("vcc_hi", 107, 1),
    ("m0", 124, 1),
    ("scc", 125, 1),
    ("exec", 126, 2),
    ("exec_lo", 126, 1),
    ("exec_hi", 127, 1),
    ("flat_scratch", 128, 2),
    ("flat_scratch_lo", 128, 1),
    ("flat_scratch_hi", 129, 1),
    ("xnack_mask", 130, 2),
    ("xnack_mask_lo", 130, 1),
    ("xnack_mask_hi", 131, 1),
];

impl Register {
    /// The length of a table with an entry for every register.
    pub const COUNT: usize = VECTOR as usize + 1024;
    /// The low half of VCC.
    pub const VCC_LO: Register = Register(106);
    /// M0.
    pub const M0: Register = Register(124);
    /// The scalar condition code.
    pub const SCC: Register = Register(125);
    /// The low half of EXEC.
    pub const EXEC_LO: Register = Register(126);

    /// The register of this name, such as `v3` or `m0`; of a run, the first.
    pub fn named(name: &str) -> Option<Register> {
        Operand::parse(name).map(|operand| operand.first)
    }

    /// Its place in a table of [`Self::COUNT`] entries.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its file.
    #[inline]
    pub fn file(self) -> File {
        match self.0 {
            ..106 => File::Scalar,
            106..ACCUMULATION => File::Special,
            ACCUMULATION..VECTOR => File::Accumulation,
            _ => File::Vector,
        }
    }

    /// Its number within its file: 3 for `v3`.
    pub fn number(self) -> u32 {
        u32::from(self.0 - [0, 106, ACCUMULATION, VECTOR][self.file() as usize])
    }

    /// Whether it has a value for each lane.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.0 >= ACCUMULATION
    }

    /// Whether it is a half of EXEC.
    #[inline]
    pub fn is_exec(self) -> bool {
        self.0 & !1 == Register::EXEC_LO.0
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Operand::new(*self, 1, Use::Data).fmt(f)
    }
}

impl fmt::Debug for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
