//! Waves wait for vector loads that they could have issued earlier.

use super::facts::{Tried, named};
use super::shallow_prefetch::one_more_buffer;
use super::{Facts, Finding, Words};
use crate::explain::{AccessKind, BoundKind};

/// Below this share of the waves' time, waits for loads are not worth an edit.
const LEAST_SHARE_FOR_AN_EDIT: f64 = 0.02;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    facts.waits_for(LEAST_SHARE_FOR_AN_EDIT, |each, _| each.kind == AccessKind::Load)?;
    // The model may wait for loads that the real waves did not wait for.
    let with_waits = |tried: Tried| {
        let is_moved = |row| tried.proposal.shown.sites.iter().any(|site| site.row == row);
        let waits =
            facts.waits_for(LEAST_SHARE_FOR_AN_EDIT / 2.0, |each, _| is_moved(each.site.row))?;
        Some((Some(tried), waits))
    };
    // No lead helps loads that memory cannot deliver any faster.
    let is_saturated = facts.bound() == BoundKind::MemoryThroughput;
    let uncovered =
        || facts.load_waits().filter(|loads| loads.have_little_cover() && !is_saturated);
    let (tried, loads) = (facts.loads_moved_up().cloned().and_then(with_waits))
        .or_else(|| with_waits(one_more_buffer(facts)?))
        .or_else(|| Some((None, uncovered()?)))?;
    let words = Words {
        rule: "exposed_memory_latency",
        title: if tried.is_some() {
            "Loads can be issued earlier"
        } else {
            "Exposed global-memory latency"
        },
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
    let finding = Finding { suspicion, ..facts.finding(&loads.costs, words).with(loads.figures()) };
    Some(match tried {
        Some(tried) => finding.cured_by(tried),
        None => finding,
    })
}

#[cfg(test)]
mod tests {
    use crate::explain::EditKind;
    use crate::explain::lab::{families, finding, gfx9};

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

    fn moved(between: &str) -> [Option<(u64, u64)>; 3] {
        let source = format!(
            "loop 16\n s_barrier\n 60 * v_add_f32 v2, v3, v3\n {between}\n LOAD\n WAIT_LOAD | stall 400\n STORE\n end"
        );
        families(&source).map(|script| {
            let edit = finding(RULE, &script)?.edit?;
            Some((edit.sites[0].address, edit.before?.address))
        })
    }

    #[test]
    fn names_the_place_to_which_a_load_and_its_address_can_move() {
        assert_eq!(moved("v_add_u32 v0, 4, v0"), [Some((0x10f8, 0x1004)); 3]);
    }

    #[test]
    fn moves_a_load_that_heads_its_loop_into_the_iteration_before() {
        let source = "loop 32\n LOAD\n WAIT_LOAD | stall 400\n v_mov_b32 v4, v1\n 90 * v_add_f32 v2, v4, v4\n end";
        for script in families(source) {
            let edit = finding(RULE, &script).unwrap().edit.unwrap();
            assert_eq!((edit.kind, edit.before.unwrap().address), (EditKind::MoveUp, 0x100c));
        }
    }

    #[test]
    fn moves_no_load_past_a_store_or_the_load_of_its_address() {
        assert_eq!(moved("STORE"), [None; 3]);
        assert_eq!(moved("LDS_READ\n WAIT_LDS\n v_mov_b32 v0, v1"), [None; 3]);
    }

    #[test]
    fn asks_for_a_buffer_where_loads_come_first_and_spares_waits_for_stores() {
        let covered = "loop 8\n global_load_dword v1, v0, s[0:1]\n 100 * v_add_f32 v2, v2, v2\n s_waitcnt vmcnt(0) | stall 200\n end";
        let stores =
            "loop 8\n global_store_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 400\n end";
        let [covered, stores] = [covered, stores].map(|source| finding(RULE, &gfx9(source)));
        assert_eq!((covered.unwrap().edit.unwrap().kind, stores), (EditKind::LoadAhead, None));
    }
}
