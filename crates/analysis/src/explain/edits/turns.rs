//! Waves that share a SIMD, and that barriers keep in the same phase of a loop.

use wavelens_machine::Action;
use wavelens_machine::model::{Edit, Workload};

use super::{EditKind, Proposal, ProposedEdit, address};
use crate::explain::rows::Table;

/// For the loop with the index `nest` in the code, which makes `iterations`.
pub(in crate::explain) fn propose(
    table: &Table<'_>,
    workload: &Workload<'_>,
    nest: usize,
    iterations: u64,
) -> Option<Proposal> {
    let code = workload.code();
    let is_barrier = |row: &usize| {
        code[*row].action == Action::Barrier && 2 * table.slot(*row).hits > iterations
    };
    let barriers: Vec<_> = code.loop_instructions(nest).into_iter().filter(is_barrier).collect();
    let shares_simds = workload.workgroup_waves() >= 2 * *code.target().timing.simds as usize;
    if barriers.len() < 2 || !shares_simds || workload.takes_turns(nest) {
        return None;
    }
    let header = code.loops()[nest].header;
    let advice = format!(
        "Let the waves of a SIMD take turns (ping-pong): the later half of the workgroup passes one \
         more barrier before the loop at {}, and the other half one more after it. One half then \
         loads while the other computes.",
        address(table, header)
    );
    let shown = ProposedEdit::new(EditKind::TakeTurns, table, &barriers, Some(header));
    let shown = shown.given("the LDS buffers allow the halves to be one barrier apart");
    Some(Proposal { edits: vec![Edit::TakeTurns(nest)], advice, shown })
}
