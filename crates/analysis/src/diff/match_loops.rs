//! Tells which loop of one build is which loop of the other.

use std::collections::BTreeMap;

use super::Sides;
use crate::explain::KernelExplanation;
use crate::explain::operands::mnemonic;

/// Loops are the same if this share of their instructions have a namesake in the other.
const LEAST_LIKENESS: f64 = 0.5;
/// Two main loops are the same however much was rewritten, unless there is a better partner.
const MAIN_LOOP_BONUS: f64 = 0.5;

/// The numbers of a loop in A and in B.
pub(super) type LoopPair = [u32; 2];

type Counts<'a> = BTreeMap<&'a str, f64>;

pub(super) fn pairs(sides: Sides<'_>) -> Vec<LoopPair> {
    let [in_a, in_b] = sides.map(mnemonics_by_loop);
    let mut candidates = Vec::new();
    for (a, a_counts) in sides[0].loops.iter().filter_map(|a| Some((a, in_a.get(&a.number)?))) {
        for (b, b_counts) in sides[1].loops.iter().filter_map(|b| Some((b, in_b.get(&b.number)?))) {
            let bonus = if a.is_main && b.is_main { MAIN_LOOP_BONUS } else { 0.0 };
            candidates.push((likeness(a_counts, b_counts) + bonus, [a.number, b.number]));
        }
    }
    candidates.retain(|(score, _)| *score >= LEAST_LIKENESS);
    // The sort is stable, so loops that are all alike pair up in their order.
    candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut pairs = Vec::<LoopPair>::new();
    for (_, [a, b]) in candidates {
        if pairs.iter().all(|taken| taken[0] != a && taken[1] != b) {
            pairs.push([a, b]);
        }
    }
    pairs
}

fn mnemonics_by_loop(kernel: &KernelExplanation) -> BTreeMap<u32, Counts<'_>> {
    let mut loops = BTreeMap::<_, Counts<'_>>::new();
    for site in kernel.rows.iter().map(|row| &row.site) {
        if let Some(number) = site.in_loop {
            *loops.entry(number).or_default().entry(mnemonic(&site.instruction)).or_default() +=
                1.0;
        }
    }
    loops
}

/// From 0 to 1. It goes by proportions, so unrolling changes little.
fn likeness(a: &Counts<'_>, b: &Counts<'_>) -> f64 {
    let [a_total, b_total] = [a, b].map(|counts| counts.values().sum::<f64>());
    let shared =
        a.iter().filter_map(|(name, count)| Some((count * b_total).min(b.get(name)? * a_total)));
    shared.sum::<f64>() / (a_total * b_total)
}
