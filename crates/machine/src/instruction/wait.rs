//! What a wait instruction waits for.

use super::Counter;
use crate::target::{Isa, Target};
use crate::text::number;

/// For each counter, the most operations that a wait leaves unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// One bit for each counter that is waited for.
    counters: u16,
    values: [u8; Counter::ALL.len()],
}

impl Limits {
    /// Waits for nothing.
    pub const NONE: Limits = Limits { counters: 0, values: [0; _] };
    const DRAIN: Limits = Limits { counters: (1 << Counter::ALL.len()) - 1, values: [0; _] };

    pub(super) fn of(name: &str, operands: &str, isa: Isa) -> Option<Limits> {
        let mut limits = Limits::NONE;
        match name {
            "s_wait_idle" => return Some(Limits::DRAIN),
            "s_waitcnt" if isa >= Isa::Rdna4 => return Some(Limits::DRAIN),
            "s_waitcnt" if let Some(bits) = number(operands) => {
                let [vm, exp, lgkm] = match isa {
                    Isa::Rdna3 => [bits >> 10 & 63, bits & 7, bits >> 4 & 63],
                    _ => [bits & 15 | bits >> 10 & 48, bits >> 4 & 7, bits >> 8 & 63],
                };
                limits.state(Counter::Vm, Some(vm), isa);
                limits.state(Counter::Exp, Some(exp), isa);
                limits.state(Counter::Lgkm, Some(lgkm & i64::from(Counter::Lgkm.most(isa))), isa);
            }
            "s_waitcnt" => {
                for (counter, value) in operands.split(')').filter_map(|one| one.split_once('(')) {
                    limits.state(
                        named(counter.trim_matches([' ', '\t', '&', ',']))?,
                        number(value),
                        isa,
                    );
                }
            }
            "s_wait_loadcnt_dscnt" | "s_wait_storecnt_dscnt" => {
                let (first, both) = (named(name.split('_').nth(2)?)?, number(operands));
                limits.state(first, both.map(|both| both >> 8 & 63), isa);
                limits.state(Counter::Ds, both.map(|both| both & 63), isa);
            }
            _ => {
                let counter = name.strip_prefix("s_waitcnt_").or(name.strip_prefix("s_wait_"))?;
                // With a register in place of `null`, the limit is unknown.
                let value = number(operands.strip_prefix("null,").unwrap_or(operands));
                limits.state(named(counter)?, value, isa);
            }
        }
        Some(limits)
    }

    fn state(&mut self, counter: Counter, value: Option<i64>, isa: Isa) {
        let value = value.filter(|value| (0..counter.most(isa).into()).contains(value));
        self.set(counter, value.map(|value| value as u8));
    }

    /// Changes the limit of one counter. With `None` it is not waited for.
    pub fn set(&mut self, counter: Counter, limit: Option<u8>) {
        self.counters &= !(1 << counter as u16);
        self.counters |= u16::from(limit.is_some()) << counter as u16;
        self.values[counter as usize] = limit.unwrap_or(0);
    }

    /// The limit of one counter, if it is waited for.
    #[inline]
    pub fn get(&self, counter: Counter) -> Option<usize> {
        (self.counters >> counter as u16 & 1 == 1).then(|| self.values[counter as usize].into())
    }

    /// The counters that are waited for, those of vector memory first.
    #[inline]
    pub fn each(&self) -> impl Iterator<Item = (Counter, usize)> {
        let mut left = self.counters;
        std::iter::from_fn(move || {
            let counter = *Counter::ALL.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some((counter, self.values[counter as usize].into()))
        })
    }

    /// Whether it waits for all of a counter's operations.
    pub fn drains(&self, counter: Counter) -> bool {
        self.get(counter) == Some(0)
    }
}

impl Counter {
    fn most(self, isa: Isa) -> u8 {
        match self {
            Counter::Exp => 7,
            Counter::Lgkm if isa <= Isa::Cdna4 => 15,
            _ => 63,
        }
    }
}

impl Target {
    /// The most operations that a counter holds. A wait for this many waits for nothing.
    pub fn counter_capacity(&self, counter: Counter) -> usize {
        counter.most(self.isa).into()
    }
}

fn named(name: &str) -> Option<Counter> {
    Counter::ALL.into_iter().find(|counter| counter.name() == name)
}

#[cfg(test)]
mod tests {
    use super::Counter::*;
    use super::*;
    use crate::Descriptor;

    #[test]
    fn every_form_of_wait_is_read() {
        let read = |text, gpu| {
            let wait = Descriptor::parse(text, Target::named(gpu).unwrap());
            wait.limits().map(|all| all.each().collect::<Vec<_>>())
        };
        assert_eq!(read("s_waitcnt 0xc07f", "gfx942").unwrap(), [(Lgkm, 0)]);
        assert_eq!(read("s_waitcnt 0x7f7 ; a comment", "gfx1100").unwrap(), [(Vm, 1)]);
        assert_eq!(read("s_waitcnt vmcnt(3) lgkmcnt(0)", "gfx942").unwrap(), [(Vm, 3), (Lgkm, 0)]);
        assert_eq!(read("s_waitcnt vmcnt(63) expcnt(7) lgkmcnt(15)", "gfx942").unwrap(), []);
        assert_eq!(read("s_waitcnt lgkmcnt(15)", "gfx1100").unwrap(), [(Lgkm, 15)]);
        assert_eq!(read("s_waitcnt_vscnt null, 0x2", "gfx1100").unwrap(), [(Vs, 2)]);
        assert_eq!(read("s_waitcnt_vscnt s0, 0x2", "gfx1100").unwrap(), []);
        assert_eq!(read("s_wait_storecnt_dscnt 0x201", "gfx1201").unwrap(), [(Store, 2), (Ds, 1)]);
        assert_eq!(read("s_wait_kmcnt 0x0", "gfx1201").unwrap(), [(Km, 0)]);
        assert_eq!(read("s_wait_idle", "gfx1201").unwrap().len(), Counter::ALL.len());
        for other in ["s_waitcnt_depctr 0xfff", "s_wait_alu 0xfffe", "s_wait_xcnt 0x0", "s_nop 0"] {
            assert_eq!(read(other, "gfx1201"), None);
        }
    }
}
