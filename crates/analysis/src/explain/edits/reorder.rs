//! Instructions that wait for a neighbour which they do not depend on, and can pass.

use std::collections::BTreeMap;

use wavelens_machine::model::{Cause, Edit, RowTime};
use wavelens_machine::{Code, Descriptor, Traits, Unit};

use super::{EditKind, Proposal, ProposedEdit, address, hot_blocks};
use crate::explain::rows::Table;

const FURTHEST: usize = 12;
const EXAMPLES: usize = 2;

/// `times` are those of the model, which knows the cause of each delay.
pub(in crate::explain) fn propose(
    table: &Table<'_>,
    times: &BTreeMap<usize, RowTime>,
) -> Option<(Proposal, Cause)> {
    let code = &table.program.code.machine;
    let (mut goals, mut moves) = (BTreeMap::new(), Vec::new());
    for block in hot_blocks(table) {
        for (row, time) in times.range(block.clone()) {
            let hazards = time.cycles.iter().filter(|(cause, _)| cause.is_hazard());
            let Some((cause, cycles)) = hazards.max_by_key(|(_, cycles)| *cycles) else { continue };
            let reach = block.start.max(row.saturating_sub(FURTHEST))..*row;
            let can_pass = |other: &usize| {
                let one = &code[*other];
                let is_alu = matches!(one.unit, Unit::Matrix | Unit::Valu | Unit::Salu);
                (is_alu || goals.contains_key(other)) && one.conflict_with(&code[*row]).is_none()
            };
            let passed: Vec<_> = reach.rev().take_while(can_pass).collect();
            let Some(goal) = passed
                .into_iter()
                .find(|goal| !goals.contains_key(goal) && escapes(code, *goal, cause))
            else {
                continue;
            };
            goals.insert(*row, goal);
            moves.push((cycles, cause, *row, goal));
            // Accesses that followed it at once would be delayed in its place.
            for next in (row + 1..block.end)
                .take_while(|next| is_access(&code[*row]) && is_access(&code[*next]))
            {
                if (goal..*row).any(|other| {
                    !goals.contains_key(&other) && code[other].conflict_with(&code[next]).is_some()
                }) {
                    break;
                }
                goals.insert(next, goal);
            }
        }
    }
    moves.sort_unstable_by_key(|(cycles, ..)| std::cmp::Reverse(*cycles));
    let (_, cause, _, first_goal) = *moves.first()?;
    let examples = moves.iter().take(EXAMPLES).map(|(_, _, row, goal)| {
        format!(
            "{} at {} before {}",
            code[*row].mnemonic,
            address(table, *row),
            address(table, *goal)
        )
    });
    let more = moves
        .len()
        .checked_sub(EXAMPLES)
        .filter(|more| *more > 0)
        .map(|more| format!(", and {more} more likewise"));
    let advice = format!(
        "Move {}{}. __builtin_amdgcn_sched_group_barrier sets such an order.",
        examples.collect::<Vec<_>>().join(", "),
        more.unwrap_or_default()
    );
    let rows: Vec<_> = moves.iter().map(|(_, _, row, _)| *row).collect();
    let shown = ProposedEdit::new(EditKind::Reorder, table, &rows, Some(first_goal));
    Some((
        Proposal { edits: vec![Edit::MoveUp(goals.into_iter().collect())], advice, shown },
        cause,
    ))
}

fn is_access(instruction: &Descriptor) -> bool {
    matches!(instruction.unit, Unit::Lds | Unit::VectorMemory)
}

/// Whether an instruction in front of `goal` is rid of its delay.
fn escapes(code: &Code, goal: usize, cause: Cause) -> bool {
    let before = || code.instructions()[..goal].iter().rev();
    match cause {
        Cause::ValuToMemory => {
            before().next().is_some_and(|one| is_access(one) || one.limits().is_some())
        }
        Cause::ValuToScalar => {
            code[goal].has(Traits::WRITES_SCALAR)
                && !before().take(4).any(|one| one.has(Traits::WRITES_SCALAR))
        }
        Cause::PackedBesideMatrix => {
            code[goal].unit == Unit::Matrix && !before().take(4).any(|one| one.unit == Unit::Matrix)
        }
        _ => false,
    }
}
