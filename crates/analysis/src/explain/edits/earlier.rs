//! Loads that can be issued earlier in their block, with the arithmetic for their addresses.
//!
//! The compiler can give them other registers, so only true dependences hold them back.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use wavelens_machine::model::Edit;
use wavelens_machine::{Action, Code, Descriptor, Register, RegisterSet, Traits, Unit};

use super::{EditKind, Proposal, ProposedEdit, address, hot_blocks, those};
use crate::explain::rows::Table;

/// A load moves up by no more instructions than this, and by no fewer than that.
const FURTHEST: usize = 400;
const NEAREST: usize = 3;

struct Hoist {
    load: usize,
    /// The instruction in front of which it goes.
    goal: usize,
    /// What works out its address between there and its old place.
    slice: Vec<usize>,
}

/// Moves the loads of `unit` up, as far as `spare_vgprs` more registers allow.
pub(in crate::explain) fn propose(
    table: &Table<'_>,
    unit: Unit,
    spare_vgprs: u32,
) -> Option<Proposal> {
    let code = &table.program.code.machine;
    let (mut goals, mut loads) = (BTreeMap::<usize, usize>::new(), Vec::new());
    // Loads return in order, so those that stream from DRAM should go before those that hit a cache.
    let mut is_cached = BTreeSet::new();
    let is_waited_for = |block: &Range<usize>| block.clone().any(|row| is_load(&code[row], unit));
    // One block makes an edit that can be said in a sentence.
    let block = hot_blocks(table)
        .into_iter()
        .filter(is_waited_for)
        .max_by_key(|block| cycles(table, block))?;
    let mut spare = spare_vgprs;
    for load in block.clone().filter(|row| is_load(&code[*row], unit)) {
        let Some(hoist) = hoist(code, block.start, load) else { continue };
        let moves = |row: &usize| goals.contains_key(row) || hoist.slice.contains(row);
        if (hoist.goal..load).filter(|row| !moves(row)).count() < NEAREST {
            continue;
        }
        let Some(left) = spare.checked_sub(more_vgprs(code, &hoist, &moves)) else { break };
        // LDS reads go up by one wait only, so each needs its registers for no longer than that.
        spare = if unit == Unit::Lds { spare } else { left };
        let shadow = shadow_of_waits(code, block.start, &hoist).unwrap_or(hoist.goal);
        for row in hoist.slice.iter().copied().chain([load]) {
            let stays_with_load = row == load || code[row].writes_register(Register::M0);
            goals.entry(row).or_insert(if stays_with_load { hoist.goal } else { shadow });
            is_cached
                .extend((stays_with_load && !code[load].has(Traits::STREAMING)).then_some(row));
        }
        loads.push(load);
    }
    let goal = goals[loads.first()?];
    let shown = ProposedEdit::new(EditKind::MoveUp, table, &loads, Some(goal));
    let after = match code[goal.saturating_sub(1)].action {
        _ if goal == block.start => "the start of their block",
        Action::Barrier => "just after the barrier",
        Action::Wait(_) => "just after the wait",
        _ => "as soon as their addresses are known",
    };
    let streams = |row: &usize| code[*row].has(Traits::STREAMING);
    let changes_order = !loads.is_sorted_by_key(|row| !streams(row));
    let advice = match unit {
        Unit::Lds => format!(
            "Issue each of {} one wait earlier, into registers of its own.",
            those(table, "LDS read", &loads)
        ),
        _ => {
            let together = loads.iter().all(|load| goals[load] == goal);
            let whither =
                if together { "up to" } else { "as far up as their addresses allow, the first to" };
            let order = if changes_order { ", with the streaming ones first" } else { "" };
            let has_slices = goals.len() > loads.len();
            let addresses = if has_slices { " Work out their addresses before that." } else { "" };
            format!(
                "Move {} {whither} {}, {after}{order}.{addresses}",
                those(table, "load", &loads),
                address(table, goal)
            )
        }
    };
    let into_lds = loads.iter().any(|row| code[*row].has(Traits::INTO_LDS));
    let shown =
        if into_lds { shown.given("no wave still reads the LDS that they fill") } else { shown };
    let mut moves: Vec<_> = goals.into_iter().collect();
    moves.sort_by_key(|(row, _)| changes_order && is_cached.contains(row));
    Some(Proposal { edits: vec![Edit::MoveUp(moves)], advice, shown })
}

/// Loads that a loop only passes on, as to LDS, can be issued in the iteration before, as soon as
/// the last of the old values has been passed on. That needs no second buffer.
pub(in crate::explain) fn into_previous_iteration(table: &Table<'_>) -> Option<Proposal> {
    let code = &table.program.code.machine;
    let is_whole_loop = |block: &Range<usize>| {
        code.loop_of(block.start).is_some_and(|number| code.loops()[number].span == *block)
    };
    let block = hot_blocks(table)
        .into_iter()
        .filter(is_whole_loop)
        .max_by_key(|block| cycles(table, block))?;
    let accesses = || block.clone().filter(|row| code[*row].unit == Unit::VectorMemory);
    let is_plain =
        |row: usize| is_load(&code[row], Unit::VectorMemory) && !code[row].has(Traits::INTO_LDS);
    let is_known_ahead = |load: usize| {
        let sources = code[load].sources().flat_map(|read| read.registers());
        let mut producers = sources.flat_map(|register| code.producers(load, register).producers);
        slice(code, block.start..load).is_ok()
            && producers.all(|it| !block.contains(&it.index) || code[it.index].access.is_none())
    };
    if !accesses().all(|row| is_plain(row) && is_known_ahead(row)) {
        return None;
    }
    let loads: Vec<_> = accesses().collect();
    let is_late_wait = |row: &usize| waits_for(&code[*row], &code[loads[0]]);
    let last_wait = (*loads.last()?..block.end).rfind(is_late_wait)?;
    let uses = |load: &usize| {
        let registers = code[*load].writes.iter().flat_map(|write| write.registers());
        registers.flat_map(|register| code.consumers(*load, register)).collect::<Vec<_>>()
    };
    let uses: Vec<_> = loads.iter().flat_map(uses).collect();
    let is_own = uses.iter().all(|each| !each.is_carried && block.contains(&each.index));
    let goal = uses.iter().map(|each| each.index).max()?.max(last_wait) + 1;
    if !is_own || goal >= block.end {
        return None;
    }
    let advice = format!(
        "Issue {} in the iteration before, at {}, as soon as the old values have been used.",
        those(table, "load", &loads),
        address(table, goal)
    );
    let shown = ProposedEdit::new(EditKind::MoveUp, table, &loads, Some(goal));
    let shown = shown.given("no wave writes that memory while the loop runs");
    Some(Proposal {
        edits: vec![Edit::MoveUp(loads.iter().map(|load| (*load, goal)).collect())],
        advice,
        shown,
    })
}

