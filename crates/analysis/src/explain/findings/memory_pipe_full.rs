//! Vector memory instructions stall before they can even issue.

use super::{Facts, Finding, Words};
use crate::explain::ratio;

const LEAST_SHARE: f64 = 0.15;
/// A wide access takes the pipe about this long anyway.
const LEAST_MEAN_STALL_CYCLES: f64 = 8.0;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let accesses = || facts.accesses().filter(|(_, access, _)| access.kind.is_vector());
    let costs = facts.at_least(LEAST_SHARE, accesses().map(|(row, _, slot)| (row, slot.stall)))?;
    let mean_stall = ratio(costs.total().cycles, accesses().map(|(_, _, slot)| slot.hits).sum());
    let words = Words {
        rule: "memory_pipe_full",
        title: "The memory pipe is full",
        evidence: format!(
            "Vector memory instructions stall for {} before they issue, {mean_stall:.0} cycles each \
             on average.",
            facts.of_wave_time(&costs)
        ),
        advice: "Use fewer, wider and better coalesced accesses. More waves will not help.".into(),
    };
    let suspicion =
        facts.cache_misses("accesses are scattered over cache lines, or miss the cache");
    (mean_stall >= LEAST_MEAN_STALL_CYCLES)
        .then(|| Finding { suspicion, ..facts.finding(&costs, words) })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    #[test]
    fn fires_on_stalled_loads() {
        let script = gfx9(
            "16 * global_load_dword v1, v0, s[0:1] | stall 40\n s_waitcnt vmcnt(0) | stall 400",
        );
        assert_eq!(finding("memory_pipe_full", &script).unwrap().cycles, 16 * 40);
    }

    #[test]
    fn spares_loads_that_issue_at_once_and_are_waited_for() {
        let script =
            gfx9("16 * global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 1000");
        assert_eq!(finding("memory_pipe_full", &script), None);
    }
}
