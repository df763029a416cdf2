//! Waits that drain more than is needed.

use wavelens_machine::model::Edit;
use wavelens_machine::{Action, Code, Counter, Traits, Unit};

use super::{EditKind, Proposal, ProposedEdit, address, those};
use crate::explain::rows::Table;
use crate::explain::{AccessKind, Wait};

/// A wait with less of the cycles of all waits for loads is left alone.
const LEAST_WAIT_SHARE: f64 = 0.02;
const LONGEST_SEARCH_ROWS: usize = 2048;

/// The waits that block on vector loads of which `is_kind` holds for all, by row.
fn blocked_on(
    table: &Table<'_>,
    waits: &[Wait],
    is_kind: impl Fn(usize) -> bool,
) -> Vec<(usize, Counter)> {
    let of_loads = |wait: &Wait| {
        let loads = wait.operations.iter().filter(|each| each.kind == AccessKind::Load);
        loads.map(|load| load.charged_cycles).sum::<u64>()
    };
    let least = LEAST_WAIT_SHARE * waits.iter().map(of_loads).sum::<u64>() as f64;
    let blocked = waits.iter().filter(|wait| of_loads(wait) as f64 > least).filter_map(|wait| {
        let counter = wait.operations.iter().find(|each| each.kind == AccessKind::Load)?.counter;
        // What only a first iteration waits for does not count.
        let usual = wait
            .operations
            .iter()
            .filter(|each| each.counter == counter && 4 * each.retired >= wait.hits);
        let mut rows = usual.map(|each| each.site.row.index()).peekable();
        rows.peek()?;
        rows.all(|row| table.instruction(row).has(Traits::LOAD) && is_kind(row))
            .then_some((wait.site.row.index(), counter))
    });
    let mut blocked: Vec<_> = blocked.collect();
    blocked.sort_unstable();
    blocked
}

/// The rows after `row`, or before it, in the order of its loop or else of its function.
fn around(code: &Code, row: usize, is_forward: bool) -> impl Iterator<Item = usize> {
    let (span, repeats) = match code.loop_of(row) {
        Some(number) => (code.loops()[number].span.clone(), true),
        None => (code.function_of(row), false),
    };
    let (later, earlier) = (row + 1..span.end, span.start..row);
    let forward =
        later.clone().chain(earlier.clone().filter(move |_| repeats)).filter(move |_| is_forward);
    let back =
        earlier.rev().chain(later.rev().filter(move |_| repeats)).filter(move |_| !is_forward);
    forward.take(LONGEST_SEARCH_ROWS).chain(back.take(LONGEST_SEARCH_ROWS))
}

