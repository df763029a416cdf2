//! A hot loop accesses memory through pointers whose address space the compiler did not know.

use wavelens_machine::Traits;

use super::{Facts, Finding, Words};

const LEAST_SHARE: f64 = 0.02;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let is_hot_flat =
        |row| facts.table.instruction(row).has(Traits::FLAT) && facts.is_in_hot_loop(row);
    let costs = facts.at_least(LEAST_SHARE, facts.cost_of_accesses(is_hot_flat))?;
    let forced = if *facts.target().flat_is_unordered { ", and force waits for 0" } else { "" };
    let words = Words {
        rule: "flat_access",
        title: "flat_ accesses in a hot loop",
        evidence: format!(
            "They and the waits for them take {}. They hold the counters of both vector memory and \
             LDS{forced}.",
            facts.of_wave_time(&costs)
        ),
        advice:
            "Let the compiler know the address space, so that it emits global_ or ds_ instructions."
                .into(),
    };
    Some(facts.finding(&costs, words))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    const ACCESS: &str = "flat_load_dword v2, v[0:1]\n s_waitcnt vmcnt(0) lgkmcnt(0) | stall 400";

    #[test]
    fn fires_in_a_loop_and_counts_each_wait_once() {
        let found = finding("flat_access", &gfx9(&format!("loop 8\n {ACCESS}\n end"))).unwrap();
        assert_eq!(found.cycles, 8 * (4 + 404));
    }

    #[test]
    fn spares_one_outside_the_loop() {
        let source = format!(
            "{ACCESS}\n loop 8\n global_load_dword v2, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 40\n end"
        );
        assert_eq!(finding("flat_access", &gfx9(&source)), None);
    }
}
