//! What a workload asks of memory, and how memory's behaviour carries over from another one.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::conditions::Conditions;
use super::op::{Kind, Op};
use super::workload::{Step, Workload};
use crate::{Counter, Traits};

impl Workload<'_> {
    /// Lets every scalar load hit its cache, but for those with these rows.
    pub fn keep_scalar_misses(&mut self, rows: &BTreeSet<usize>) {
        self.ops.iter_mut().for_each(|op| op.hits_cache = !rows.contains(&(op.row as usize)));
    }

    /// The rows of the loads that use part of each cache line, in loops where one iteration of all
    /// waves touches more lines than the first cache holds. They fetch each line several times.
    pub fn loads_that_lose_lines(&self) -> Vec<usize> {
        let loop_of = |op: &Op| self.code.loop_of(op.row as usize);
        let mut touched = FxHashMap::<_, usize>::default();
        for op in self.ops.iter().filter(|op| op.kind == Kind::Memory) {
            *touched.entry(loop_of(op)).or_default() +=
                op.fetched_bytes(false) as usize * self.resident_waves();
        }
        let room = *self.code.target().timing.first_cache_bytes as usize;
        let losing =
            self.ops.iter().filter(|op| op.line_factor > 1 && touched[&loop_of(op)] > room);
        losing.map(|op| op.row as usize).collect()
    }

    fn keeps_lines(&self, conditions: &Conditions) -> bool {
        conditions.keeps_lines || self.loads_that_lose_lines().is_empty()
    }

    /// The bytes that all resident waves have asked for when they come to wait for loads.
    pub fn burst_bytes(&self, conditions: &Conditions) -> f64 {
        self.mean_burst(self.keeps_lines(conditions))
    }

    fn mean_burst(&self, keeps_lines: bool) -> f64 {
        let (mut weighted, mut all) = (0.0, 0.0);
        for (path, waves) in self.paths.iter().zip(self.waves_by_path()) {
            self.each_burst(path, keeps_lines, |new_bytes, open_bytes| {
                weighted += (waves * new_bytes) as f64 * open_bytes as f64;
                all += (waves * new_bytes) as f64;
            });
        }
        let most = f64::from(*self.code.target().timing.memory_bytes_in_flight);
        (self.resident_waves() as f64 * weighted / all.max(1.0)).min(most)
    }

    /// Visits each wait that is the first to retire a load since loads were issued.
    fn each_burst(&self, path: &[Step], keeps_lines: bool, mut visit: impl FnMut(u64, u64)) {
        let (mut open, mut open_bytes, mut new_bytes) = (VecDeque::new(), 0, 0);
        let mut counter = None;
        for op in path.iter().map(|step| &self.ops[step.op()]) {
            match (op.kind, op.counters[0]) {
                (Kind::Memory, Some((raised, _))) => {
                    let is_load = self.code[op.row as usize].has(Traits::LOAD);
                    let bytes = if is_load { op.fetched_bytes(keeps_lines).into() } else { 0 };
                    counter = counter.or(is_load.then_some(Counter::ALL[usize::from(raised)]));
                    if counter.is_some_and(|counter| counter as u8 == raised) {
                        open.push_back(bytes);
                        (open_bytes, new_bytes) = (open_bytes + bytes, new_bytes + bytes);
                    }
                }
                (Kind::Wait(limits), _) => {
                    let left = counter.and_then(|counter| limits.get(counter));
                    let retired = left.map_or(0, |left| open.len().saturating_sub(left));
                    if retired > 0 {
                        visit(std::mem::take(&mut new_bytes), open_bytes);
                        open_bytes -= open.drain(..retired).sum::<u64>();
                    }
                }
                _ => {}
            }
        }
    }

    /// What `conditions` come to for this workload. All compute units change together, so the part
    /// of the latency that is spent in queues grows with the bytes that each asks for at once.
    pub fn meets(&self, conditions: &Conditions) -> Conditions {
        let mut met = *conditions;
        met.keeps_lines = self.keeps_lines(conditions);
        let queueing =
            conditions.memory_latency_cycles - f64::from(*self.code.target().timing.idle_memory);
        if let Some(known) = conditions.burst_bytes.filter(|bytes| *bytes > 0.0 && queueing > 0.0) {
            let bytes = self.mean_burst(met.keeps_lines);
            met.memory_latency_cycles += queueing * (bytes / known - 1.0);
            met.burst_bytes = Some(bytes);
        }
        met
    }
}
