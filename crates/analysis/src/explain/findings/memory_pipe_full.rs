//! Vector memory instructions stall before they can even issue.

use super::{Facts, Finding, Words, narrow_accesses};
use crate::explain::{addresses, ratio};

const LEAST_SHARE: f64 = 0.15;
/// A wide access takes the pipe about this long anyway.
const LEAST_MEAN_STALL_CYCLES: f64 = 8.0;
const WIDEST_BYTES: u16 = 16;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let accesses = || facts.accesses().filter(|(_, access, _)| access.kind.is_vector());
    let costs = facts.at_least(LEAST_SHARE, accesses().map(|(row, _, slot)| (row, slot.stall)))?;
    let mean_stall = ratio(costs.total().cycles, accesses().map(|(_, _, slot)| slot.hits).sum());
    let is_mostly = |wanted: &dyn Fn(usize) -> bool| {
        let stalls = costs.0.iter().filter(|(row, _)| wanted(**row)).map(|(_, time)| time.cycles);
        3 * stalls.sum::<u64>() > 2 * costs.total().cycles
    };
    // Then the full pipe is only their symptom.
    let narrow = narrow_accesses::rows(&addresses::narrow_runs(facts.table));
    if is_mostly(&|row| narrow.contains(&row)) {
        return None;
    }
    let advice = if is_mostly(&|row| facts.table.instruction(row).lane_bytes >= WIDEST_BYTES) {
        "The accesses already have 128 bits. Move fewer bytes, let neighbouring lanes share cache \
         lines, or spread the accesses between other work. More waves will not help."
    } else {
        "Use fewer, wider and better coalesced accesses. More waves will not help."
    };
    let words = Words {
        rule: "memory_pipe_full",
        title: "The memory pipe is full",
        evidence: format!(
            "Vector memory instructions stall for {} before they issue, {mean_stall:.0} cycles each \
             on average.",
            facts.of_wave_time(&costs)
        ),
        advice: advice.into(),
    };
    let suspicion = facts.cache_misses("the accesses miss the cache");
    (mean_stall >= LEAST_MEAN_STALL_CYCLES).then(|| Finding {
        suspicion,
        ..facts.finding(&costs, words).with([("mean_stall_cycles", mean_stall)])
    })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{families, finding, gfx9};

    #[test]
    fn fires_on_stalled_loads() {
        let script = gfx9(
            "16 * global_load_dword v1, v0, s[0:1] | stall 40\n s_waitcnt vmcnt(0) | stall 400",
        );
        assert_eq!(finding("memory_pipe_full", &script).unwrap().cycles, 16 * 40);
    }

    #[test]
    fn asks_for_wider_accesses_only_where_there_are_any() {
        for (load, can_widen) in [("LOAD", true), ("global_load_b128 v[4:7], v0, s[0:1]", false)] {
            for script in families(&format!("16 * {load} | stall 40")) {
                let advice = finding("memory_pipe_full", &script).unwrap().advice;
                assert_eq!(advice.contains("wider"), can_widen, "{advice}");
            }
        }
    }

    #[test]
    fn spares_loads_that_issue_at_once_and_are_waited_for() {
        let script =
            gfx9("16 * global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 1000");
        assert_eq!(finding("memory_pipe_full", &script), None);
    }
}
