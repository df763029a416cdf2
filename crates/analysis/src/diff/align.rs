//! Pairs the instructions of two builds, whatever their addresses and registers.
//!
//! Instructions are paired only within the same loop, or on the same side of the main loop. Each
//! round pairs what is left, under a looser idea of "the same".

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::match_loops::{LoopPair, Pairs};
use super::{Change, Sides};
use crate::explain::{KernelExplanation, RowFigures};
use wavelens_machine::text::{mnemonic, words};
use wavelens_machine::{File, Operand};

/// Longer sequences are aligned piece by piece, since the time grows with the square.
const LONGEST_PIECE: usize = 8192;

/// How an instruction of one build relates to the other build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Likeness {
    /// The same but for registers and branch distances, and in the same order.
    Same,
    /// Likewise, but in another order.
    Moved,
    /// The same operation with other constants or modifiers.
    Changed,
    /// Only in A.
    Removed,
    /// Only in B.
    Added,
}

/// An instruction of either build, with its partner if it has one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InstructionChange {
    /// How they relate.
    pub likeness: Likeness,
    /// The instruction before, with its totals.
    pub a: Option<RowFigures>,
    /// The instruction after.
    pub b: Option<RowFigures>,
    /// Their cycles.
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Before,
    Loop(LoopPair),
    After,
}

type Key = fn(&str) -> String;
/// Pairs places in two sequences of keys.
type Pairing = fn(&[Vec<usize>; 2]) -> Vec<[usize; 2]>;
const ROUNDS: [(Likeness, Key, Pairing); 4] = [
    (Likeness::Same, shape, common_subsequence),
    (Likeness::Moved, shape, in_turn),
    (Likeness::Changed, operation, common_subsequence),
    (Likeness::Changed, operation, in_turn),
];

pub(super) fn instructions(sides: Sides<'_>, loops: &Pairs) -> Vec<InstructionChange> {
    let mut sections = BTreeMap::<Section, [Vec<usize>; 2]>::new();
    let main_loops = sides.map(|kernel| kernel.main_loop().map(|main| main.number));
    let shares_main_loop =
        main_loops[0].and_then(|a| loops.of(0, a)).is_some_and(|[_, b]| Some(b) == main_loops[1]);
    for (side, kernel) in sides.into_iter().enumerate() {
        let main_row = kernel.main_loop().filter(|_| shares_main_loop).map(|main| main.head.row);
        for (index, row) in kernel.rows.iter().enumerate() {
            let outside = if main_row.is_some_and(|main| row.site.row > main) {
                Section::After
            } else {
                Section::Before
            };
            let section = shared_loop(kernel, row, side, loops).map_or(outside, Section::Loop);
            sections.entry(section).or_default()[side].push(index);
        }
    }
    // For each row of B, its partner in A.
    let mut partners = vec![None; sides[1].rows.len()];
    for mut left in sections.into_values() {
        for (likeness, key, pairing) in ROUNDS {
            for [a, b] in take_pairs(sides, &mut left, key, pairing) {
                partners[b] = Some((a, likeness));
            }
        }
    }
    in_order(sides, &partners)
}

fn shared_loop(
    kernel: &KernelExplanation,
    row: &RowFigures,
    side: usize,
    loops: &Pairs,
) -> Option<LoopPair> {
    let mut outwards =
        std::iter::successors(row.site.in_loop, |number| kernel.numbered_loop(*number)?.parent);
    outwards.find_map(|number| loops.of(side, number))
}

