//! Tells which loop of one build is which loop of the other.

use std::collections::BTreeMap;

use super::Sides;
use crate::explain::KernelExplanation;
use wavelens_machine::text::mnemonic;

/// Loops are the same if this share of their instructions have a namesake in the other.
const LEAST_LIKENESS: f64 = 0.5;
/// Two main loops are the same however much was rewritten, unless there is a better partner.
const MAIN_LOOP_BONUS: f64 = 0.5;
/// A loop is tried against so many others, since all against all would grow with the square.
const NEIGHBOURS: usize = 64;

/// The numbers of a loop in A and in B.
pub(super) type LoopPair = [u32; 2];

type Counts<'a> = BTreeMap<&'a str, u64>;
type Loops<'a> = BTreeMap<u32, Counts<'a>>;

/// The loops of A and B that are the same.
#[derive(Debug, Default)]
pub(super) struct Pairs([BTreeMap<u32, LoopPair>; 2]);

impl Pairs {
    /// The pair of a loop of one side.
    pub(super) fn of(&self, side: usize, number: u32) -> Option<LoopPair> {
        self.0[side].get(&number).copied()
    }
}

pub(super) fn pairs(sides: Sides<'_>) -> Pairs {
    let [in_a, in_b] = sides.map(mnemonics_by_loop);
    let mains = sides.map(|kernel| kernel.main_loop().map(|main| main.number));
    let score = |pair @ [a, b]: LoopPair| {
        let bonus = if pair.map(Some) == mains { MAIN_LOOP_BONUS } else { 0.0 };
        Some((likeness(in_a.get(&a)?, in_b.get(&b)?) + bonus, pair))
    };
    let mut candidates = candidates(&in_a, &in_b);
    candidates.extend(mains[0].zip(mains[1]).map(LoopPair::from));
    let scored = candidates.into_iter().filter_map(score);
    let mut scored: Vec<_> = scored.filter(|(score, _)| *score >= LEAST_LIKENESS).collect();
    // Loops that are all alike pair up in their order.
    scored.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
    let mut pairs = Pairs::default();
    for (_, pair @ [a, b]) in scored {
        if pairs.of(0, a).or(pairs.of(1, b)).is_none() {
            pairs.0[0].insert(a, pair);
            pairs.0[1].insert(b, pair);
        }
    }
    pairs
}

/// Each loop of A with those of B at about its place, and with the next of just its mnemonics.
fn candidates(in_a: &Loops<'_>, in_b: &Loops<'_>) -> Vec<LoopPair> {
    let mut twins = BTreeMap::<_, Vec<u32>>::new();
    in_b.iter().rev().for_each(|(b, counts)| twins.entry(counts).or_default().push(*b));
    let (numbers, mut all): (Vec<_>, _) = (in_b.keys().copied().collect(), Vec::new());
    for (place, (a, counts)) in in_a.iter().enumerate() {
        let first = (place * numbers.len() / in_a.len()).saturating_sub(NEIGHBOURS / 2);
        let first = first.min(numbers.len().saturating_sub(NEIGHBOURS));
        let twin = twins.get_mut(counts).and_then(Vec::pop);
        all.extend(numbers[first..].iter().copied().take(NEIGHBOURS).chain(twin).map(|b| [*a, b]));
    }
    all
}

fn mnemonics_by_loop(kernel: &KernelExplanation) -> Loops<'_> {
    let mut loops = Loops::new();
    for site in kernel.rows.iter().map(|row| &row.site) {
        if let Some(number) = site.in_loop {
            *loops.entry(number).or_default().entry(mnemonic(&site.instruction)).or_default() += 1;
        }
    }
    loops
}

/// From 0 to 1. It goes by proportions, so unrolling changes little.
fn likeness(a: &Counts<'_>, b: &Counts<'_>) -> f64 {
    let [a_total, b_total] = [a, b].map(|counts| counts.values().sum::<u64>());
    let shared =
        a.iter().filter_map(|(name, count)| Some((count * b_total).min(b.get(name)? * a_total)));
    shared.sum::<u64>() as f64 / (a_total * b_total) as f64
}
