//! Follows a wave through its loops.

use rustc_hash::FxHashMap;

use super::add_each;
use super::coverage::Coverage;
use crate::explain::LoopVisit;
use crate::explain::pipes::Work;
use crate::explain::program::{LoopTree, Zone};
use crate::explain::spread::Samples;

/// By their index in the tree: the loops that a kernel entered.
pub(in crate::explain) type Nests = FxHashMap<usize, NestSums>;

#[derive(Clone, Debug, Default)]
pub(in crate::explain) struct NestSums {
    pub trips: Samples,
    pub iterations: Samples,
    /// The time in inner loops.
    pub inner_cycles: u64,
    /// The time of the waves that entered it, before their first visit and after their last.
    pub before_cycles: u64,
    pub after_cycles: u64,
    pub work: Work,
    /// The time in which a SIMD had a wave in it.
    pub simd_cycles: u64,
    occupied: [Coverage; 4],
    /// When the wave being followed last left it.
    last_exit: Option<u32>,
}

impl NestSums {
    pub(super) fn close(&mut self) {
        self.simd_cycles = self.occupied.iter_mut().map(Coverage::cycles).sum();
    }

    pub(super) fn merge(&mut self, other: &NestSums) {
        self.trips.merge(&other.trips);
        self.iterations.merge(&other.iterations);
        self.inner_cycles += other.inner_cycles;
        self.before_cycles += other.before_cycles;
        self.after_cycles += other.after_cycles;
        add_each(&mut self.work, &other.work);
        self.simd_cycles += other.simd_cycles;
    }
}

#[derive(Debug)]
struct Visit {
    nest: usize,
    entered: u32,
    iteration_began: u32,
    trips: u32,
    work_before: Work,
    /// Its place in the log.
    logged: usize,
}

/// The loops that one wave is in. Times count from the wave's start.
#[derive(Debug)]
pub(super) struct Tracker<'a> {
    /// Rows of this zone change nothing.
    pub zone: Zone,
    /// The visits so far, if they are wanted. Their numbers are indexes of nests.
    pub log: Option<Vec<LoopVisit>>,
    tree: &'a LoopTree,
    /// Outermost first.
    open: Vec<Visit>,
    /// For each call in progress, how many of `open` are its callers'.
    calls: Vec<usize>,
    visited: Vec<usize>,
    begin: i64,
    lane: usize,
    horizon: i64,
}

impl<'a> Tracker<'a> {
    pub(super) fn new(tree: &'a LoopTree) -> Tracker<'a> {
        let (open, calls, visited) = Default::default();
        let zone = Zone::default();
        Tracker { zone, log: None, tree, open, calls, visited, begin: 0, lane: 0, horizon: 0 }
    }

    pub(super) fn start(&mut self, begin: i64, lane: usize, horizon: i64, logs: bool) {
        (self.begin, self.lane, self.horizon) = (begin, lane, horizon);
        (self.zone, self.log) = (Zone::default(), logs.then(Vec::new));
        self.calls.clear();
    }

    /// The loops that the wave is in, outermost first, each with its iteration.
    pub(super) fn iterations(&self) -> impl Iterator<Item = (usize, u32)> {
        self.open.iter().map(|visit| (visit.nest, visit.trips))
    }

    pub(super) fn call(&mut self) {
        self.calls.push(self.open.len());
        self.zone = Zone::default();
    }

    pub(super) fn return_from_call(&mut self) {
        self.calls.pop();
        self.zone = Zone::UNKNOWN;
    }

    /// The wave comes to a matched row of `zone`, having done `work` until `now`.
    pub(super) fn cross(&mut self, zone: Zone, now: u32, work: &Work, nests: &mut Nests) {
        let (tree, callers) = (self.tree, self.calls.last().copied().unwrap_or(0));
        let around = || tree.outwards(zone.nest());
        self.zone = Zone::inside(zone.nest());
        while self.open.len() > callers
            && self.open.last().is_some_and(|visit| around().all(|nest| nest != visit.nest))
        {
            self.leave(now, work, nests);
        }
        let innermost = self.open.get(callers..).and_then(<[_]>::last).map(|visit| visit.nest);
        let entered = around().take_while(|nest| Some(*nest) != innermost).count();
        for nest in (0..entered).rev().filter_map(|depth| around().nth(depth)) {
            self.enter(nest, now, work, nests);
        }
        if entered == 0 && zone.starts_iteration() {
            self.end_iteration(now, nests);
        }
    }

    pub(super) fn finish(&mut self, last_end: u32, life: u32, work: &Work, nests: &mut Nests) {
        while !self.open.is_empty() {
            self.leave(last_end, work, nests);
        }
        for nest in self.visited.drain(..) {
            let sums = nests.entry(nest).or_default();
            let last_exit = sums.last_exit.take().unwrap_or(life);
            sums.after_cycles += u64::from(life - last_exit);
        }
    }

    fn enter(&mut self, nest: usize, now: u32, work: &Work, nests: &mut Nests) {
        let sums = nests.entry(nest).or_default();
        if sums.last_exit.replace(now).is_none() {
            sums.before_cycles += u64::from(now);
            self.visited.push(nest);
        }
        let logged = self.log.as_ref().map_or(0, Vec::len);
        if let Some(log) = &mut self.log {
            let boundaries = vec![self.begin.saturating_add(now.into())];
            log.push(LoopVisit { number: nest as u32, boundaries });
        }
        let work_before = *work;
        self.open.push(Visit {
            nest,
            entered: now,
            iteration_began: now,
            trips: 0,
            work_before,
            logged,
        });
    }

    fn end_iteration(&mut self, now: u32, nests: &mut Nests) {
        let Some(visit) = self.open.last_mut() else { return };
        nests.entry(visit.nest).or_default().iterations.add(now - visit.iteration_began);
        (visit.iteration_began, visit.trips) = (now, visit.trips + 1);
        if let Some(log) = &mut self.log {
            log[visit.logged].boundaries.push(self.begin.saturating_add(now.into()));
        }
    }

    fn leave(&mut self, now: u32, work: &Work, nests: &mut Nests) {
        self.end_iteration(now, nests);
        let Some(visit) = self.open.pop() else { return };
        let sums = nests.entry(visit.nest).or_default();
        sums.trips.add(visit.trips);
        sums.last_exit = Some(now);
        add_each(&mut sums.work, &std::array::from_fn(|pipe| work[pipe] - visit.work_before[pipe]));
        let [entered, left] =
            [visit.entered, now].map(|time| self.begin.saturating_add(time.into()));
        sums.occupied[self.lane].add(entered..left, self.horizon);
        if let Some(outer) = self.open.last() {
            nests.entry(outer.nest).or_default().inner_cycles += u64::from(now - visit.entered);
        }
    }
}
