//! `s_nop` instructions, which the compiler puts between dependent ones, take much time.

use super::{Facts, Finding, Words};
use wavelens_machine::Action;

const LEAST_EXPOSED_SHARE: f64 = 0.05;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let table = facts.table;
    // What an `s_nop` takes beyond its count is a jump, a sleep or a barrier before it.
    let padding = table.rows().filter_map(|(row, _, slot)| {
        let Action::Nop(count) = table.instruction(row).action else { return None };
        let asked = (u64::from(count) + 1) * u64::from(*facts.target().turn_cycles);
        Some((row, slot.own().portion(slot.own().cycles.min(asked.saturating_mul(slot.hits)))))
    });
    let costs = facts.at_least(LEAST_EXPOSED_SHARE, padding)?;
    let words = Words {
        rule: "hazard_padding",
        title: "Hazard padding",
        evidence: format!("The pauses that s_nop asks for take {}.", facts.of_wave_time(&costs)),
        advice: "Interleave independent work, such as a second accumulator, between the dependent \
                 instructions."
            .into(),
    };
    let is_exposed = facts.kernel.share(costs.total().exposed) >= LEAST_EXPOSED_SHARE;
    is_exposed.then(|| facts.finding(&costs, words))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    #[test]
    fn fires_on_long_pauses() {
        let script = gfx9("loop 8\n v_add_f32 v0, v0, v0\n s_nop 7 | stall 28\n end");
        assert_eq!(finding("hazard_padding", &script).unwrap().cycles, 8 * 32);
    }

    #[test]
    fn spares_a_pause_that_the_matrix_unit_hides_and_one_that_only_seems_long() {
        for source in [
            "loop 8\n v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, a[0:15]\n s_nop 14 | stall 56\n end",
            "loop 8\n v_add_f32 v0, v0, v0\n s_nop 0 | stall 400\n end",
        ] {
            assert_eq!(finding("hazard_padding", &gfx9(source)), None, "{source}");
        }
    }
}
