//! A matrix kernel leaves its matrix unit idle for most of the time.

use std::cmp::Reverse;

use super::{Costs, Facts, Finding, Words, percent};
use crate::explain::cycles::Ledger;
use crate::explain::{Activity, ratio};

const STARVED_BELOW: f64 = 0.5;
const FILLERS_NAMED: usize = 3;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let kernel = facts.kernel;
    let main = kernel.main_loop().filter(|main| main.matrix_instructions > 0);
    let (place, pipes, parts, cycles) = match main {
        Some(main) => (format!("In loop {}", main.number), main.pipes?, &main.parts, main.cycles),
        None => ("Over the kernel".to_owned(), kernel.pipes?, &kernel.parts, kernel.wave_cycles),
    };
    // Where memory or other work sets the pace, an idle unit is only the symptom.
    let floors = kernel.bound.as_ref().and_then(|bound| bound.floors);
    let is_outweighed = floors.is_some_and(|all| all.matrix < STARVED_BELOW * all.binding().1);
    let cannot_be_fed = facts.bound().is_memory() || is_outweighed;
    if pipes.matrix == 0.0 || pipes.matrix >= STARVED_BELOW || cannot_be_fed {
        return None;
    }
    // A stall on a matrix instruction means that the unit is busy, which is the goal.
    let mut fillers: Vec<_> =
        parts.iter().filter(|part| part.activity != Activity::MatrixStall).collect();
    fillers.sort_by_key(|part| Reverse(part.cycles));
    let named = fillers
        .iter()
        .take(FILLERS_NAMED)
        .map(|part| format!("{} {}", part.activity.label(), percent(ratio(part.cycles, cycles))));
    let largest = fillers.first()?.activity;
    let words = Words {
        rule: "starved_matrix_unit",
        title: "Starved matrix unit",
        evidence: format!(
            "{place}, the matrix unit is busy {} of the time. The waves' time there goes to: {}.",
            percent(pipes.matrix),
            named.collect::<Vec<_>>().join(", "),
        ),
        advice: match largest {
            Activity::Issue | Activity::ValuStall | Activity::ScalarStall => {
                "Do more matrix work for each other instruction: larger tiles for each wave, and \
                 address arithmetic moved out of the loop."
            }
            _ => "Overlap the first of those with matrix work, or give each wave a larger tile.",
        }
        .into(),
    };
    // It is the sum of other causes, so it ranks by the largest of them and not above it.
    let time = Facts::time_in(parts, |activity| activity == largest);
    let time = facts
        .load_waits()
        .map(|loads| loads.costs.total())
        .filter(|loads| matches!(largest, Activity::Wait(_)) && loads.exposed < time.exposed)
        .unwrap_or(time);
    let is_in_scope =
        |row| main.is_none_or(|main| kernel.is_within(facts.table.loop_of(row), main.number));
    let rows = Ledger::each_slot(facts.table, &kernel.waits).filter(|(row, _)| is_in_scope(*row));
    let sites: Costs = rows.map(|(row, ledger)| (row, ledger.time(largest))).collect();
    let max_gain_share = kernel.share(cycles) * (1.0 - pipes.matrix);
    Some(Finding { max_gain_share, ..facts.finding_about(time, &sites, words) })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    const MATRIX: &str = "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]";

    #[test]
    fn fires_and_says_what_fills_the_gaps() {
        let source = format!(
            "s_nop 0\n loop 8\n {MATRIX}\n ds_read_b64 v[0:1], v4\n s_waitcnt lgkmcnt(0) | stall 112\n end"
        );
        let evidence = finding("starved_matrix_unit", &gfx9(&source)).unwrap().evidence;
        assert!(
            evidence.contains("busy 25% of the time") && evidence.contains("to: lgkmcnt wait 91%"),
            "{evidence}"
        );
    }

    #[test]
    fn spares_a_kernel_that_waits_for_memory() {
        let source = format!(
            "loop 8\n {MATRIX}\n global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 400\n end"
        );
        assert_eq!(finding("starved_matrix_unit", &gfx9(&source)), None);
    }

    #[test]
    fn spares_a_loop_whose_other_work_would_leave_the_unit_idle_anyway() {
        let source = format!("loop 8\n {MATRIX}\n 40 * v_add_f32 v4, v4, v4\n end");
        assert_eq!(finding("starved_matrix_unit", &gfx9(&source)), None);
    }

    #[test]
    fn spares_stalls_on_a_busy_unit_and_kernels_without_matrix_work() {
        for source in [
            format!("loop 8\n 4 * {MATRIX} | stall 28\n end"),
            "loop 8\n s_nop 7 | stall 28\n end".into(),
        ] {
            assert_eq!(finding("starved_matrix_unit", &gfx9(&source)), None);
        }
    }
}
