//! What the code tells of the values in registers, and so of addresses, of which a trace has none.
//!
//! Each value is kept as an unknown, or a sum of unknowns, plus a constant.

use rustc_hash::FxHashMap;

use crate::text::{number, words};
use crate::{Descriptor, Operand, Register, RegisterSet, Traits, Unit};

/// A sum of more unknowns is taken as a new one.
const MOST_TERMS: usize = 8;

/// Unknowns, each with its factor.
pub type Terms = Vec<(u32, i64)>;

/// A sum of terms and a constant.
#[derive(Clone, Debug, Default)]
pub struct Value {
    /// What is not known of it.
    pub terms: Terms,
    /// What is.
    pub constant: i64,
}

impl Value {
    fn plus(mut self, other: Value) -> Value {
        self.terms.extend(other.terms);
        self.terms.sort_unstable();
        Value { constant: self.constant.wrapping_add(other.constant), ..self }
    }

    fn times(mut self, factor: i64) -> Value {
        self.terms.iter_mut().for_each(|term| term.1 = term.1.wrapping_mul(factor));
        Value { constant: self.constant.wrapping_mul(factor), ..self }
    }

    fn known(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }
}

/// The values of registers, along a run of instructions. A 64-bit value is that of its low half.
#[derive(Debug, Default)]
pub struct Values {
    of: FxHashMap<Register, Value>,
    unknowns: u32,
    /// The registers that depend on what a lane loaded.
    loaded: RegisterSet,
}

impl Values {
    /// The value of a register.
    pub fn get(&mut self, register: Register) -> Value {
        let unknown = || {
            self.unknowns += 1;
            Value { terms: vec![(self.unknowns, 1)], constant: 0 }
        };
        self.of.entry(register).or_insert_with(unknown).clone()
    }

    /// Where an access goes.
    pub fn address(&mut self, access: &Descriptor) -> Value {
        let start = Value { terms: Vec::new(), constant: access.offset_bytes.into() };
        access.address().fold(start, |sum, part| sum.plus(self.get(part.first)))
    }

    /// Goes past an instruction.
    pub fn execute(&mut self, one: &Descriptor, text: &str) {
        let result = self.result(one, text).filter(|value| value.terms.len() <= MOST_TERMS);
        self.forget(one);
        self.of.extend(one.writes.first().map(|write| write.first).zip(result));
        let is_load = matches!(one.unit, Unit::VectorMemory | Unit::Lds);
        let mark = if is_load || self.is_loaded(one.sources()) {
            RegisterSet::insert
        } else {
            RegisterSet::remove
        };
        one.writes.iter().for_each(|write| mark(&mut self.loaded, *write));
        if one.is_opaque() {
            self.forget_all();
        }
    }

    /// Makes every register an unknown.
    pub fn forget_all(&mut self) {
        self.of.clear();
    }

    /// Makes an unknown of each register that an instruction writes.
    pub fn forget(&mut self, one: &Descriptor) {
        one.writes
            .iter()
            .flat_map(|write| write.registers())
            .for_each(|it| _ = self.of.remove(&it));
    }

    /// Whether any of `operands` depends on what a lane loaded.
    pub fn is_loaded(&self, operands: impl Iterator<Item = Operand>) -> bool {
        let mut values = operands.filter(|operand| !operand.first.is_exec());
        values.any(|operand| self.loaded.shared_with(operand).is_some())
    }

    fn result(&mut self, one: &Descriptor, text: &str) -> Option<Value> {
        let is_plain = !one.has(Traits::DUAL | Traits::DPP | Traits::SDWA);
        let name = one.mnemonic.get(2..).filter(|_| is_plain)?;
        // A carry stands between the result and the sources.
        let results = 1 + usize::from(one.unit == Unit::Valu && name.contains("_co_"));
        let results = if name.starts_with("addk") { 0 } else { results };
        let mut sources = words(text).skip(results);
        let mut next = || match sources.next()? {
            word if let Some(constant) = number(word) => {
                Some(Value { terms: Vec::new(), constant: (constant as i32).into() })
            }
            word => Some(self.get(Operand::parse(word)?.first)),
        };
        let power = |shift: Value| 1i64.checked_shl(shift.known()?.try_into().ok()?);
        match name {
            "mov_b32" | "mov_b64" | "movk_i32" => next(),
            // Compilers add with `or` only where no bits meet.
            "add_u32" | "add_i32" | "add_nc_u32" | "add_co_u32" | "add_co_i32" | "add_nc_u64"
            | "or_b32" => Some(next()?.plus(next()?)),
            "addk_i32" | "addk_co_i32" => Some(next()?.plus(next()?)),
            "add3_u32" | "or3_b32" => Some(next()?.plus(next()?).plus(next()?)),
            "lshl_b32" | "lshl_b64" => Some(next()?.times(power(next()?)?)),
            "lshlrev_b32" | "lshlrev_b64" => {
                power(next()?).zip(next()).map(|(by, value)| value.times(by))
            }
            "lshl_add_u32" | "lshl_add_u64" | "lshl_or_b32" => {
                Some(next()?.times(power(next()?)?).plus(next()?))
            }
            "add_lshl_u32" => Some(next()?.plus(next()?).times(power(next()?)?)),
            _ => None,
        }
    }
}
