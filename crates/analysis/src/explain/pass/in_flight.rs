//! The bytes that a wave has asked of vector memory and not yet waited for, row by row.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use wavelens_machine::{AccessKind, Code};

use crate::ListedWave;

/// An engine's first instructions are enough for a mean.
const MOST_STEPS: usize = 300_000;

#[derive(Clone, Copy, Debug, Default)]
struct RowSums {
    cycles: u64,
    empty_cycles: u64,
    lane_byte_cycles: u64,
}

/// The time that leads up to each row's issue, with what was in flight in it.
#[derive(Clone, Debug, Default)]
pub(in crate::explain) struct InFlightSums {
    rows: FxHashMap<usize, RowSums>,
    steps: usize,
}

impl InFlightSums {
    pub(super) fn add(&mut self, code: &Code, wave: &ListedWave<'_>) {
        let room = MOST_STEPS.saturating_sub(self.steps);
        self.steps += wave.rows.len().min(room);
        // Stores on the counter of loads take a place in its order, and carry no bytes here.
        let (mut queue, mut counter, mut lane_bytes, mut since) =
            (VecDeque::new(), None, 0, wave.begin);
        for (instruction, row) in wave.steps().take(room) {
            let Some(row) = row.map(|row| row.index()) else { continue };
            let issue = (instruction.time + i64::from(instruction.stall())).max(since);
            let (sums, cycles) =
                (self.rows.entry(row).or_default(), (issue - since).min(1 << 30) as u64);
            sums.cycles += cycles;
            sums.empty_cycles += if lane_bytes == 0 { cycles } else { 0 };
            sums.lane_byte_cycles += lane_bytes * cycles;
            since = issue;
            let left = counter.and_then(|counter| code[row].limits()?.get(counter));
            let access = code[row]
                .access
                .filter(|it| it.kind == AccessKind::Load || Some(it.queue.0) == counter);
            if let Some(access) = access {
                let bytes =
                    if access.kind == AccessKind::Load { code[row].lane_bytes.into() } else { 0 };
                (counter, lane_bytes) = (Some(access.queue.0), lane_bytes + bytes);
                queue.push_back(bytes);
            }
            // No counter holds more than 64.
            let retired = queue.len().saturating_sub(left.unwrap_or(64));
            lane_bytes -= queue.drain(..retired).sum::<u64>();
        }
    }

    pub(super) fn merge(&mut self, other: InFlightSums) {
        for (row, other) in other.rows {
            let sums = self.rows.entry(row).or_default();
            sums.cycles += other.cycles;
            sums.empty_cycles += other.empty_cycles;
            sums.lane_byte_cycles += other.lane_byte_cycles;
        }
    }

    /// Over the time of some rows: the mean bytes in flight for each lane, and the share with none.
    pub(in crate::explain) fn means(&self, rows: impl Iterator<Item = usize>) -> Option<[f64; 2]> {
        let mut all = [0.0; 3];
        for sums in rows.filter_map(|row| self.rows.get(&row)) {
            let each = [sums.cycles, sums.lane_byte_cycles, sums.empty_cycles];
            all.iter_mut().zip(each).for_each(|(sum, one)| *sum += one as f64);
        }
        (all[0] > 0.0).then(|| [all[1] / all[0], all[2] / all[0]])
    }
}
