//! What instructions cost, by rocprofv3's formulas.

use std::iter::Sum;
use std::ops::AddAssign;

use wavelens_decode::{Instruction, Wave};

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
    /// [`Tally::unmatched`](crate::Tally::unmatched).
    pub fn of_each<'a>(wave: &Wave<'a>) -> impl Iterator<Item = Cost> + use<'a> {
        let (mut busy_until, mut matched_until) = (wave.begin, wave.begin);
        wave.instructions.iter().map(move |instruction| {
            let cost = Cost::of(instruction, &mut busy_until);
            if instruction.pc.is_known() { Cost::of(instruction, &mut matched_until) } else { cost }
        })
    }

    /// One execution. `busy_until` is the latest end in its wave so far, and moves on.
    #[inline]
    pub(crate) fn of(instruction: &Instruction, busy_until: &mut i64) -> Cost {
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

pub(crate) fn ratio(part: u64, whole: u64) -> Option<f64> {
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
