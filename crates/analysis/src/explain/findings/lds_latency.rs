//! Waves wait for LDS accesses that are no slower than usual, because they wait at once.

use wavelens_machine::Traits;

use super::facts::named;
use super::lds_pressure::LONG_WAIT_CYCLES;
use super::{Facts, Finding, Words};
use crate::explain::{AccessKind, ratio};

const LEAST_SHARE: f64 = 0.15;
const LEAST_EXPOSED_SHARE: f64 = 0.05;
/// A shorter wait did little more than issue.
const SHORTEST_WAIT_CYCLES: f64 = 12.0;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let waits = facts.waits_for(LEAST_SHARE, |each, time| {
        let cycles = ratio(time.cycles, each.retired);
        each.kind == AccessKind::Lds && (SHORTEST_WAIT_CYCLES..LONG_WAIT_CYCLES).contains(&cycles)
    })?;
    let hits = waits.costs.0.keys().map(|row| facts.table.slot(*row).hits).sum();
    let mean_cycles = ratio(waits.costs.total().cycles, hits);
    let costliest = facts.table.instruction(waits.costliest.row.index());
    let words = Words {
        rule: "exposed_lds_latency",
        title: "Exposed LDS latency",
        evidence: format!(
            "Short waits for LDS take {}, above all for {}. On average one starts {:.0} cycles \
             after its access and lasts {mean_cycles:.0} cycles.",
            facts.of_wave_time(&waits.costs),
            named(&waits.costliest),
            waits.cover_cycles,
        ),
        advice: match () {
            _ if costliest.has(Traits::CROSS_LANE) => {
                "These only move values between lanes: use DPP or v_permlane, which bypass LDS, or \
                 interleave independent reductions."
            }
            _ if costliest.has(Traits::STORE) => {
                "Put other work between the LDS writes and the wait that a barrier needs."
            }
            _ => {
                "Issue the LDS reads of the next step before the arithmetic of this one, and several \
                 together, so that one wait covers them."
            }
        }
        .into(),
    };
    let is_exposed = facts.kernel.share(waits.costs.total().exposed) >= LEAST_EXPOSED_SHARE;
    let finding = facts.finding(&waits.costs, words).with(waits.figures());
    is_exposed.then(|| finding.with([("mean_wait_cycles", mean_cycles)]))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{families, finding};

    fn fires(stall: u32, work: u32) -> [bool; 3] {
        let source = format!(
            "loop 8\n LDS_READ\n WAIT_LDS | stall {stall}\n {work} * v_add_f32 v2, v1, v2\n end"
        );
        families(&source).map(|script| finding("exposed_lds_latency", &script).is_some())
    }

    #[test]
    fn fires_on_a_wait_after_each_read() {
        assert_eq!(fires(64, 8), [true; 3]);
    }

    #[test]
    fn spares_rare_waits_and_leaves_long_ones_to_lds_pressure() {
        assert_eq!([fires(64, 500), fires(400, 8)], [[false; 3]; 2]);
    }
}
