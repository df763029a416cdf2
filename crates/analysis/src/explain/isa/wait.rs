//! What a wait instruction waits for.

use super::Counter;
use super::operands::{mnemonic, number};

/// For each counter, the most operations that a wait leaves unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::explain) struct Limits {
    /// One bit for each counter that is waited for.
    counters: u16,
    values: [u8; Counter::ALL.len()],
}

impl Limits {
    const NONE: Limits = Limits { counters: 0, values: [0; _] };
    const DRAIN: Limits = Limits { counters: (1 << Counter::ALL.len()) - 1, values: [0; _] };

    pub(super) fn of(text: &str, gfxip: u32) -> Option<Limits> {
        let name = mnemonic(text);
        let operands = text.trim_start()[name.len()..].trim();
        let mut limits = Limits::NONE;
        match name {
            "s_wait_idle" => return Some(Limits::DRAIN),
            "s_waitcnt" if gfxip >= 12 => return Some(Limits::DRAIN),
            "s_waitcnt" => {
                for (counter, value) in operands.split(')').filter_map(|one| one.split_once('(')) {
                    limits.set(named(counter.trim_matches([' ', '&', ',']))?, number(value), gfxip);
                }
            }
            "s_wait_loadcnt_dscnt" | "s_wait_storecnt_dscnt" => {
                let (first, both) = (named(name.split('_').nth(2)?)?, number(operands));
                limits.set(first, both.map(|both| both >> 8 & 63), gfxip);
                limits.set(Counter::Ds, both.map(|both| both & 63), gfxip);
            }
            _ => {
                let counter = name.strip_prefix("s_waitcnt_").or(name.strip_prefix("s_wait_"))?;
                // With a register in place of `null`, the limit is unknown.
                let value = number(operands.strip_prefix("null,").unwrap_or(operands));
                limits.set(named(counter)?, value, gfxip);
            }
        }
        Some(limits)
    }

    fn set(&mut self, counter: Counter, value: Option<i64>, gfxip: u32) {
        let most = match counter {
            Counter::Exp => 7,
            Counter::Lgkm if gfxip == 9 => 15,
            _ => 63,
        };
        if let Some(value) = value.filter(|value| (0..most).contains(value)) {
            self.counters |= 1 << counter as u16;
            self.values[counter as usize] = value as u8;
        }
    }

    /// The counters that are waited for, those of vector memory first.
    #[inline]
    pub(in crate::explain) fn each(&self) -> impl Iterator<Item = (Counter, usize)> {
        let mut left = self.counters;
        std::iter::from_fn(move || {
            let counter = *Counter::ALL.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some((counter, self.values[counter as usize].into()))
        })
    }

    pub(in crate::explain) fn drains(&self, counter: Counter) -> bool {
        self.each().any(|limit| limit == (counter, 0))
    }
}

fn named(name: &str) -> Option<Counter> {
    Counter::ALL.into_iter().find(|counter| counter.name() == name)
}

#[cfg(test)]
mod tests {
    use super::Counter::*;
    use super::*;

    #[test]
    fn every_form_of_wait_is_read() {
        let read = |text, gfxip| Limits::of(text, gfxip).map(|all| all.each().collect::<Vec<_>>());
        assert_eq!(read("s_waitcnt vmcnt(3) lgkmcnt(0)", 9).unwrap(), [(Vm, 3), (Lgkm, 0)]);
        assert_eq!(read("s_waitcnt vmcnt(63) expcnt(7) lgkmcnt(15)", 9).unwrap(), []);
        assert_eq!(read("s_waitcnt lgkmcnt(15)", 11).unwrap(), [(Lgkm, 15)]);
        assert_eq!(read("s_waitcnt_vscnt null, 0x2", 11).unwrap(), [(Vs, 2)]);
        assert_eq!(read("s_waitcnt_vscnt s0, 0x2", 11).unwrap(), []);
        assert_eq!(read("s_wait_storecnt_dscnt 0x201", 12).unwrap(), [(Store, 2), (Ds, 1)]);
        assert_eq!(read("s_wait_kmcnt 0x0", 12).unwrap(), [(Km, 0)]);
        assert_eq!(read("s_wait_idle", 12).unwrap().len(), Counter::ALL.len());
        for other in ["s_waitcnt_depctr 0xfff", "s_wait_alu 0xfffe", "s_wait_xcnt 0x0", "s_nop 0"] {
            assert_eq!(read(other, 12), None);
        }
    }
}
