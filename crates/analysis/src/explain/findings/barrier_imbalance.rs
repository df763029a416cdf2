//! Waves spend long in barriers, waiting for one of them.

use super::facts::named;
use super::{Facts, Finding, Words};
use crate::explain::code::Role;
use crate::explain::{Barrier, ratio};

const LEAST_SHARE: f64 = 0.1;
/// A barrier takes less than this when all waves come at once.
const PASSAGE_CYCLES: f64 = 48.0;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let blocking = || {
        facts
            .kernel
            .barriers
            .iter()
            .filter(|each| ratio(each.cycles, each.arrivals) > PASSAGE_CYCLES)
    };
    let rows = blocking().map(|barrier| barrier.site.row.index());
    let costs = facts.at_least(LEAST_SHARE, rows.map(|row| (row, facts.table.slot(row).own())))?;
    let worst = blocking().next()?;
    let words = Words {
        rule: "barrier_imbalance",
        title: "Waves wait for each other at barriers",
        evidence: format!(
            "Barriers that block take {}. At the costliest, {:#x}, {}.",
            facts.of_wave_time(&costs),
            worst.site.address,
            who_was_late(facts, worst),
        ),
        advice:
            "The barrier is not the cause: shorten or even out what the last wave does before it. \
                 Where groups of waves take turns on purpose, even out their phases."
                .into(),
    };
    let late = worst.mean_late_cycles.map(|cycles| ("mean_late_cycles", cycles));
    Some(facts.finding(&costs, words).with(late))
}

fn who_was_late(facts: &Facts<'_>, barrier: &Barrier) -> String {
    let Some((late, late_start)) = barrier.mean_late_cycles.zip(barrier.mean_late_start_cycles)
    else {
        return "the capture does not show the wave that came last".to_owned();
    };
    let held_by = || barrier.held_by.iter();
    let is_wait = |row: usize| matches!(facts.table.program.ops[row].role, Role::Wait(_));
    let in_waits: u64 =
        held_by().filter(|each| is_wait(each.site.row.index())).map(|each| each.cycles).sum();
    let cause = match held_by().next() {
        _ if 2.0 * late_start > late => format!("it set out {late_start:.0} cycles later"),
        Some(top) if 2.0 * top.cycles as f64 > late => {
            format!("it spends {} cycles more on {}", top.cycles, named(&top.site))
        }
        Some(top) if 2.0 * in_waits as f64 > late && is_wait(top.site.row.index()) => {
            format!(
                "it spends {in_waits} cycles more in waits for memory, such as {}",
                named(&top.site)
            )
        }
        _ => "it loses that over many instructions".to_owned(),
    };
    format!("the last wave comes {late:.0} cycles after the first: {cause}")
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    fn found(waits: &str, barriers: &str) -> Option<crate::explain::Finding> {
        let source = format!(
            "loop 8\n ds_read_b32 v1, v0\n s_waitcnt lgkmcnt(0) | stall {waits}\n s_barrier | stall {barriers}\n end"
        );
        finding("barrier_imbalance", &gfx9(&source).waves([([0, 0, 0], 100), ([0, 1, 0], 100)]))
    }

    #[test]
    fn fires_and_names_what_held_the_last_wave() {
        let evidence = found("100 500", "408 8").unwrap().evidence;
        assert!(
            evidence.contains(
                "400 cycles after the first: it spends 400 cycles more on s_waitcnt at 0x1004"
            ),
            "{evidence}"
        );
    }

    #[test]
    fn spares_barriers_that_only_pass_on_waits_for_memory() {
        let source = "loop 8\n global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 100 500\n s_barrier | stall 408 8\n end";
        assert_eq!(
            finding("barrier_imbalance", &gfx9(source).waves([([0, 0, 0], 100), ([0, 1, 0], 100)])),
            None
        );
    }

    #[test]
    fn spares_waves_that_come_together_however_short_their_loop() {
        assert_eq!(found("0", "24"), None);
    }
}
