//! Adds up waves per instruction, by rocprofv3's formulas.

use std::iter::Sum;
use std::ops::AddAssign;

use wavelens_decode::{Category, Instruction, Pc, Wave};

use crate::pc_table::{self, PcTable};

/// Totals over executions. All but `hits` are wave-cycles: waves overlap, so they are no duration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Executions.
    pub hits: u64,
    /// Cycles from the first attempt to the end, the stall included.
    pub latency: u64,
    /// Cycles from the first attempt to the issue.
    pub stall: u64,
    /// Cycles between the end of the wave's previous instruction and the first attempt.
    pub idle: u64,
}

impl Cost {
    /// The latency of one execution, on average.
    pub fn mean_latency(&self) -> Option<f64> {
        ratio(self.latency, self.hits)
    }

    /// Its part of the latency of `whole`, from 0 to 1.
    pub fn latency_share(&self, whole: &Cost) -> Option<f64> {
        ratio(self.latency, whole.latency)
    }

    /// What each instruction of `wave` adds to the figures of its address, or to
    /// [`Tally::unmatched`].
    pub fn of_each<'a>(wave: &Wave<'a>) -> impl Iterator<Item = Cost> + use<'a> {
        let (mut busy_until, mut matched_until) = (wave.begin, wave.begin);
        wave.instructions.iter().map(move |instruction| {
            let cost = Cost::of(instruction, &mut busy_until);
            if instruction.pc.is_known() { Cost::of(instruction, &mut matched_until) } else { cost }
        })
    }

    /// One execution. `busy_until` is the latest end in its wave so far, and moves on.
    #[inline]
    fn of(instruction: &Instruction, busy_until: &mut i64) -> Cost {
        let idle = instruction.time.wrapping_sub(*busy_until).max(0) as u64;
        *busy_until = instruction.end().max(*busy_until);
        Cost {
            hits: 1,
            latency: instruction.duration.max(0) as u64,
            stall: instruction.stall().into(),
            idle,
        }
    }
}

pub(super) fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// Only made-up input comes near the limit, so sums wrap, which keeps them in vector registers.
impl AddAssign for Cost {
    #[inline]
    fn add_assign(&mut self, other: Cost) {
        self.hits = self.hits.wrapping_add(other.hits);
        self.latency = self.latency.wrapping_add(other.latency);
        self.stall = self.stall.wrapping_add(other.stall);
        self.idle = self.idle.wrapping_add(other.idle);
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Cost>>(costs: I) -> Cost {
        let mut total = Cost::default();
        costs.for_each(|cost| total += cost);
        total
    }
}

/// The cost of each address over the waves given to it. It needs no listing, file or thread:
///
/// ```no_run
/// use wavelens_analysis::Tally;
/// use wavelens_analysis::decode::{Decoder, NoCode, Options, Record};
///
/// # let (trace, mut code) = (Vec::new(), NoCode);
/// let mut tally = Tally::default();
/// Decoder::new(Options::default()).decode(&trace, &mut code, &mut |record| {
///     if let Record::Wave(wave) = record {
///         tally.add(wave);
///     }
/// })?;
/// for (pc, cost) in tally.by_address() {
///     println!("{:#x}: {} hits", pc.address, cost.hits);
/// }
/// # Ok::<(), wavelens_analysis::decode::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tally {
    addresses: PcTable<Cost>,
    /// By category number.
    categories: [Cost; 16],
    unmatched: Cost,
}

impl Tally {
    /// Adds every instruction of a wave.
    pub fn add(&mut self, wave: &Wave<'_>) {
        let (mut busy_until, mut matched_until) = (wave.begin, wave.begin);
        let (mut key, mut page) = (Pc::UNKNOWN, self.addresses.page_mut(Pc::UNKNOWN));
        for instruction in wave.instructions {
            let (pc, cost) = (instruction.pc, Cost::of(instruction, &mut busy_until));
            self.categories[instruction.category() as usize % 16] += cost;
            if !pc.is_known() {
                self.unmatched += cost;
                continue;
            }
            if pc_table::page_key(pc) != key {
                (key, page) = (pc_table::page_key(pc), self.addresses.page_mut(pc));
            }
            // rocprofv3 counts the time of unmatched instructions as idle time of the next one.
            page[pc_table::slot(pc)] += Cost::of(instruction, &mut matched_until);
        }
    }

    /// Adds everything that `other` has seen.
    pub fn merge(&mut self, other: &Tally) {
        other.hit().for_each(|(pc, cost)| *self.addresses.at(pc) += cost);
        self.categories.iter_mut().zip(other.categories).for_each(|(sum, cost)| *sum += cost);
        self.unmatched += other.unmatched;
    }

    /// The addresses that were hit, in order.
    pub fn by_address(&self) -> Vec<(Pc, Cost)> {
        let mut costs: Vec<_> = self.hit().collect();
        costs.sort_unstable_by_key(|(pc, _)| *pc);
        costs
    }

    /// The categories that were hit, unmatched instructions included.
    pub fn by_category(&self) -> Vec<(Category, Cost)> {
        let numbered = (0..).zip(self.categories).filter(|(_, cost)| cost.hits > 0);
        numbered.filter_map(|(number, cost)| Some((Category::from_number(number)?, cost))).collect()
    }

    /// The instructions that have no address.
    pub fn unmatched(&self) -> Cost {
        self.unmatched
    }

    /// All instructions.
    pub fn total(&self) -> Cost {
        self.categories.into_iter().sum()
    }

    fn hit(&self) -> impl Iterator<Item = (Pc, Cost)> {
        self.addresses.slots().filter(|(_, cost)| cost.hits > 0)
    }
}
