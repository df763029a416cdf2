//! Encodes the account of one wave, column by column and as differences, so that the iterations of
//! a loop look alike to gzip. `viewer/src/data/instructions.ts` reads it in the same order.

use std::mem::replace;

use wavelens_analysis::explain::account::Account;
use wavelens_analysis::explain::timeline::Timeline;
use wavelens_analysis::{Cost, ListedWave};

use super::part::Numbers;

pub(super) fn encode(
    out: &mut Numbers,
    timeline: &Timeline<'_>,
    wave: &ListedWave<'_>,
    account: &Account,
) {
    let mut previous_row = -1;
    for row in wave.rows.iter().map(|row| row.map_or(-1, |row| row.index() as i64)) {
        out.signed(row - replace(&mut previous_row, row));
    }
    wave.steps().for_each(|(one, row)| out.unsigned(timeline.kind(one, row) as u64));
    for part in 0..3 {
        account.turns.iter().for_each(|turn| out.unsigned(turn.cycles()[part].into()));
    }
    // The figures of `stats` differ from the turn's only where instructions overlap.
    for (cost, turn) in Cost::of_each(wave).zip(&account.turns) {
        let [idle, stall, busy] = turn.cycles().map(i64::from);
        let pairs = [(cost.idle, idle), (cost.stall, stall), (cost.latency, stall + busy)];
        pairs.into_iter().for_each(|(own, of_turn)| out.signed(own.cast_signed() - of_turn));
    }
    waits(out, account);
    iterations(out, account);
}

/// A count, then for each operation of each wait: how far the wait lies beyond the previous one, and
/// how far the operation before it, above a bit each for "estimated" and "charged".
fn waits(out: &mut Numbers, Account { waits, .. }: &Account) {
    out.unsigned(waits.iter().map(|wait| wait.retired.len() as u64).sum());
    let mut previous = 0;
    for wait in waits {
        for operation in &wait.retired {
            out.unsigned((wait.instruction - replace(&mut previous, wait.instruction)).into());
            let flags =
                u64::from(wait.is_estimate) << 1 | u64::from(wait.charged.contains(operation));
            out.unsigned(u64::from(wait.instruction - operation) << 2 | flags);
        }
    }
}

/// A count, then for each: its loop, its index, how far beyond the previous it starts, its length.
fn iterations(out: &mut Numbers, Account { iterations, .. }: &Account) {
    out.unsigned(iterations.len() as u64);
    let mut previous = 0;
    for each in iterations {
        let beyond = each.steps.start - replace(&mut previous, each.steps.start);
        let values =
            [each.loop_number.into(), each.index.into(), beyond as u64, each.steps.len() as u64];
        values.into_iter().for_each(|value| out.unsigned(value));
    }
}
