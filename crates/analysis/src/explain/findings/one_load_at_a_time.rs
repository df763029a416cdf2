//! A hot loop has a single load in flight whenever it waits.

use std::collections::BTreeSet;

use super::facts::has_little_cover;
use super::{Facts, Finding, Words};
use crate::explain::{AccessKind, Wait};

const LEAST_SHARE: f64 = 0.05;
/// Leaves room for a first iteration that also waits for loads from before the loop.
const MOST_LOADS_FOR_A_WAIT: f64 = 1.2;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let is_single = |wait: &Wait| {
        let loads = wait.operations.iter().filter(|each| each.kind == AccessKind::Load);
        loads.map(|load| load.retired).sum::<u64>() as f64
            <= MOST_LOADS_FOR_A_WAIT * wait.hits as f64
    };
    // The last of a row of waits, for 2, 1 and 0, also retires one load. But that one was issued
    // before the previous wait, among the others.
    let for_loads = facts.charges().filter(|(_, each, _)| each.kind == AccessKind::Load);
    let for_loads: BTreeSet<_> = for_loads.map(|(wait, ..)| wait.site.row.index()).collect();
    let follows_its_load = |wait: &Wait, load: usize| {
        let between = load..wait.site.row.index();
        !between.is_empty() && for_loads.range(between).next().is_none()
    };
    let lone = facts.charges().filter(|(wait, load, time)| {
        time.cycles > 0
            && load.kind == AccessKind::Load
            && facts.drains(wait, load)
            && facts.is_in_hot_loop(wait.site.row.index())
            && has_little_cover(load)
            && is_single(wait)
            && follows_its_load(wait, load.site.row.index())
    });
    let costs =
        facts.at_least(LEAST_SHARE, lone.map(|(wait, _, time)| (wait.site.row.index(), time)))?;
    let words = Words {
        rule: "one_load_at_a_time",
        title: "One load at a time",
        evidence: format!(
            "In a hot loop, waits for 0 find a single load in flight each time, and take {}.",
            facts.of_wave_time(&costs)
        ),
        advice: "Unroll the loop and issue the loads of several iterations together, unless each \
                 address depends on the load before."
            .into(),
    };
    Some(facts.finding(&costs, words))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    const RULE: &str = "one_load_at_a_time";
    const LOAD: &str = "global_load_dword v1, v0, s[0:1]";

    #[test]
    fn fires_on_a_loop_that_waits_for_each_load() {
        let found = finding(
            RULE,
            &gfx9(&format!("loop 8\n {LOAD}\n s_waitcnt vmcnt(0) | stall 400\n end")),
        );
        assert_eq!(found.unwrap().sites[0].site.in_loop, Some(1));
    }

    #[test]
    fn spares_batches_staggered_waits_and_straight_code() {
        for source in [
            format!("loop 8\n 4 * {LOAD}\n s_waitcnt vmcnt(0) | stall 400\n end"),
            format!(
                "loop 8\n 4 * {LOAD}\n s_waitcnt vmcnt(1)\n s_waitcnt vmcnt(0) | stall 400\n end"
            ),
            format!("{LOAD}\n s_waitcnt vmcnt(0) | stall 400"),
        ] {
            assert_eq!(finding(RULE, &gfx9(&source)), None, "{source}");
        }
    }
}
