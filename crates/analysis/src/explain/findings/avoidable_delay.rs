//! Instructions wait for a neighbour although they do not depend on it.

use super::{Costs, Facts, Finding};
use crate::explain::edits::reorder;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let fitted = facts.fitted?;
    let times = fitted.workload().run(&fitted.model.memory).rows();
    let (proposal, cause) = reorder::propose(facts.table, &times)?;
    let tried = facts.try_edit(Some(proposal))?;
    let rows = tried.proposal.shown.sites.iter().map(|site| site.row.index());
    let costs: Costs =
        rows.map(|row| (row, facts.table.slot(row).idle + facts.table.slot(row).stall)).collect();
    let why = cause.explanation().split(':').next().unwrap_or_default();
    let evidence = format!(
        "Instructions that could pass the ones before them are held up for {}, above all waiting {why}.",
        facts.of_wave_time(&costs)
    );
    Some(facts.finding_with(
        tried,
        &costs,
        ["avoidable_delay", "Another order avoids delays"],
        evidence,
    ))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    fn gain(operand: &str) -> Option<f64> {
        let matrix = "v_mfma_f32_32x32x8_f16 v[16:31], v[0:1], v[2:3], v[16:31]";
        let source = format!(
            "loop 16\n {matrix}\n v_pk_add_f32 v[4:5], {operand}, v[6:7] | stall 36\n 12 * v_add_f32 v9, v8, v8\n end"
        );
        finding("avoidable_delay", &gfx9(&source)).map(|found| found.predicted_gain_share.middle())
    }

    #[test]
    fn fires_on_packed_arithmetic_that_can_go_before_a_matrix_instruction() {
        assert!(gain("v[4:5]").unwrap() > 0.25);
    }

    #[test]
    fn spares_one_that_needs_its_result() {
        assert_eq!(gain("v[16:17]"), None);
    }
}
