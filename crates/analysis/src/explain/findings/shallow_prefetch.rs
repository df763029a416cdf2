//! Loads that can move up would gain clearly more from a whole iteration's lead.

use super::facts::Tried;
use super::{Facts, Finding};
use crate::explain::edits::waits;

const LEAST_LEAD: f64 = 0.03;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let moved_up = facts.loads_moved_up()?;
    let tried = one_more_buffer(facts)
        .filter(|it| it.gain.middle() > moved_up.gain.middle() + LEAST_LEAD)?;
    let costs = facts.waits_for_loads();
    let evidence = format!(
        "Waits for vector loads take {}, and moving the loads up within their iteration covers only \
         part of that.",
        facts.of_wave_time(&costs)
    );
    Some(facts.finding_with(
        tried,
        &costs,
        ["shallow_prefetch", "Loads need more than their iteration"],
        evidence,
    ))
}

/// Tries one more buffer for the loop with the costliest wait for loads, if there is room for it.
pub(super) fn one_more_buffer(facts: &Facts<'_>) -> Option<Tried> {
    let (wait, _) = facts.waits_for_loads().0.into_iter().max_by_key(|(_, time)| time.cycles)?;
    let number = facts
        .table
        .loop_of(wait)
        .filter(|number| facts.lacks_room_for_a_buffer(*number).is_none())?;
    let (nest, _) = facts.table.loop_numbers.iter().find(|(_, each)| **each == number)?;
    facts.try_edit(waits::one_iteration_later(
        facts.table,
        *nest,
        facts.advice_to_load_earlier(Some(number)),
    ))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{families, finding};

    fn fires(work_before: u32, work_after: u32) -> [bool; 3] {
        let add = "v_add_f32 v2, v2, v2";
        let source = format!(
            "loop 32\n {work_before} * {add}\n LOAD\n WAIT_LOAD | stall 300\n v_mov_b32 v3, v1\n {work_after} * {add}\n v_mov_b32 v3, v1\n end"
        );
        families(&source).map(|script| finding("shallow_prefetch", &script).is_some())
    }

    #[test]
    fn fires_only_where_moving_up_is_not_enough() {
        assert_eq!([fires(20, 40)[0], fires(90, 1)[0]], [true, false]);
    }
}
