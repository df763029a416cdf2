//! The runs of registers that operands name.

use std::fmt;

use super::{NAMED, NUMBERED, Register, VECTOR};
use crate::text::number;

/// What an instruction wants with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Use {
    /// A source or a result.
    Data,
    /// Part of an address: a base, an offset or a buffer's descriptor.
    Address,
    /// What the result is added to: a matrix instruction's C, or the destination of `v_fmac`.
    Accumulator,
    /// A destination of which some lanes or bits keep their value. The hardware need not wait
    /// for it, but the value lives on.
    Preserved,
    /// Not named in the text: EXEC, SCC, M0 or VCC.
    Implicit,
}

/// Consecutive registers that an instruction reads or writes, such as `v[4:7]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    /// The first.
    pub first: Register,
    /// How many.
    pub count: u8,
    /// What for.
    pub usage: Use,
}

impl Operand {
    pub(crate) const EXEC: Operand = Operand::new(Register::EXEC_LO, 2, Use::Implicit);
    pub(crate) const VCC: Operand = Operand::new(Register::VCC_LO, 2, Use::Implicit);
    pub(crate) const SCC: Operand = Operand::new(Register::SCC, 1, Use::Implicit);
    pub(crate) const M0: Operand = Operand::new(Register::M0, 1, Use::Implicit);

    pub(crate) const fn new(first: Register, count: u8, usage: Use) -> Operand {
        Operand { first, count, usage }
    }

    pub(crate) const fn used_as(self, usage: Use) -> Operand {
        Operand { usage, ..self }
    }

    /// The same VGPRs of one of gfx1250's four banks of 256. Other registers have no banks.
    pub(crate) fn in_bank(self, bank: u8) -> Operand {
        let is_low = (VECTOR..VECTOR + 256).contains(&self.first.0);
        let first = self.first.0 + 256 * u16::from(bank);
        let fits = usize::from(first) + usize::from(self.count) <= Register::COUNT;
        Operand { first: if is_low && fits { Register(first) } else { self.first }, ..self }
    }

    pub(crate) const fn low_half(self) -> Operand {
        Operand { count: self.count.div_ceil(2), ..self }
    }

    /// Reads a name such as `v3`, `v3.l`, `s[4:7]` or `vcc`.
    #[inline]
    pub fn parse(name: &str) -> Option<Operand> {
        Operand::plain(name.as_bytes()).or_else(|| Operand::spelled_otherwise(name))
    }

    /// `v3` or `s[4:7]`, as nearly all operands are.
    #[inline]
    fn plain(name: &[u8]) -> Option<Operand> {
        let decimal = |digits: &[u8]| {
            let add =
                |sum: u16, digit: &u8| Some(10 * sum + char::from(*digit).to_digit(10)? as u16);
            (1..=4).contains(&digits.len()).then(|| digits.iter().try_fold(0, add))?
        };
        let (file, numbers) = name.split_first()?;
        let (_, base, size) = NUMBERED[..3].iter().find(|run| run.0.as_bytes()[0] == *file)?;
        let (first, last) = match numbers {
            [b'[', range @ .., b']'] => {
                let colon = range.iter().position(|byte| *byte == b':')?;
                (decimal(&range[..colon])?, decimal(&range[colon + 1..])?)
            }
            only => decimal(only).map(|only| (only, only))?,
        };
        Operand::numbered(*base, *size, first, last)
    }

    #[inline]
    fn numbered(base: u16, size: u16, first: u16, last: u16) -> Option<Operand> {
        let count = u8::try_from(last.checked_sub(first)?).ok()?.checked_add(1)?;
        (last < size).then(|| Operand::new(Register(base + first), count, Use::Data))
    }

    fn spelled_otherwise(name: &str) -> Option<Operand> {
        name.as_bytes().first().filter(|first| first.is_ascii_lowercase())?;
        let letters = name.bytes().take_while(u8::is_ascii_lowercase).count();
        let (prefix, numbers) = name.split_at(letters);
        let Some((_, base, size)) = NUMBERED.iter().find(|run| run.0 == prefix) else {
            let name = match name {
                "src_scc" => "scc",
                "src_vccz" | "vccz" => "vcc",
                "src_execz" | "execz" => "exec",
                name => name,
            };
            let (_, first, count) = NAMED.iter().find(|named| named.0 == name)?;
            return Some(Operand::new(Register(*first), *count, Use::Data));
        };
        let numbers = numbers.strip_suffix(".l").or(numbers.strip_suffix(".h")).unwrap_or(numbers);
        let (first, last) = match numbers.strip_prefix('[') {
            None => numbers.parse::<u16>().ok().map(|only| (only, only))?,
            Some(range) => {
                let range = range.strip_suffix(']')?;
                let (first, last) = range.split_once(':').unwrap_or((range, range));
                (sum(first)?, sum(last)?)
            }
        };
        Operand::numbered(*base, *size, first, last)
    }

    /// The same for a word that may negate it or take its size, as in `-|v3|` or `sext(v3)`.
    pub fn within(word: &str) -> Option<Operand> {
        Operand::parse(crate::text::undecorated(word))
    }

    /// Each of its registers.
    #[inline]
    pub fn registers(self) -> impl Iterator<Item = Register> + Clone {
        (self.first.0..self.end()).map(Register)
    }

    /// Their [`Register::index`]es.
    #[inline]
    pub fn indexes(self) -> std::ops::Range<usize> {
        self.first.index()..self.end().into()
    }

    /// Whether `register` is one of them.
    #[inline]
    pub fn contains(self, register: Register) -> bool {
        (self.first.0..self.end()).contains(&register.0)
    }

    /// The first register that both have.
    #[inline]
    pub fn shared_with(self, other: Operand) -> Option<Register> {
        let first = self.first.max(other.first);
        (first.0 < self.end().min(other.end())).then_some(first)
    }

    #[inline]
    pub(super) fn end(self) -> u16 {
        self.first.0 + u16::from(self.count)
    }
}

/// Macros in assembly leave numbers such as `4+2`.
fn sum(terms: &str) -> Option<u16> {
    terms.split('+').try_fold(0u16, |sum, term| sum.checked_add(number(term)?.try_into().ok()?))
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Operand { first: Register(first), count, .. } = *self;
        if let Some(named) = NAMED.iter().find(|named| (named.1, named.2) == (first, count)) {
            return f.write_str(named.0);
        }
        let run = NUMBERED.iter().find(|run| (run.1..run.1 + run.2).contains(&first));
        let (prefix, number) = run.map_or(("special", first), |run| (run.0, first - run.1));
        match count {
            ..=1 => write!(f, "{prefix}{number}"),
            _ => write!(f, "{prefix}[{number}:{}]", number + u16::from(count) - 1),
        }
    }
}
