//! The activities and loops of two builds, side by side.

use std::collections::BTreeSet;

use serde::Serialize;

use super::match_loops::Pairs;
use super::{Change, Sides};
use crate::explain::{Activity, Loop};

/// One activity of the waves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartChange {
    /// The activity.
    pub activity: Activity,
    /// Its cycles.
    #[serde(flatten)]
    pub change: Change,
}

/// A loop of either build, with its partner if it has one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LoopChange {
    /// The loop before.
    pub a: Option<Loop>,
    /// The loop after.
    pub b: Option<Loop>,
    /// Their cycles, inner loops included.
    #[serde(flatten)]
    pub change: Change,
}

pub(super) fn parts(sides: Sides<'_>) -> Vec<PartChange> {
    let activities: BTreeSet<_> =
        sides.iter().flat_map(|kernel| &kernel.parts).map(|part| part.activity).collect();
    let change = |activity| {
        let both = sides.map(|kernel| kernel.parts.iter().find(|part| part.activity == activity));
        PartChange { activity, change: Change::of(sides, both.map(|part| Some(part?.cycles))) }
    };
    activities.into_iter().map(change).collect()
}

pub(super) fn loops(sides: Sides<'_>, pairs: &Pairs) -> Vec<LoopChange> {
    let partner = |a: &Loop| sides[1].numbered_loop(pairs.of(0, a.number)?[1]);
    let of_a = sides[0].loops.iter().map(|a| [Some(a), partner(a)]);
    let new = sides[1].loops.iter().filter(|b| pairs.of(1, b.number).is_none());
    let change = |both: [Option<&Loop>; 2]| {
        let [a, b] = both.map(Option::<&Loop>::cloned);
        LoopChange { a, b, change: Change::of(sides, both.map(|each| Some(each?.cycles))) }
    };
    of_a.chain(new.map(|b| [None, Some(b)])).map(change).collect()
}