fn cycles(table: &Table<'_>, block: &Range<usize>) -> u64 {
    block.clone().map(|row| table.slot(row).all().cycles).sum()
}

fn is_load(instruction: &Descriptor, unit: Unit) -> bool {
    instruction.unit == unit && instruction.has(Traits::LOAD)
}

/// Whether an instruction is a wait for the counter of `load`.
fn waits_for(instruction: &Descriptor, load: &Descriptor) -> bool {
    let counters = instruction.limits().zip(load.access);
    counters.is_some_and(|(limits, access)| limits.get(access.queue.0).is_some())
}

/// Where a load can go at the earliest, in a block that starts at `first`.
fn hoist(code: &Code, first: usize, load: usize) -> Option<Hoist> {
    let (unit, into_lds) = (code[load].unit, code[load].has(Traits::INTO_LDS));
    let is_fence = |one: &Descriptor| {
        let may_alias =
            one.has(Traits::STORE | Traits::ATOMIC) && (one.unit == unit || one.has(Traits::FLAT));
        matches!(one.action, Action::Barrier | Action::BarrierSignal)
            || one.is_opaque()
            || one.writes.iter().any(|write| write.first.is_exec())
            || may_alias
            // What the wait covers may be the last use of the buffer.
            || into_lds && waits_for(one, &code[load])
            || unit == Unit::Lds && one.limits().is_some_and(|all| all.each().any(|(counter, _)| Some(counter) != code[load].access.map(|it| it.queue.0)))
    };
    let reach = first.max(load.saturating_sub(FURTHEST))..load;
    let mut goal =
        reach.clone().rfind(|row| is_fence(&code[*row])).map_or(reach.start, |fence| fence + 1);
    if unit == Unit::Lds {
        goal = (goal..load).rfind(|row| waits_for(&code[*row], &code[load]))?;
    }
    loop {
        match slice(code, goal..load) {
            Ok(slice) => return Some(Hoist { load, goal, slice }),
            Err(needed) => goal = needed + 1,
        }
    }
}

/// The instructions among `rows` that the one after them needs; or the row that it has to stay
/// behind, since its address comes from another load.
fn slice(code: &Code, rows: Range<usize>) -> Result<Vec<usize>, usize> {
    let (mut needed, mut slice): (RegisterSet, _) =
        (code[rows.end].sources().collect(), Vec::new());
    for row in rows.clone().rev() {
        let one = &code[row];
        if !one.writes.iter().any(|write| needed.shared_with(*write).is_some()) {
            continue;
        }
        if one.unit == Unit::Matrix || one.access.is_some() && !one.has(Traits::CROSS_LANE) {
            return Err((row..rows.end).find(|later| waits_for(&code[*later], one)).unwrap_or(row));
        }
        one.writes.iter().for_each(|write| needed.remove(*write));
        one.sources().for_each(|read| needed.insert(read));
        slice.push(row);
    }
    // A register that was loaded before these rows is ready only after the wait for it.
    let producers =
        needed.iter().flat_map(|register| code.producers(rows.start, register).producers);
    let is_recent = |row: &usize| {
        code[*row].has(Traits::LOAD | Traits::ATOMIC)
            && code.loop_of(*row) == code.loop_of(rows.start)
    };
    let loads: Vec<_> = producers.map(|reach| reach.index).filter(is_recent).collect();
    let covers = |row: &usize| loads.iter().any(|load| waits_for(&code[*row], &code[*load]));
    rows.rev().find(covers).map_or(Ok(slice), Err)
}

/// The first of the waits and barriers that stand just before the goal, if the addresses can be
/// worked out while the wave would wait there anyway.
fn shadow_of_waits(code: &Code, first: usize, hoist: &Hoist) -> Option<usize> {
    let start =
        (first..hoist.goal).rev().take_while(|row| code[*row].unit == Unit::Internal).last()?;
    slice(code, start..hoist.load).ok().map(|_| start)
}

/// The vector registers that a load holds for longer after the move.
fn more_vgprs(code: &Code, hoist: &Hoist, moves: &dyn Fn(&usize) -> bool) -> u32 {
    let crossed = code.registers_in((hoist.goal..hoist.load).filter(|row| !moves(row)));
    let load = &code[hoist.load];
    let operands =
        load.writes.iter().copied().chain(load.address().filter(|_| !hoist.slice.is_empty()));
    let contested =
        operands.filter(|one| one.first.is_vector() && crossed.shared_with(*one).is_some());
    contested.map(|one| u32::from(one.count)).sum()
}
