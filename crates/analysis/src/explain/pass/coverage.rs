//! The length of a union of intervals that come in no order.

use std::ops::Range;

/// Fewer open intervals are not worth sorting.
const BATCH: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Coverage {
    closed_cycles: u64,
    open: Vec<Range<i64>>,
    open_after_merge: usize,
}

impl Coverage {
    /// Adds an interval. Neither it nor any later one starts before `horizon`.
    pub(super) fn add(&mut self, interval: Range<i64>, horizon: i64) {
        self.open.push(interval);
        if self.open.len() > BATCH + 2 * self.open_after_merge {
            self.merge(horizon);
        }
    }

    pub(super) fn cycles(&mut self) -> u64 {
        self.merge(i64::MAX);
        self.closed_cycles
    }

    fn merge(&mut self, horizon: i64) {
        self.open.sort_by_key(|interval| interval.start);
        self.open.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        let closed = self.open.partition_point(|interval| interval.end <= horizon);
        let lengths =
            self.open.drain(..closed).map(|interval| interval.end.abs_diff(interval.start));
        self.closed_cycles += lengths.sum::<u64>();
        self.open_after_merge = self.open.len();
    }
}
