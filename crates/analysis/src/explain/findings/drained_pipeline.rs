//! A wait blocks on loads whose results are not needed yet.

use super::facts::Tried;
use super::{Costs, Facts, Finding};
use crate::explain::EditKind;
use crate::explain::edits::waits;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let (table, all) = (facts.table, &facts.kernel.waits);
    let proposals = [waits::before_lds_reads(table, all), waits::until_first_use(table, all)];
    let tried = proposals.into_iter().filter_map(|proposal| facts.try_edit(proposal));
    let tried = tried.max_by(Tried::by_gain)?;
    let shown = &tried.proposal.shown;
    let is_changed =
        |(row, _): &(usize, _)| shown.sites.iter().any(|site| site.row.index() == *row);
    let costs: Costs = facts.waits_for_loads().0.into_iter().filter(is_changed).collect();
    let (title, what) = match shown.kind {
        EditKind::LoosenWait => (
            "Drained memory pipeline",
            "Waits for 0 drain loads straight into LDS that were issued for later",
        ),
        _ => ("Waits come too early", "Waits block on loads whose registers are first read later"),
    };
    let evidence = format!("{what}. They take {}.", facts.of_wave_time(&costs));
    Some(facts.finding_with(tried, &costs, ["drained_pipeline", title], evidence))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{explain, families, finding, gfx9};

    const RULE: &str = "drained_pipeline";
    const INTO_LDS: &str = "buffer_load_dword v5, s[0:3], 0 offen lds";

    fn with_first_read_after(others: u32) -> [Option<f64>; 3] {
        let source = format!(
            "loop 16\n LOAD\n WAIT_LOAD | stall 400\n {others} * v_add_f32 v9, v8, v8\n v_add_f32 v9, v9, v1\n end"
        );
        families(&source)
            .map(|script| finding(RULE, &script).map(|found| found.predicted_gain_share.middle()))
    }

    #[test]
    fn fires_when_work_could_run_before_the_wait() {
        // On gfx9, 200 cycles of work in an iteration of 616.
        let [gfx9, gfx11, gfx12] = with_first_read_after(50).map(Option::unwrap);
        assert!(
            (0.28..0.36).contains(&gfx9) && gfx11 > 0.08 && gfx12 > 0.08,
            "{gfx9} {gfx11} {gfx12}"
        );
    }

    #[test]
    fn spares_results_that_are_needed_at_once() {
        assert_eq!(with_first_read_after(1), [None; 3]);
    }

    #[test]
    fn names_the_wait_that_the_compiler_added_to_a_pipeline_and_nothing_else() {
        let source = format!(
            "loop 32\n 6 * {INTO_LDS}\n s_waitcnt vmcnt(6)\n s_barrier\n s_waitcnt vmcnt(0) | stall 500
             ds_read_b32 v1, v0\n s_waitcnt lgkmcnt(0) | stall 40\n 150 * v_add_f32 v2, v1, v1\n end"
        );
        let findings = explain(&gfx9(&source)).findings;
        let findings: Vec<_> =
            findings.into_iter().filter(|each| each.rule != "small_grid").collect();
        let edit = findings[0].edit.as_ref().unwrap();
        assert_eq!(
            (findings[0].rule, edit.sites[0].address, findings[0].suspicion),
            (RULE, 0x1020, None)
        );
        assert!(
            edit.must_hold.is_some() && findings[0].predicted_gain_share.low > 0.2,
            "{findings:?}"
        );
        assert!(findings.iter().all(|each| !each.rule.contains("memory")), "{findings:?}");
    }

    #[test]
    fn names_each_wait_before_an_lds_read_in_a_phase_of_its_own() {
        let phase = format!(
            "s_barrier\n 2 * {INTO_LDS}\n s_waitcnt vmcnt(0) | stall 100\n ds_read_b32 v1, v0\n 150 * v_add_f32 v2, v2, v2\n"
        );
        let found = finding(RULE, &gfx9(&format!("loop 16\n {} end", phase.repeat(4)))).unwrap();
        assert_eq!(found.edit.unwrap().sites.len(), 4);
    }

    #[test]
    fn spares_the_one_wait_before_the_barrier_that_hands_a_buffer_over() {
        let source = format!(
            "loop 16\n 4 * {INTO_LDS}\n s_waitcnt vmcnt(0) | stall 400\n s_barrier\n ds_read_b32 v1, v0\n 50 * v_add_f32 v2, v2, v2\n end"
        );
        assert_eq!(finding(RULE, &gfx9(&source)), None);
    }
}
