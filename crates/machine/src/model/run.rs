//! The result of a run, and its sums by instruction and by loop.

use std::collections::BTreeMap;

use super::cause::{Cause, Delays, Until};
use super::op::{Boundary, Kind, Op};
use super::workload::{Step, Workload};

/// When a step issued, for how long it had been ready, why not sooner, and what then blocked it.
/// A run writes one for each instruction, so they share eight bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timed(u64);

impl Timed {
    const CAUSE_BITS: u32 = 5;
    const MOST_BLOCKED: u64 = (1 << 20) - 1;
    const ISSUE_SHIFT: u32 = 30;

    #[inline]
    pub(super) fn new(issue: u64, ready: Until, blocked_by: Until) -> Timed {
        const { assert!(Cause::ALL.len() <= 1 << Timed::CAUSE_BITS) };
        let blocked = (issue - ready.cycle()).min(Timed::MOST_BLOCKED);
        let causes = ready.cause_number() << Timed::CAUSE_BITS | blocked_by.cause_number();
        let issue = issue.min(u64::MAX >> Timed::ISSUE_SHIFT);
        Timed(issue << Timed::ISSUE_SHIFT | blocked << (2 * Timed::CAUSE_BITS) | causes)
    }

    pub(super) fn issue(self) -> u64 {
        self.0 >> Timed::ISSUE_SHIFT
    }

    pub(super) fn blocked_cycles(self) -> u64 {
        self.0 >> (2 * Timed::CAUSE_BITS) & Timed::MOST_BLOCKED
    }

    /// Its own, then the block's. A block that is too long to hold takes over the other.
    fn causes(self) -> [Cause; 2] {
        let own = if self.blocked_cycles() < Timed::MOST_BLOCKED { Timed::CAUSE_BITS } else { 0 };
        [own, 0].map(|shift| Cause::numbered((self.0 >> shift) % (1 << Timed::CAUSE_BITS)))
    }
}

#[derive(Clone, Debug)]
pub(super) struct WaveRun {
    pub path: usize,
    pub simd: u8,
    pub slot: u8,
    pub begin: u64,
    pub end: u64,
    pub times: Vec<Timed>,
}

/// When every instruction of a workload issued, and why no sooner.
#[derive(Clone, Debug)]
pub struct Run<'a> {
    pub(super) workload: &'a Workload<'a>,
    /// In the order of launch.
    pub(super) waves: Vec<WaveRun>,
}

/// One execution of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Issued {
    /// The instruction.
    pub row: usize,
    /// The cycle of its issue. For a wait or a barrier, that in which it lets the wave pass.
    pub cycle: u64,
    /// The cycles since the turn after its predecessor: its wave's own, then those of others.
    pub delays: [(Cause, u64); 2],
    /// Its own turn; 0 if it takes none.
    pub turn_cycles: u64,
}

/// The executions of one instruction.
#[derive(Clone, Debug, Default)]
pub struct RowTime {
    /// How many there were.
    pub hits: u64,
    /// Their delays, and their turns.
    pub cycles: Delays,
}

/// The time in one loop, that of inner loops included.
#[derive(Clone, Debug, Default)]
pub struct LoopTime {
    /// How often a wave entered it.
    pub visits: u64,
    /// The passes through its head.
    pub iterations: u64,
    /// The cycles of all waves.
    pub cycles: u64,
    /// For how long a SIMD had a wave in it, summed over the SIMDs.
    pub simd_cycles: u64,
    /// For how long any SIMD had one.
    pub unit_cycles: u64,
    /// The iterations between a visit's first and its last, and their cycles.
    inner: (u64, u64),
}

impl LoopTime {
    /// How many of its waves share a SIMD, and how many the LDS and the memory path.
    pub fn waves_sharing(&self) -> [f64; 2] {
        [self.simd_cycles, self.unit_cycles].map(|held| self.cycles as f64 / held.max(1) as f64)
    }

    /// The mean iteration. In an endless launch, that is once the loop is under way: the first
    /// fills the queues, and the last takes no branch.
    pub fn mean_iteration_cycles(&self) -> f64 {
        let has_inner = self.inner.0 > 0;
        let (iterations, cycles) =
            if has_inner { self.inner } else { (self.iterations, self.cycles) };
        cycles as f64 / iterations.max(1) as f64
    }
}

impl<'a> Run<'a> {
    /// The cycle at which the last wave ends.
    pub fn elapsed_cycles(&self) -> u64 {
        self.waves.iter().map(|wave| wave.end).max().unwrap_or(0)
    }

    /// How many waves ran.
    pub fn waves(&self) -> usize {
        self.waves.len()
    }

    /// Their lives, added up.
    pub fn wave_cycles(&self) -> u64 {
        self.waves.iter().map(|wave| wave.end - wave.begin).sum()
    }

