//! The cycles between one instruction and those that it exchanged values with, as waves ran.

use std::collections::BTreeMap;

use wavelens_machine::{Code, Operand, Register, RegisterSet};

use super::{Issue, Mean};

/// By row.
#[derive(Debug, Default)]
pub(super) struct Gaps {
    pub producers: BTreeMap<usize, Mean>,
    pub consumers: BTreeMap<usize, Mean>,
}

/// For each row, bits for the registers of one instruction that it has to do with.
#[derive(Clone, Copy, Default)]
struct Touches {
    writes_sources: u128,
    reads_results: u128,
    writes_results: u128,
}

pub(super) struct Meter {
    row: usize,
    touches: Vec<Touches>,
}

impl Meter {
    pub(super) fn new(code: &Code, row: usize) -> Meter {
        let listed = |all: &[Operand]| {
            all.iter().copied().collect::<RegisterSet>().iter().collect::<Vec<_>>()
        };
        let (sources, results) = (listed(&code[row].reads), listed(&code[row].writes));
        let bits = |ours: &[Register], theirs: &[Operand]| {
            let is_theirs = |register: &Register| theirs.iter().any(|it| it.contains(*register));
            ours.iter()
                .zip(0..u128::BITS)
                .fold(0, |all, (it, bit)| all | u128::from(is_theirs(it)) << bit)
        };
        let touches = code.instructions().iter().map(|one| Touches {
            writes_sources: bits(&sources, &one.writes),
            reads_results: bits(&results, &one.reads),
            writes_results: bits(&results, &one.writes),
        });
        Meter { row, touches: touches.collect() }
    }

    pub(super) fn add(&self, gaps: &mut Gaps, wave: &mut dyn Iterator<Item = Issue>) {
        // The instructions whose writes to its sources still stand: the bits, the row and the time.
        let mut writers: Vec<(u128, usize, i64)> = Vec::new();
        let (mut live_results, mut issued, mut served) = (0, 0, Vec::new());
        for (row, time) in wave {
            let Some(row) = row else {
                (writers, live_results) = (Vec::new(), 0);
                continue;
            };
            let Touches { writes_sources, reads_results, writes_results } = self.touches[row];
            // A consumer in a later loop reads the same value again and again.
            if reads_results & live_results != 0 && !served.contains(&row) {
                served.push(row);
                gaps.consumers.entry(row).or_default().add(issued, time);
            }
            live_results &= !writes_results;
            if row == self.row {
                writers.iter().for_each(|(_, row, then)| {
                    gaps.producers.entry(*row).or_default().add(*then, time)
                });
                (live_results, issued) = (writes_results, time);
                served.clear();
            }
            if writes_sources != 0 {
                writers.iter_mut().for_each(|writer| writer.0 &= !writes_sources);
                writers.retain(|writer| writer.0 != 0);
                writers.push((writes_sources, row, time));
            }
        }
    }
}

impl Gaps {
    pub(super) fn merge(mut self, other: Gaps) -> Gaps {
        other
            .producers
            .into_iter()
            .for_each(|(row, mean)| self.producers.entry(row).or_default().merge(mean));
        other
            .consumers
            .into_iter()
            .for_each(|(row, mean)| self.consumers.entry(row).or_default().merge(mean));
        self
    }
}
