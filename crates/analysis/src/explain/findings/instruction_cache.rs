//! Waves have nothing to issue where code is run for the first time, or in a loop that outgrows
//! the instruction cache.

use super::{Facts, Finding, Suspicion, Words};
use crate::explain::ratio;
use crate::explain::rows::{Slot, Time};

const LEAST_SHARE: f64 = 0.05;
/// A jump within cached code leaves a shorter gap.
const FETCH_CYCLES: f64 = 64.0;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let cache_bytes = u64::from(*facts.target().instruction_cache_bytes);
    let overflows = |row: usize, slot: &Slot| {
        let around = facts.table.loop_of(row).and_then(|number| facts.kernel.numbered_loop(number));
        around.is_some_and(|around| around.code_bytes > cache_bytes)
            && ratio(slot.idle.cycles, slot.hits) >= FETCH_CYCLES
    };
    let gaps = facts.table.rows().filter_map(|(row, _, slot)| {
        Some((
            row,
            if overflows(row, slot) { slot.idle } else { first_time_only(facts, row, slot)? },
        ))
    });
    let costs = facts.at_least(LEAST_SHARE, gaps)?;
    let is_in_loop = costs.0.keys().any(|row| overflows(*row, &facts.table.slot(*row)));
    let (place, advice) = if is_in_loop {
        (
            "in a loop that is larger than the instruction cache",
            "Unroll less, so that the loop fits.",
        )
    } else {
        (
            "before code that their compute unit had not run yet, and not when it runs again",
            "This is paid once for each launch: give a launch more work, or make the code shorter.",
        )
    };
    let words = Words {
        rule: "instruction_cache_misses",
        title: "Waves wait for their code",
        evidence: format!("Waves are idle {place}. That takes {}.", facts.of_wave_time(&costs)),
        advice: advice.into(),
    };
    let suspicion = Some(Suspicion {
        cause: "instruction-cache misses",
        counters: &facts.target().counter_names.value.instruction_cache,
    });
    Some(Finding { suspicion, ..facts.finding(&costs, words) })
}

/// The gaps before a row's first executions, less what its later executions have too.
fn first_time_only(facts: &Facts<'_>, row: usize, slot: &Slot) -> Option<Time> {
    let cold = facts.cold.get(&row).filter(|cold| cold.hits < slot.hits)?;
    let usual = ratio(slot.idle.cycles.saturating_sub(cold.idle_cycles), slot.hits - cold.hits);
    let extra = ratio(cold.idle_cycles, cold.hits) - usual;
    (extra >= usual.max(FETCH_CYCLES)).then(|| slot.idle.portion((extra * cold.hits as f64) as u64))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    fn cycles(gap: &str, others: u32) -> Option<u64> {
        let source = format!(
            "s_mov_b32 s0, 0\n loop 4\n v_add_f32 v0, v0, v0 | {gap}\n {others} * v_add_f32 v1, v1, v1\n end"
        );
        finding("instruction_cache_misses", &gfx9(&source)).map(|found| found.cycles)
    }

    #[test]
    fn fires_on_a_gap_that_later_executions_lack_and_in_a_huge_loop() {
        assert_eq!(cycles("cold 800", 20), Some(800));
        assert_eq!(cycles("idle 8000", 17_000), Some(4 * 8000));
    }

    #[test]
    fn spares_a_gap_that_every_execution_of_a_small_loop_has() {
        assert_eq!(cycles("idle 800", 20), None);
    }
}
