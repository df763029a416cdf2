//! A set of registers, as bits.

use std::fmt;
use std::ops::{BitAndAssign, BitOrAssign, SubAssign};

use super::{File, Operand, Register, Use};

/// A set of registers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct RegisterSet([u64; Register::COUNT / 64]);

impl RegisterSet {
    /// Adds the registers of `operand`.
    pub fn insert(&mut self, operand: Operand) {
        operand.indexes().for_each(|index| self.0[index / 64] |= 1 << (index % 64));
    }

    /// Takes out the registers of `operand`.
    pub fn remove(&mut self, operand: Operand) {
        operand.indexes().for_each(|index| self.0[index / 64] &= !(1 << (index % 64)));
    }

    /// Whether it has `register`.
    #[inline]
    pub fn contains(&self, register: Register) -> bool {
        self.0[register.index() / 64] >> (register.index() % 64) & 1 == 1
    }

    /// The first register of `operand` that it has.
    pub fn shared_with(&self, operand: Operand) -> Option<Register> {
        operand.registers().find(|register| self.contains(*register))
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        *self == RegisterSet::default()
    }

    /// Its registers, in order.
    pub fn iter(&self) -> impl Iterator<Item = Register> {
        (0u16..).zip(self.0).flat_map(|(word, mut bits)| {
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros() as u16)?;
                bits &= bits - 1;
                Some(Register(word * 64 + bit))
            })
        })
    }

    /// How many of a file's registers it has.
    pub fn count(&self, file: File) -> u32 {
        let ones = |words: &[u64]| words.iter().map(|word| word.count_ones()).sum::<u32>();
        let [accumulation, vector] =
            [super::ACCUMULATION, super::VECTOR].map(|at| at as usize / 64);
        let scalars = ones(&[self.0[0], self.0[1] << (128 - Register::VCC_LO.0)]);
        match file {
            File::Scalar => scalars,
            File::Special => ones(&self.0[..accumulation]) - scalars,
            File::Accumulation => ones(&self.0[accumulation..vector]),
            File::Vector => ones(&self.0[vector..]),
        }
    }

    /// Its registers as runs, for showing them: `s[0:3]`, `vcc`, `v7`.
    pub fn runs(&self) -> Vec<Operand> {
        let mut runs: Vec<Operand> = Vec::new();
        for register in self.iter() {
            let is_high_half = register.0 % 2 == 1 && register != Register::SCC;
            let may_join = register.file() != File::Special || is_high_half;
            match runs.last_mut() {
                Some(run)
                    if may_join
                        && run.end() == register.0
                        && run.first.file() == register.file()
                        && run.count < u8::MAX =>
                {
                    run.count += 1;
                }
                _ => runs.push(Operand::new(register, 1, Use::Data)),
            }
        }
        runs
    }
}

impl FromIterator<Operand> for RegisterSet {
    fn from_iter<I: IntoIterator<Item = Operand>>(operands: I) -> RegisterSet {
        let mut set = RegisterSet::default();
        operands.into_iter().for_each(|operand| set.insert(operand));
        set
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Operand {
        Operand::new(register, 1, Use::Data)
    }
}

impl BitOrAssign<&RegisterSet> for RegisterSet {
    fn bitor_assign(&mut self, other: &RegisterSet) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }
}

impl BitAndAssign<&RegisterSet> for RegisterSet {
    fn bitand_assign(&mut self, other: &RegisterSet) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word &= other);
    }
}

impl SubAssign<&RegisterSet> for RegisterSet {
    fn sub_assign(&mut self, other: &RegisterSet) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word &= !other);
    }
}

impl fmt::Display for RegisterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.runs().iter().map(Operand::to_string).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for RegisterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