    /// The instructions of the wave that was launched as number `wave`.
    pub fn issues(&self, wave: usize) -> impl Iterator<Item = Issued> {
        let turn = u64::from(*self.workload.code.target().turn_cycles);
        let mut free = self.waves[wave].begin;
        let steps = self.steps(&self.waves[wave]).filter(|(op, ..)| op.is_instruction());
        steps.map(move |(op, _, timed)| {
            let blocked = timed.blocked_cycles();
            let [own_cause, block] = timed.causes();
            let own = (timed.issue() - blocked).saturating_sub(free);
            let turn_cycles = if op.kind == Kind::Silent { 0 } else { turn };
            free = timed.issue() + turn_cycles;
            let delays = [(own_cause, own), (block, blocked)];
            Issued { row: op.row as usize, cycle: timed.issue(), delays, turn_cycles }
        })
    }

    /// The cycles of all waves by cause.
    pub fn cycles_by_cause(&self) -> Delays {
        let mut all = Delays::default();
        for wave in 0..self.waves.len() {
            self.issues(wave).for_each(|issued| issued.add_to(&mut all));
        }
        all
    }

    /// The instructions that ran.
    pub fn rows(&self) -> BTreeMap<usize, RowTime> {
        let rows = self.workload.ops.iter().map(|op| op.row as usize);
        let (first, last) = (rows.clone().min().unwrap_or(0), rows.max().unwrap_or(0));
        let mut places = vec![u32::MAX; last + 1 - first];
        let mut all: Vec<(usize, RowTime)> = Vec::new();
        for issued in (0..self.waves.len()).flat_map(|wave| self.issues(wave)) {
            let place = &mut places[issued.row - first];
            if *place == u32::MAX {
                *place = all.len() as u32;
                all.push((issued.row, RowTime::default()));
            }
            let time = &mut all[*place as usize].1;
            time.hits += 1;
            issued.add_to(&mut time.cycles);
        }
        all.into_iter().collect()
    }

    /// The loops that were entered, by their index in the code.
    pub fn loops(&self) -> BTreeMap<usize, LoopTime> {
        let mut all = BTreeMap::<usize, (LoopTime, Vec<Visit>)>::new();
        for wave in &self.waves {
            // The start of each open visit, of its second iteration and of its latest.
            let mut open: Vec<([u64; 3], u64)> = Vec::new();
            for (op, _, timed) in self.steps(wave) {
                let Kind::Mark(number, boundary) = op.kind else { continue };
                let now = timed.issue();
                match (boundary, open.last_mut()) {
                    (Boundary::Enter, _) => open.push(([now; 3], 1)),
                    (Boundary::Again, Some(([_, second, latest], iterations))) => {
                        *second = if *iterations == 1 { now } else { *second };
                        (*latest, *iterations) = (now, *iterations + 1);
                    }
                    _ => {
                        let Some(([start, second, latest], iterations)) = open.pop() else {
                            continue;
                        };
                        let (time, visits) = all.entry(number as usize).or_default();
                        time.visits += 1;
                        time.iterations += iterations;
                        time.cycles += now - start;
                        if self.workload.is_endless {
                            time.inner.0 += iterations.saturating_sub(2);
                            time.inner.1 += latest - second;
                        }
                        visits.push(Visit { start, end: now, simd: wave.simd });
                    }
                }
            }
        }
        let finish = |(number, (mut time, mut visits)): (usize, (LoopTime, Vec<Visit>))| {
            visits.sort_unstable_by_key(|visit| visit.start);
            let on = |simd| covered(visits.iter().filter(|visit| visit.simd == simd));
            (time.simd_cycles, time.unit_cycles) = ((0..4).map(on).sum(), covered(visits.iter()));
            (number, time)
        };
        all.into_iter().map(finish).collect()
    }

    pub(super) fn steps(&self, wave: &WaveRun) -> impl Iterator<Item = (&'a Op, Step, Timed)> {
        let workload = self.workload;
        let steps = workload.paths[wave.path].iter().zip(&wave.times);
        steps.map(move |(step, timed)| (&workload.ops[step.op()], *step, *timed))
    }
}

impl Issued {
    #[inline]
    fn add_to(&self, all: &mut Delays) {
        all[Cause::Issue] += self.turn_cycles;
        self.delays.iter().for_each(|(cause, cycles)| all[*cause] += cycles);
    }
}

#[derive(Clone, Copy)]
struct Visit {
    start: u64,
    end: u64,
    simd: u8,
}

/// The cycles that lie in any of `visits`, which are sorted by their start.
fn covered<'a>(visits: impl Iterator<Item = &'a Visit>) -> u64 {
    let add = |(sum, reached): (u64, u64), visit: &Visit| {
        (sum + visit.end.saturating_sub(visit.start.max(reached)), reached.max(visit.end))
    };
    visits.fold((0, 0), add).0
}
