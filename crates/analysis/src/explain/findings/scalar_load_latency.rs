//! Waves wait for scalar loads: their arguments, or pointers and sizes that those lead to.

use wavelens_machine::Unit;

use super::{Facts, Finding, Words, scalar_load_among_lds};
use crate::explain::{AccessKind, ratio};

const LEAST_SHARE: f64 = 0.2;
/// A wait with less of the cycles than this is no round trip of its own.
const LEAST_ROUND_SHARE: f64 = 0.05;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let waits = facts.waits_for(LEAST_SHARE, |each, _| each.kind == AccessKind::Scalar)?;
    let cycles = waits.costs.total().cycles;
    if scalar_load_among_lds::find(facts).is_some_and(|other| 2 * other.cycles > cycles) {
        return None;
    }
    let rounds =
        waits.costs.0.iter().filter(|(_, time)| ratio(time.cycles, cycles) >= LEAST_ROUND_SHARE);
    let rounds: Vec<_> = rounds.map(|(row, _)| *row).collect();
    let per_wave =
        ratio(rounds.iter().map(|row| facts.table.slot(*row).hits).sum(), facts.kernel.waves);
    let chase = rounds.iter().find_map(|wait| chase_at(facts, *wait));
    let cause = chase.map(|[first, second]| {
        let [first, second] = [first, second].map(|row| facts.table.site(row).address);
        format!(" The load at {second:#x} needs the result of that at {first:#x}.")
    });
    let advice = match () {
        _ if waits.costliest.in_loop.is_some() => {
            "Load the value an iteration ahead, or before the loop if it does not change."
        }
        _ if chase.is_some() => {
            "Pass the value itself as an argument, not a pointer to it. Or give each wave more \
             work, since each pays this once."
        }
        _ if rounds.len() > 1 => {
            "Read all arguments together at the start, before any branch. Or give each wave more \
             work, since each pays this once."
        }
        _ => "Give each wave more work, since each pays this once.",
    };
    let can_preload = *facts.target().preloads_arguments && waits.costliest.in_loop.is_none();
    let preload = " -mllvm -amdgpu-kernarg-preload-count=14 puts the first arguments in registers.";
    let words = Words {
        rule: "scalar_load_latency",
        title: "Waves wait for scalar loads",
        evidence: format!(
            "Waits for scalar loads take {}: {per_wave:.0} for each wave, which end {:.0} cycles \
             after their load.{}",
            facts.of_wave_time(&waits.costs),
            waits.latency_cycles,
            cause.unwrap_or_default(),
        ),
        advice: format!("{advice}{}", if can_preload { preload } else { "" }),
    };
    Some(
        facts
            .finding(&waits.costs, words)
            .with(waits.figures())
            .with([("waits_per_wave", per_wave)]),
    )
}

/// A scalar load, and one that `wait` waits for whose address comes from it.
fn chase_at(facts: &Facts<'_>, wait: usize) -> Option<[usize; 2]> {
    let wait = facts.kernel.waits.iter().find(|each| each.site.row.index() == wait)?;
    let loads = wait.operations.iter().filter(|each| each.kind == AccessKind::Scalar);
    loads.map(|load| load.site.row.index()).find_map(|load| {
        let first = *crate::explain::chain::back_from(facts.table, load).rows.last()?;
        (facts.table.instruction(first).unit == Unit::ScalarMemory).then_some([first, load])
    })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{families, finding};

    const RULE: &str = "scalar_load_latency";

    #[test]
    fn fires_and_names_the_load_that_another_needs() {
        let source = "SCALAR s2, s[0:1], 0x0\n WAIT_SCALAR | stall 700\n s_add_u32 s2, s2, 8
            SCALAR s4, s[2:3], 0x0\n WAIT_SCALAR | stall 700\n 20 * v_add_f32 v1, s4, v1";
        for script in families(source) {
            let found = finding(RULE, &script).unwrap();
            assert!(
                found.evidence.ends_with("at 0x100c needs the result of that at 0x1000."),
                "{found:?}"
            );
            assert_eq!(found.figures["waits_per_wave"], 2.0);
        }
    }

    #[test]
    fn spares_arguments_that_a_long_wave_reads_once() {
        let source =
            "SCALAR s2, s[0:1], 0x0\n WAIT_SCALAR | stall 100\n 900 * v_add_f32 v1, s2, v1";
        assert_eq!(families(source).map(|script| finding(RULE, &script)), [None, None, None]);
    }
}
