//! The waves of a kernel by the way that they took, and which of them did its work.

use std::cmp::Reverse;

use serde::Serialize;

use super::pass::{RouteSums, Routes};
use super::rows::Table;
use super::spread::Samples;
use super::{Site, Spread, WaveName};

/// Waves leave at once if they run this share of the instructions of the busiest group, at most,
const MOST_INSTRUCTION_SHARE: f64 = 0.1;
/// and live for this share of its time. A wave that feeds others runs little, but lives as long.
const MOST_LIFE_SHARE: f64 = 0.5;
const GROUPS_LISTED: usize = 16;

/// The whole waves of a kernel, grouped by the branches that they took. Trip counts do not matter.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Paths {
    /// The 16 groups with most time, in that order.
    pub groups: Vec<PathGroup>,
    /// How many groups there are.
    pub count: u64,
    /// The instructions that each working wave ran.
    pub working_instructions: Option<Spread>,
    /// The waves that left at once, as one group.
    pub early: Option<PathGroup>,
    /// Whether the kernel's other figures leave those out.
    pub leaves_out_early: bool,
}

/// Waves that took the same way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PathGroup {
    /// How many.
    pub waves: u64,
    /// False if they left at once, while others went on to do the kernel's work.
    pub works: bool,
    /// The instructions that each ran.
    pub instructions: Spread,
    /// Their lives.
    pub cycles: Spread,
    /// The branch by which they skip most code.
    pub longest_jump: Option<Site>,
    /// One of them.
    pub example: WaveName,
}

impl Paths {
    /// Whether a whole wave that ran this many instructions is one of those that work.
    pub fn works(&self, instructions: usize) -> bool {
        self.early.as_ref().is_none_or(|early| instructions as u64 > early.instructions.max)
    }

    pub(super) fn of(table: &Table<'_>, routes: &Routes, leaves_out_early: bool) -> Paths {
        let most_early = most_early_instructions(routes);
        let works =
            |route: &RouteSums| route.instructions.spread().is_some_and(|all| all.max > most_early);
        let mut all: Vec<_> = routes.0.values().copied().collect();
        all.sort_by_key(|route| (Reverse(route.cycles.sum), route.first_wave.id));
        let group = |route: &RouteSums| {
            Some(PathGroup {
                waves: route.cycles.count,
                works: works(route),
                instructions: route.instructions.spread()?,
                cycles: route.cycles.spread()?,
                longest_jump: route.longest_jump.map(|row| table.site(row)),
                example: route.first_wave,
            })
        };
        let early = all.iter().copied().filter(|route| !works(route)).reduce(|mut sum, other| {
            sum.instructions.merge(&other.instructions);
            sum.cycles.merge(&other.cycles);
            sum
        });
        let working: Samples = all.iter().filter(|it| works(it)).map(|it| it.instructions).sum();
        Paths {
            groups: all.iter().take(GROUPS_LISTED).filter_map(group).collect(),
            count: all.len() as u64,
            working_instructions: working.spread(),
            early: early.as_ref().and_then(group),
            leaves_out_early: leaves_out_early && early.is_some(),
        }
    }
}

/// Whether some may have left at once, of whole waves with so few and so many instructions.
pub(super) fn may_leave_early([fewest, most]: [usize; 2]) -> bool {
    fewest as f64 <= MOST_INSTRUCTION_SHARE * most as f64
}

/// The most instructions of a wave that left at once, or 0. All that work ran more.
pub(super) fn most_early_instructions(routes: &Routes) -> u64 {
    let spreads =
        routes.0.values().filter_map(|it| it.instructions.spread().zip(it.cycles.spread()));
    let mut all: Vec<_> = spreads.collect();
    all.sort_by(|a, b| a.0.mean.total_cmp(&b.0.mean).then(a.1.mean.total_cmp(&b.1.mean)));
    let Some((work, life)) = all.last().copied() else { return 0 };
    let (early, working): (Vec<_>, Vec<_>) = all.into_iter().partition(|(instructions, cycles)| {
        instructions.max as f64 <= MOST_INSTRUCTION_SHARE * work.mean
            && cycles.mean <= MOST_LIFE_SHARE * life.mean
    });
    let least_working = working.iter().map(|group| group.0.min).min().unwrap_or(0);
    early.iter().map(|group| group.0.max).filter(|most| *most < least_working).max().unwrap_or(0)
}