/// Loads straight into LDS have no register, so the compiler waits for all of them before any LDS
/// read that it cannot prove apart. Such a wait for 0 leads to that read with no barrier in
/// between, or follows at once on the author's own wait for more than 0.
pub(in crate::explain) fn before_lds_reads(table: &Table<'_>, waits: &[Wait]) -> Option<Proposal> {
    let code = &table.program.code.machine;
    let limit = |row: usize, counter| code[row].limits().and_then(|limits| limits.get(counter));
    let (mut edits, mut rows, mut authors) = (Vec::new(), Vec::new(), None);
    for (row, counter) in blocked_on(table, waits, |load| code[load].has(Traits::INTO_LDS)) {
        let is_barrier = |row: usize| code[row].action == Action::Barrier;
        let is_read = |row: usize| code[row].unit == Unit::Lds && code[row].has(Traits::LOAD);
        let reads_next = around(code, row, true)
            .find(|row| is_barrier(*row) || is_read(*row))
            .is_some_and(is_read);
        let is_load = |row: &usize| code[*row].access.is_some_and(|it| it.queue.0 == counter);
        let is_loose = |other: &usize| limit(*other, counter).is_some_and(|left| left > 0);
        let mut since_load =
            around(code, row, false).take_while(|row| !is_barrier(*row) && !is_load(row));
        let in_same_loop =
            || around(code, row, false).find(is_loose).filter(|_| code.loop_of(row).is_some());
        let own = since_load.find(is_loose).or_else(|| in_same_loop().filter(|_| reads_next));
        let fresh =
            around(code, row, false).take_while(|row| !is_barrier(*row)).filter(is_load).count();
        let has_barrier = around(code, row, false).any(is_barrier);
        let left = match own {
            _ if limit(row, counter) != Some(0) => continue,
            Some(_) => None,
            None if reads_next && has_barrier && fresh > 0 => Some(fresh.min(62) as u8),
            None => continue,
        };
        let mut limits = *code[row].limits()?;
        limits.set(counter, left);
        edits.push(Edit::Wait { row, limits });
        rows.push(row);
        authors = authors.or(own);
    }
    let waits = those(table, "wait", rows.first().map(|_| &rows[..])?);
    let cure = match authors {
        Some(own) => format!(
            "Take the count of 0 out of {waits}: the one at {} already orders the loads.",
            address(table, own)
        ),
        None => format!("Let {waits} leave the loads since the last barrier in flight."),
    };
    let advice = format!(
        "{cure} The compiler adds such a wait before an LDS read that may alias a load: give each \
         buffer its own LDS array or alias scope, or write the reads as inline assembly."
    );
    let shown = ProposedEdit::new(EditKind::LoosenWait, table, &rows, None);
    Some(Proposal {
        edits,
        advice,
        shown: shown.given("the LDS reads that follow do not touch what those loads write"),
    })
}

/// Waits for loads into registers, put off until each register is first used.
pub(in crate::explain) fn until_first_use(table: &Table<'_>, waits: &[Wait]) -> Option<Proposal> {
    let code = &table.program.code.machine;
    let blocked = blocked_on(table, waits, |load| !code[load].has(Traits::INTO_LDS | Traits::FLAT));
    let (counter, costliest) = blocked
        .iter()
        .map(|(row, counter)| (*counter, *row))
        .max_by_key(|(_, row)| table.slot(*row).own().cycles)?;
    let is_alike = |(row, other): &&(usize, Counter)| {
        *other == counter && code.loop_of(*row) == code.loop_of(costliest)
    };
    let rows: Vec<_> = blocked.iter().filter(is_alike).map(|(row, _)| *row).collect();
    let wait = waits.iter().find(|wait| wait.site.row.index() == costliest)?;
    let load = wait.operations.iter().find(|each| each.counter == counter)?.site.row.index();
    let uses_it = |row: &usize| {
        code[load]
            .writes
            .iter()
            .flat_map(|write| write.registers())
            .any(|register| code[*row].reads_register(register))
    };
    let first_use = around(code, costliest, true).find(uses_it)?;
    let advice = format!(
        "In place of {}, wait for each load just before its first use: the one at {} is first read \
         at {}. Look for the barrier, fence or inline assembly that forced the early wait.",
        those(table, "wait", &rows),
        address(table, load),
        address(table, first_use)
    );
    let shown = ProposedEdit::new(EditKind::WaitLater, table, &rows, Some(first_use));
    let shown = shown.given("the wait does not order those loads against other waves' stores");
    Some(Proposal { edits: vec![Edit::WaitLater { rows, counter }], advice, shown })
}

/// One more buffer for the loads of the loop with this index in the code.
pub(in crate::explain) fn one_iteration_later(
    table: &Table<'_>,
    nest: usize,
    advice: String,
) -> Option<Proposal> {
    let code = &table.program.code.machine;
    code.loops().get(nest)?;
    let is_load =
        |row: &usize| code[*row].unit == Unit::VectorMemory && code[*row].has(Traits::LOAD);
    let loads: Vec<_> = code.loop_instructions(nest).into_iter().filter(is_load).collect();
    let shown = ProposedEdit::new(EditKind::LoadAhead, table, &loads, None);
    let shown = shown.given("their addresses are known an iteration ahead");
    Some(Proposal { edits: vec![Edit::LoadAhead(nest)], advice, shown })
}
