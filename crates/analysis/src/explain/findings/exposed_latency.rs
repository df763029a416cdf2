//! Waves wait for vector loads that they issued only just before.

use super::facts::named;
use super::{Facts, Finding, Words};

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let loads = facts.load_waits().filter(|loads| loads.have_little_cover())?;
    let words = Words {
        rule: "exposed_memory_latency",
        title: "Exposed global-memory latency",
        evidence: format!(
            "Waits for vector loads take {}, above all for {}. On average a wait starts {:.0} cycles after \
             its load and ends {:.0} cycles after it.",
            facts.of_wave_time(&loads.costs),
            named(&loads.costliest),
            loads.cover_cycles,
            loads.latency_cycles,
        ),
        advice: facts.advice_to_load_earlier(loads.costliest.in_loop),
    };
    let suspicion = facts.cache_misses("cache misses or a saturated memory lengthen the loads");
    Some(Finding { suspicion, ..facts.finding(&loads.costs, words).with(loads.figures()) })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    const RULE: &str = "exposed_memory_latency";

    #[test]
    fn fires_on_a_wait_right_after_its_load() {
        let script = gfx9(
            "loop 8\n global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 400\n 25 * v_add_f32 v2, v1, v2\n end",
        );
        let found = finding(RULE, &script).unwrap();
        assert_eq!((found.sites[0].site.address, found.cycles), (0x1004, 8 * 404));
        assert!(
            found.evidence.contains("starts 4 cycles after its load and ends 408"),
            "{found:?}"
        );
        assert!(found.suspicion.unwrap().counters.contains(&"TCC_MISS"));
    }

    #[test]
    fn spares_loads_that_are_mostly_covered_and_waits_for_stores() {
        let covered = "loop 8\n global_load_dword v1, v0, s[0:1]\n 100 * v_add_f32 v2, v2, v2\n s_waitcnt vmcnt(0) | stall 200\n end";
        let stores =
            "loop 8\n global_store_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 400\n end";
        assert_eq!([covered, stores].map(|source| finding(RULE, &gfx9(source))), [None, None]);
    }
}
