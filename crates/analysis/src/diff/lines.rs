//! The change of each source line, also where an edit has moved it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::{Change, InstructionChange, Likeness, Sides};
use crate::Frame;
use crate::explain::{CaveatKind, RowFigures};

/// A source line of either build: the innermost one, where code was inlined.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LineChange {
    /// The line before.
    pub a: Option<Frame>,
    /// The line after.
    pub b: Option<Frame>,
    /// Their cycles.
    #[serde(flatten)]
    pub change: Change,
}

/// A file's name without its folder, which differs between checkouts, and a line.
type Line<'a> = (&'a str, Option<u32>);

fn line_of(row: &RowFigures) -> Option<(Line<'_>, &Frame)> {
    let frame = row.site.source.line()?;
    Some(((frame.file.rsplit(['/', '\\']).next()?, frame.line), frame))
}

pub(super) fn of(sides: Sides<'_>, instructions: &[InstructionChange]) -> Vec<LineChange> {
    let useless = [CaveatKind::NoSourceLines, CaveatKind::CollapsedSourceLines];
    if sides.iter().any(|kernel| useless.iter().any(|kind| kernel.has(*kind))) {
        return Vec::new();
    }
    let [mut in_a, mut in_b] = sides.map(|kernel| {
        let mut lines = BTreeMap::<Line<'_>, (&Frame, u64)>::new();
        for ((line, frame), row) in kernel.rows.iter().filter_map(|row| Some((line_of(row)?, row)))
        {
            let (_, cycles) = lines.entry(line).or_insert((frame, 0));
            *cycles = cycles.saturating_add(row.cycles);
        }
        lines
    });
    let unmoved: Vec<_> = in_a.keys().map(|line| [*line; 2]).collect();
    let mut pairs = Vec::new();
    for [a, b] in shared_instructions(instructions).into_iter().chain(unmoved) {
        if in_a.contains_key(&a) && in_b.contains_key(&b) {
            pairs.push([in_a.remove(&a), in_b.remove(&b)]);
        }
    }
    pairs.extend(in_a.into_values().map(|a| [Some(a), None]));
    pairs.extend(in_b.into_values().map(|b| [None, Some(b)]));
    let change = |pair: [Option<(&Frame, u64)>; 2]| {
        let [a, b] = pair.map(|line| line.map(|(frame, _)| frame.clone()));
        LineChange {
            a,
            b,
            change: Change::of(sides, pair.map(|line| line.map(|(_, cycles)| cycles))),
        }
    };
    let mut changes: Vec<_> = pairs.into_iter().map(change).collect();
    changes.sort_by(|one, other| other.change.cycles().abs().total_cmp(&one.change.cycles().abs()));
    changes
}

/// The pairs of lines that have unchanged instructions in common, those with most first. A line
/// must owe half of its own to its partner, and an edit moves more than one line by as much.
fn shared_instructions(instructions: &[InstructionChange]) -> Vec<[Line<'_>; 2]> {
    let (mut votes, mut voters) = (BTreeMap::<_, u64>::new(), BTreeMap::<_, u64>::new());
    for each in instructions {
        let [a, b] = [&each.a, &each.b].map(|row| Some(line_of(row.as_ref()?)?.0));
        *voters.entry(a).or_default() += 1;
        if let (Some(a), Some(b), Likeness::Same) = (a, b, each.likeness) {
            *votes.entry([a, b]).or_default() += 1;
        }
    }
    let mut votes: Vec<_> =
        votes.into_iter().filter(|([a, _], count)| 2 * count > voters[&Some(*a)]).collect();
    let shift = |[a, b]: &[Line<'_>; 2]| {
        (a.0 == b.0).then(|| i64::from(b.1.unwrap_or(0)) - i64::from(a.1.unwrap_or(0)))
    };
    let mut lines_by_shift = BTreeMap::<_, u64>::new();
    votes
        .iter()
        .for_each(|(pair, _)| *lines_by_shift.entry((pair[0].0, shift(pair))).or_default() += 1);
    votes.retain(|(pair, _)| lines_by_shift[&(pair[0].0, shift(pair))] > 1);
    votes.sort_by_key(|([a, b], count)| (Reverse(*count), a != b));
    votes.into_iter().map(|(pair, _)| pair).collect()
}
