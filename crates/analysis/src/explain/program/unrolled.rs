//! Finds the repeated body of a loop that was unrolled completely.
//!
//! A compiler schedules each copy in its own way, so copies are compared by their mix of
//! instructions. They are cut at every k-th instruction of one name.

use std::collections::BTreeMap;
use std::ops::Range;

use wavelens_machine::{Action, Descriptor, Traits, Unit};

use crate::explain::code::Code;
use crate::{Cost, KernelProfile};

const LEAST_COPIES: usize = 4;
const LEAST_BODY_INSTRUCTIONS: u32 = 8;
/// The copies must take this share of the kernel's time.
const LEAST_SHARE: f64 = 0.5;
/// A longer body wins only if its copies take this much more of the time.
const LONGER_BODY_FACTOR: f64 = 1.15;

/// The copies of a body, which lie end to end.
#[derive(Clone, Debug)]
pub(in crate::explain) struct Copies {
    /// The first row of each, and then the end of the last.
    pub edges: Vec<usize>,
}

impl Copies {
    pub(in crate::explain) fn rows(&self) -> Range<usize> {
        self.edges[0]..self.edges[self.count()]
    }

    pub(in crate::explain) fn count(&self) -> usize {
        self.edges.len() - 1
    }
}

/// Matrix instructions, the bytes of vector loads, barriers, LDS accesses, waits and all instructions.
type Mix = [u32; 6];

fn mix_of(one: &Descriptor) -> Mix {
    let is_load = one.unit == Unit::VectorMemory && one.has(Traits::LOAD);
    let (is_barrier, is_wait) = (one.action == Action::Barrier, one.limits().is_some());
    let [matrix, load, barrier, lds, wait] =
        [one.unit == Unit::Matrix, is_load, is_barrier, one.unit == Unit::Lds, is_wait]
            .map(u32::from);
    [matrix, load * u32::from(one.lane_bytes), barrier, lds, wait, 1]
}

/// A body fetches something and waits for it. A mere row of loads or of arithmetic is none.
fn is_body([_, loads, _, lds, waits, all]: Mix) -> bool {
    loads + lds > 0 && waits > 0 && all >= LEAST_BODY_INSTRUCTIONS
}

/// The scheduler moves a few instructions from one copy into the next.
fn are_alike(one: Mix, other: Mix) -> bool {
    let near =
        |at: usize, parts: u32| one[at].abs_diff(other[at]) <= one[at].max(other[at]) / parts;
    near(0, 8) && near(1, 4) && one[2] == other[2] && near(3, 4) && near(5, 3)
}

/// The kernel's unrolled loop, if it has one that takes most of its time.
pub(super) fn find(code: &Code<'_>, kernel: &KernelProfile) -> Option<Copies> {
    let cycles = |cost: &Cost| cost.latency.saturating_add(cost.idle) as f64;
    let least_cycles = LEAST_SHARE * cycles(&kernel.total);
    let (machine, own) = (&code.machine, kernel.symbol.as_ref().map(|symbol| &symbol.rows));
    let is_straight =
        |row: usize| machine.loop_of(row).is_none() && own.is_none_or(|own| own.contains(&row));
    let stretches =
        kernel.rows.chunk_by(|(one, _), (next, _)| (one.index()..=next.index()).all(is_straight));
    let mut long =
        stretches.filter(|rows| rows.iter().map(|row| cycles(&row.1)).sum::<f64>() > least_cycles);
    let rows = long.next()?;

    let (mut before, mut anchors) = (vec![(Mix::default(), 0.0)], BTreeMap::<_, Vec<_>>::new());
    for (place, (row, cost)) in rows.iter().enumerate() {
        let (one, (mix, time)) = (&machine[row.index()], before[place]);
        let own = mix_of(one);
        before.push((std::array::from_fn(|at| mix[at] + own[at]), time + cycles(cost)));
        if own[..4] != [0; 4] {
            anchors.entry(&*one.mnemonic).or_default().push(place);
        }
    }
    let between =
        |from: usize, to: usize| std::array::from_fn(|at| before[to].0[at] - before[from].0[at]);
    let mut runs = Vec::new();
    for places in anchors.values() {
        for stride in 1..=places.len() / LEAST_COPIES {
            let cuts: Vec<_> = places.iter().copied().step_by(stride).collect();
            runs.extend(alike_runs(&cuts, rows.len(), between).into_iter().filter_map(|edges| {
                let time = before[*edges.last()?].1 - before[edges[0]].1;
                (time > least_cycles).then_some((edges, time))
            }));
        }
    }
    let most = runs.iter().map(|run| run.1).fold(0.0, f64::max);
    runs.retain(|run| run.1 * LONGER_BODY_FACTOR >= most);
    let (places, _) =
        runs.into_iter().max_by(|a, b| a.0.len().cmp(&b.0.len()).then(a.1.total_cmp(&b.1)))?;
    let (end, starts) = places.split_last()?;
    let starts = starts.iter().map(|place| rows[*place].0.index());
    Some(Copies { edges: starts.chain([rows[end - 1].0.index() + 1]).collect() })
}

/// The edges of each run of alike pieces between `cuts`, which are places before `end`.
fn alike_runs(
    cuts: &[usize],
    end: usize,
    between: impl Fn(usize, usize) -> Mix,
) -> Vec<Vec<usize>> {
    let (mut runs, mut first) = (Vec::new(), 0);
    while let [start, second, ..] = cuts[first..] {
        let model = between(start, second);
        let alike = |[from, to]: &&[usize; 2]| {
            is_body(between(*from, *to)) && are_alike(model, between(*from, *to))
        };
        let count = cuts[first..].array_windows().take_while(alike).count();
        if count + 1 >= LEAST_COPIES {
            let mut edges = cuts[first..=first + count].to_vec();
            // No cut ends the last copy, so it is taken to be about as long as the one before.
            let (last, length) = (edges[count], edges[count] - edges[count - 1]);
            let ends =
                [8, 9, 7, 10, 6].map(|eighths| (last + (length * eighths).div_ceil(8)).min(end));
            edges.extend(ends.into_iter().find(|end| alike(&&[last, *end])));
            runs.extend((edges.len() > LEAST_COPIES).then_some(edges));
        }
        first += count.max(1);
    }
    runs
}
