//! The mean and the spread of many values, without keeping them.

use serde::Serialize;

/// A summary of some values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// How many there are.
    pub count: u64,
    /// Their mean.
    pub mean: f64,
    /// Their sample standard deviation; 0 for a single value.
    pub std_dev: f64,
    /// The least.
    pub min: u64,
    /// The greatest.
    pub max: u64,
}

/// Exact sums, so that the order of merging does not show.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Samples {
    pub(super) count: u64,
    pub(super) sum: u64,
    squares: u128,
    min: u32,
    max: u32,
}

impl Default for Samples {
    fn default() -> Samples {
        Samples { count: 0, sum: 0, squares: 0, min: u32::MAX, max: 0 }
    }
}

impl Samples {
    pub(super) fn add(&mut self, value: u32) {
        let (sum, squares) = (value.into(), u64::from(value).pow(2).into());
        self.merge(&Samples { count: 1, sum, squares, min: value, max: value });
    }

    pub(super) fn merge(&mut self, other: &Samples) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
    }

    pub(super) fn spread(&self) -> Option<Spread> {
        let count = (self.count > 0).then_some(self.count as f64)?;
        let scatter = u128::from(self.count) * self.squares - u128::from(self.sum).pow(2);
        Some(Spread {
            count: self.count,
            mean: self.sum as f64 / count,
            std_dev: (scatter as f64 / count / (count - 1.0).max(1.0)).sqrt(),
            min: self.min.into(),
            max: self.max.into(),
        })
    }
}

impl std::iter::Sum for Samples {
    fn sum<I: Iterator<Item = Samples>>(all: I) -> Samples {
        let mut sum = Samples::default();
        all.for_each(|one| sum.merge(&one));
        sum
    }
}
