//! Follows a wave's wait counters, and charges each wait to what it waited for.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::explain::{AccessKind, Counter, WaitLink};
use wavelens_machine::{Access, Limits, Order, Queue};

/// A wait that is no longer than this did not block.
const UNBLOCKED_CYCLES: u32 = 4;
/// Bounds what each kernel keeps, however far into the listing its rows lie.
const REMEMBERED_ROWS: usize = 4096;

/// The wait's row, the operation's row, and the counter between them.
pub(in crate::explain) type LinkKey = (u32, u32, Counter);

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::explain) struct LinkSums {
    pub retired: u64,
    pub charged_cycles: u64,
    /// The part of those for which there were several candidates.
    pub estimated_cycles: u64,
    /// From the operation's issue to the wait's attempt, and to its end.
    pub cover_cycles: u64,
    pub bound_cycles: u64,
    /// The times that it was the only candidate of a wait that blocked, and its latency then.
    pub measured: u64,
    pub measured_cycles: u64,
}

#[derive(Debug, Default)]
pub(in crate::explain) struct Links {
    pub all: Vec<(LinkKey, LinkSums)>,
    index: FxHashMap<LinkKey, u32>,
    /// By the low bits of an operation's row, the link that it had last: nearly always the next too.
    latest: Vec<u32>,
}

impl Links {
    #[inline]
    fn place(&mut self, key: LinkKey) -> usize {
        let latest =
            self.latest.get(key.1 as usize % REMEMBERED_ROWS).map(|latest| *latest as usize);
        latest
            .filter(|latest| self.all.get(*latest).is_some_and(|link| link.0 == key))
            .unwrap_or_else(|| self.look_up(key))
    }

    #[cold]
    #[inline(never)]
    fn look_up(&mut self, key: LinkKey) -> usize {
        let place = *self.index.entry(key).or_insert_with(|| {
            self.all.push((key, LinkSums::default()));
            self.all.len() as u32 - 1
        });
        let low_bits = key.1 as usize % REMEMBERED_ROWS;
        self.latest.resize(self.latest.len().max(low_bits + 1), 0);
        self.latest[low_bits] = place;
        place as usize
    }

    /// Notes that `wait` found `operation` finished, and returns the place of their link.
    #[inline(always)]
    fn retire(&mut self, wait: &Waiting, operation: &Operation, counter: Counter) -> usize {
        let link = self.place((wait.row, operation.row, counter));
        let sums = &mut self.all[link].1;
        sums.retired += 1;
        sums.cover_cycles += u64::from(wait.attempt.saturating_sub(operation.issue));
        sums.bound_cycles += u64::from(wait.end.saturating_sub(operation.issue));
        link
    }

    pub(super) fn merge(&mut self, other: Links) {
        for (key, link) in other.all {
            let place = self.place(key);
            let sum = &mut self.all[place].1;
            sum.retired += link.retired;
            sum.charged_cycles += link.charged_cycles;
            sum.estimated_cycles += link.estimated_cycles;
            sum.cover_cycles += link.cover_cycles;
            sum.bound_cycles += link.bound_cycles;
            sum.measured += link.measured;
            sum.measured_cycles += link.measured_cycles;
        }
    }
}

/// An instruction of the wave. Times count from the wave's start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operation {
    pub index: u32,
    pub row: u32,
    pub issue: u32,
    pub kind: AccessKind,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Waiting {
    pub index: u32,
    pub row: u32,
    pub attempt: u32,
    pub end: u32,
    pub cycles: u32,
}

/// An operation that may have ended the wait.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    operation: Operation,
    counter: Counter,
    link: usize,
}

/// The operations that one wave has in flight.
#[derive(Debug, Default)]
pub(super) struct InFlight {
    /// By counter and [`Order`].
    queues: [[VecDeque<Operation>; Order::ALL.len()]; Counter::ALL.len()],
    /// One bit for each counter that was raised since `clear`.
    raised: u16,
    candidates: Vec<Candidate>,
    /// Their lists are used again: allocating two for each wait took a tenth of an export's time.
    pub spare_links: Vec<WaitLink>,
}

impl InFlight {
    pub(super) fn clear(&mut self) {
        while let Some(queues) = self.queues.get_mut(self.raised.trailing_zeros() as usize) {
            queues.iter_mut().for_each(VecDeque::clear);
            self.raised &= self.raised - 1;
        }
    }

