//! Waves wait for vector loads that they could have issued earlier.

use wavelens_machine::Unit;

use super::facts::named;
use super::gain::Tried;
use super::{Facts, Finding, Words};
use crate::explain::edits::waits;
use crate::explain::{AccessKind, Gain};

/// Below this share of the waves' time, waits for loads are not worth an edit.
const LEAST_SHARE_FOR_AN_EDIT: f64 = 0.02;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let any_waits =
        facts.waits_for(LEAST_SHARE_FOR_AN_EDIT, |each, _| each.kind == AccessKind::Load)?;
    let moved_up = facts.try_earlier(Unit::VectorMemory);
    let loads = match moved_up {
        Some(_) => any_waits,
        None => facts.load_waits().filter(|loads| loads.have_little_cover())?,
    };
    let words = Words {
        rule: "exposed_memory_latency",
        title: if moved_up.is_some() {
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
    Some(
        match moved_up.or_else(|| one_more_buffer(facts, loads.costliest.in_loop?, &finding.advice))
        {
            Some(tried) => finding.cured_by(tried),
            None => finding,
        },
    )
}

/// A buffer costs what the model cannot see, and a real one has gained nothing, so the range
/// starts at 0.
fn one_more_buffer(facts: &Facts<'_>, number: u32, advice: &str) -> Option<Tried> {
    let (nest, _) = facts.table.loop_numbers.iter().find(|(_, each)| **each == number)?;
    let fits = facts.lacks_room_for_a_buffer(number).is_none();
    let tried = facts
        .try_edit(waits::one_iteration_later(facts.table, *nest, advice.into()).filter(|_| fits))?;
    Some(Tried { gain: Gain::at_most(tried.gain.high), ..tried })
}

#[cfg(test)]
mod tests {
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
            "loop 16\n s_barrier\n 60 * v_add_f32 v2, v3, v3\n {between}\n LOAD\n WAIT_LOAD | stall 400\n v_mov_b32 v4, v1\n end"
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
    fn moves_no_load_past_a_store_or_the_load_of_its_address() {
        assert_eq!(moved("STORE"), [None; 3]);
        assert_eq!(moved("LDS_READ\n WAIT_LDS\n v_mov_b32 v0, v1"), [None; 3]);
    }

    #[test]
    fn spares_loads_that_are_mostly_covered_and_waits_for_stores() {
        let covered = "loop 8\n global_load_dword v1, v0, s[0:1]\n 100 * v_add_f32 v2, v2, v2\n s_waitcnt vmcnt(0) | stall 200\n end";
        let stores =
            "loop 8\n global_store_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 400\n end";
        assert_eq!([covered, stores].map(|source| finding(RULE, &gfx9(source))), [None, None]);
    }
}
