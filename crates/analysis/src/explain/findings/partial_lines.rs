//! Loads use part of each cache line, and the rest is gone before the next iteration wants it.

use super::facts::{Tried, named};
use super::{Facts, Finding};
use crate::explain::ProposedEdit;
use crate::explain::edits::Proposal;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let fitted = facts.fitted.filter(|fitted| !fitted.model.memory.keeps_lines)?;
    let loads = fitted.workload().loads_that_lose_lines();
    let stride = fitted.workload().code().stride_bytes(*loads.first()?)?.abs();
    let line = *facts.target().timing.cache_line_bytes;
    let advice = format!(
        "Read {line} bytes of each row at a time: make the tile deeper along the loop, or lay the \
         data out so that each tile is contiguous."
    );
    let shown = ProposedEdit::whole_lines(facts.table, &loads);
    let gain = fitted.gain(fitted.workload(), |all| all.keeps_lines = true);
    let tried = Tried::if_worth(Proposal { edits: Vec::new(), advice, shown }, gain)?;
    let costs = facts.cost_of_accesses(|row| loads.contains(&row)).collect();
    let evidence = format!(
        "Loads such as {} advance by {stride} bytes in an iteration, so they use that much of each \
         line of {line}. An iteration touches more lines than the first cache holds, so each is \
         fetched again. With their waits they take {}.",
        named(&facts.table.site(loads[0])),
        facts.of_wave_time(&costs),
    );
    let names = ["partial_cache_lines", "Loads use part of each cache line"];
    let finding = facts.finding_with(tried, &costs, names, evidence);
    Some(finding.with([("stride_bytes", stride as f64), ("line_bytes", line.into())]))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{families, finding};

    fn fires(loads: u32, stride: u32) -> [bool; 3] {
        let source = format!(
            "loop 32\n {loads} * global_load_b128 v[4:7], v0, s[0:1]\n WAIT_LOAD | stall 3000
             ds_store_b128 v8, v[4:7]\n v_add_u32 v0, {stride}, v0\n end"
        );
        families(&source).map(|script| finding("partial_cache_lines", &script).is_some())
    }

    #[test]
    fn fires_on_short_rows_that_overflow_the_cache() {
        assert_eq!(
            [fires(24, 32), fires(24, 128), fires(4, 32)],
            [[true; 3], [false; 3], [false; 3]]
        );
    }
}