    #[inline(always)]
    pub(super) fn issue(&mut self, access: &Access, operation: Operation) {
        self.enter(access.queue, operation);
        if let Some(queue) = access.flat_queue {
            self.enter(queue, operation);
        }
    }

    #[inline(always)]
    fn enter(&mut self, (counter, order): Queue, operation: Operation) {
        self.raised |= 1 << counter as u16;
        self.queues[counter as usize][order as usize].push_back(operation);
    }

    /// Retires what the wait proves finished, and describes that in `log` if there is one.
    #[inline]
    pub(super) fn wait(
        &mut self,
        limits: &Limits,
        wait: Waiting,
        links: &mut Links,
        log: Option<&mut Vec<WaitLink>>,
    ) {
        match log {
            Some(log) => log.push(self.describe(limits, &wait, links)),
            None => _ = self.settle(limits, &wait, links, |_| {}),
        }
    }

    #[cold]
    fn describe(&mut self, limits: &Limits, wait: &Waiting, links: &mut Links) -> WaitLink {
        let spare = self.spare_links.pop().map(|link| (link.retired, link.charged));
        let (mut retired, mut charged) = spare.unwrap_or_default();
        retired.clear();
        charged.clear();
        let is_estimate = self.settle(limits, wait, links, |index| retired.push(index));
        retired.sort_unstable();
        retired.dedup();
        charged.extend(self.candidates.iter().map(|each| each.operation.index));
        WaitLink {
            instruction: wait.index,
            cycles: wait.cycles.into(),
            retired,
            charged,
            counter: self.candidates.first().map(|first| first.counter),
            is_estimate,
        }
    }

    /// Retires operations and charges the wait. Tells whether the charge is an estimate.
    #[inline(never)]
    fn settle(
        &mut self,
        limits: &Limits,
        wait: &Waiting,
        links: &mut Links,
        mut on_retired: impl FnMut(u32),
    ) -> bool {
        self.candidates.clear();
        for (counter, limit) in limits.each() {
            let [vector, lds, any] = &mut self.queues[counter as usize];
            let mut retire = |operation: Operation| {
                on_retired(operation.index);
                Candidate { operation, counter, link: links.retire(wait, &operation, counter) }
            };
            for queue in [vector, lds] {
                // The older ones had finished before the newest did.
                let mut newest = None;
                while queue.len() > limit {
                    newest = queue.pop_front().map(&mut retire);
                }
                if let Some(newest) = newest {
                    self.candidates.push(newest);
                }
            }
            while limit == 0
                && let Some(operation) = any.pop_front()
            {
                self.candidates.push(retire(operation));
            }
        }
        let is_estimate = self.candidates.len() > 1 && self.choose();
        self.charge(wait, is_estimate, links);
        is_estimate
    }

    /// Keeps the candidates of the slowest kind of memory, and tells whether there was a choice.
    #[inline(never)]
    fn choose(&mut self) -> bool {
        // A `flat_` access is a candidate on two counters.
        self.candidates.sort_by_key(|each| each.operation.index);
        self.candidates.dedup_by_key(|each| each.operation.index);
        let is_choice = self.candidates.len() > 1;
        let slowest = self.candidates.iter().map(|each| each.operation.kind.rank()).min();
        self.candidates.retain(|each| Some(each.operation.kind.rank()) == slowest);
        is_choice
    }

    #[inline(always)]
    fn charge(&self, wait: &Waiting, is_estimate: bool, links: &mut Links) {
        let mut left = wait.cycles;
        for (sharers, candidate) in (1..=self.candidates.len() as u32).rev().zip(&self.candidates) {
            let cycles = if sharers == 1 { left } else { left / sharers };
            left -= cycles;
            let sums = &mut links.all[candidate.link].1;
            sums.charged_cycles += u64::from(cycles);
            if is_estimate {
                sums.estimated_cycles += u64::from(cycles);
            } else if wait.cycles > UNBLOCKED_CYCLES {
                sums.measured += 1;
                sums.measured_cycles +=
                    u64::from(wait.end.saturating_sub(candidate.operation.issue));
            }
        }
    }
}