/// Removes from `left` the rows that `pairing` pairs by their keys.
fn take_pairs(
    sides: Sides<'_>,
    left: &mut [Vec<usize>; 2],
    key: Key,
    pairing: Pairing,
) -> Vec<[usize; 2]> {
    let mut numbers = FxHashMap::default();
    let keys = [0, 1].map(|side| {
        let number = |row: &usize| {
            let unused = numbers.len();
            *numbers.entry(key(&sides[side].rows[*row].site.instruction)).or_insert(unused)
        };
        left[side].iter().map(number).collect::<Vec<_>>()
    });
    let pairs: Vec<_> = pairing(&keys).into_iter().map(|[a, b]| [left[0][a], left[1][b]]).collect();
    for (side, rows) in left.iter_mut().enumerate() {
        let taken: FxHashSet<_> = pairs.iter().map(|pair| pair[side]).collect();
        rows.retain(|row| !taken.contains(row));
    }
    pairs
}

fn common_subsequence(keys: &[Vec<usize>; 2]) -> Vec<[usize; 2]> {
    let (pieces, mut pairs) =
        (keys[0].len().max(keys[1].len()).div_ceil(LONGEST_PIECE), Vec::new());
    for piece in 0..pieces {
        let [a, b] = keys
            .each_ref()
            .map(|keys| keys.len() * piece / pieces..keys.len() * (piece + 1) / pieces);
        for op in capture_diff_slices(Algorithm::Myers, &keys[0][a.clone()], &keys[1][b.clone()]) {
            if let DiffOp::Equal { old_index, new_index, len } = op {
                pairs.extend(
                    (0..len).map(|at| [a.start + old_index + at, b.start + new_index + at]),
                );
            }
        }
    }
    pairs
}

/// The first with each key and the first, the second and the second, and so on.
fn in_turn([a, b]: &[Vec<usize>; 2]) -> Vec<[usize; 2]> {
    let mut places = FxHashMap::<_, Vec<_>>::default();
    a.iter().enumerate().rev().for_each(|(at, key)| places.entry(key).or_default().push(at));
    b.iter().enumerate().filter_map(|(at, key)| Some([places.get_mut(key)?.pop()?, at])).collect()
}

/// The mnemonic without its encoding, and for a wait with its first counter.
fn operation(text: &str) -> String {
    match mnemonic(text) {
        "s_waitcnt" => text.split('(').next().unwrap_or(text),
        name => name.trim_end_matches("_e32").trim_end_matches("_e64"),
    }
    .to_owned()
}

/// The instruction without the numbers of its registers, or the distance of its branch.
fn shape(text: &str) -> String {
    let mut shape = operation(text);
    for word in words(text).filter(|_| !text.contains("branch")) {
        shape.push(' ');
        match Operand::within(word).map(|operand| operand.first.file()) {
            Some(File::Vector) => shape.push('v'),
            Some(File::Accumulation) => shape.push('a'),
            Some(File::Scalar) => shape.push('s'),
            _ => shape.push_str(word),
        }
    }
    shape
}

/// B's rows in order, with each removed row of A before the first kept one that followed it.
fn in_order(sides: Sides<'_>, partners: &[Option<(usize, Likeness)>]) -> Vec<InstructionChange> {
    let change = |likeness, rows: [Option<usize>; 2]| {
        let [a, b] = [0, 1].map(|side| rows[side].map(|row| sides[side].rows[row].clone()));
        let change = Change::of(sides, [&a, &b].map(|row| row.as_ref().map(|row| row.cycles)));
        InstructionChange { likeness, a, b, change }
    };
    let mut is_paired = vec![false; sides[0].rows.len()];
    partners.iter().flatten().for_each(|(a, _)| is_paired[*a] = true);
    let mut removed = (0..is_paired.len()).filter(|a| !is_paired[*a]).peekable();
    let mut changes = Vec::new();
    for (b, partner) in partners.iter().enumerate() {
        if let Some((kept, Likeness::Same)) = partner {
            while let Some(a) = removed.next_if(|a| a < kept) {
                changes.push(change(Likeness::Removed, [Some(a), None]));
            }
        }
        let likeness = partner.map_or(Likeness::Added, |(_, likeness)| likeness);
        changes.push(change(likeness, [partner.map(|(a, _)| a), Some(b)]));
    }
    changes.extend(removed.map(|a| change(Likeness::Removed, [Some(a), None])));
    changes
}
