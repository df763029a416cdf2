//! Registers as dense numbers, the runs of them that operands name, and sets of them.

mod set;

use std::fmt;

pub use set::RegisterSet;

use crate::text::number;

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
    fn end(self) -> u16 {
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
