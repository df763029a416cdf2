//! Barriers keep the waves of a SIMD in the same phase, so that they all load and then all compute.

use super::{Costs, Facts, Finding};
use crate::explain::edits::turns;
use crate::explain::fitted::leading_loop;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let (nest, main) =
        leading_loop(facts.kernel, facts.table).filter(|(_, main)| main.unrolled.is_none())?;
    let tried = facts.try_edit(turns::propose(
        facts.table,
        facts.fitted?.workload(),
        nest,
        main.iterations,
    ))?;
    let rows = tried.proposal.shown.sites.iter().map(|site| site.row.index());
    let costs: Costs = rows.map(|row| (row, facts.table.slot(row).own())).collect();
    let evidence = format!(
        "The barriers of loop {} keep the waves of a SIMD in the same phase, so none computes while \
         they issue their loads and wait. Those barriers take {}.",
        main.number,
        facts.of_wave_time(&costs)
    );
    Some(facts.finding_with(
        tried,
        &costs,
        ["waves_in_step", "The waves of a SIMD work in step"],
        evidence,
    ))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    fn fires(waves_per_simd: u8) -> bool {
        let matrix = "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3] | stall 28";
        let source =
            format!("loop 16\n s_barrier\n 30 * {matrix}\n s_barrier\n 120 * s_nop 0\n end");
        let waves = (0..4 * waves_per_simd).map(|wave| ([0, wave % 4, wave / 4], 100));
        finding(
            "waves_in_step",
            &gfx9(&source).launch(256 * u32::from(waves_per_simd), 64).waves(waves),
        )
        .is_some()
    }

    #[test]
    fn fires_only_where_a_workgroup_has_two_waves_on_a_simd() {
        assert_eq!([fires(2), fires(1)], [true, false]);
    }
}
