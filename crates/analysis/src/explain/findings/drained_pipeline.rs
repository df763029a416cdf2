//! A wait for 0 blocks on a fresh load whose result is not needed for a long time.

use super::facts::has_little_cover;
use super::{Facts, Finding, Words};
use crate::explain::code::Role;
use crate::explain::{AccessKind, ratio};

const LEAST_SHARE: f64 = 0.05;
/// The result is needed much later if this many cycles of other work come first.
const LEAST_SLACK_CYCLES: f64 = 100.0;
const LONGEST_SEARCH_ROWS: usize = 2048;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let early = facts.charges().filter(|(wait, load, time)| {
        time.cycles > 0
            && load.kind == AccessKind::Load
            && facts.drains(wait, load)
            && has_little_cover(load)
    });
    let avoidable = early.filter_map(|(wait, load, time)| {
        let row = wait.site.row.index();
        let slack = cycles_until_read(facts, row, load.site.row.index())?;
        let most = (slack * load.retired as f64) as u64;
        (slack >= LEAST_SLACK_CYCLES).then(|| (row, time.portion(time.cycles.min(most))))
    });
    let costs = facts.at_least(LEAST_SHARE, avoidable)?;
    let words = Words {
        rule: "drained_pipeline",
        title: "Drained memory pipeline",
        evidence: format!(
            "Waits for 0 block on loads that were just issued, whose registers are first read at \
             least {LEAST_SLACK_CYCLES} cycles of work later. That work could hide {}.",
            facts.of_wave_time(&costs)
        ),
        advice:
            "Wait for a count above 0, or later. Look for the barrier or fence that forced the 0."
                .into(),
    };
    Some(facts.finding(&costs, words))
}

/// The cycles of work between the row `wait` and the first read of what `load` wrote. `None` if
/// there is no such read on the only path that is certain, or the load goes straight to LDS.
fn cycles_until_read(facts: &Facts<'_>, wait: usize, load: usize) -> Option<f64> {
    let (table, mut row, mut cycles) = (facts.table, wait, 0.0);
    let loaded = *table.instruction(load).writes.first()?;
    let has_them =
        |all: &[wavelens_machine::Operand]| all.iter().any(|one| one.shared_with(loaded).is_some());
    for _ in 0..LONGEST_SEARCH_ROWS {
        row = match table.program.code.machine.successors(row) {
            [Some(next), None] | [None, Some(next)] => next,
            [_, Some(back)] if back <= wait && table.loop_of(row).is_some() => back,
            _ => return None,
        };
        let (role, slot, one) =
            (table.program.ops[row].role, table.slot(row), table.instruction(row));
        match role {
            _ if has_them(&one.reads) => return Some(cycles),
            _ if has_them(&one.writes) || one.is_opaque() => return None,
            Role::Wait(_) | Role::Barrier => {}
            _ => cycles += ratio(slot.all().cycles, slot.hits),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    fn with_first_read_after(others: u32, load: &str) -> Option<u64> {
        let source = format!(
            "loop 8\n {load}\n s_waitcnt vmcnt(0) | stall 400\n {others} * v_add_f32 v9, v9, v9\n v_add_f32 v9, v9, v5\n end"
        );
        finding("drained_pipeline", &gfx9(&source)).map(|found| found.cycles)
    }

    #[test]
    fn fires_when_work_could_run_before_the_wait() {
        assert_eq!(
            with_first_read_after(50, "global_load_dwordx4 v[4:7], v0, s[0:1]"),
            Some(8 * 200)
        );
    }

    #[test]
    fn spares_results_that_are_needed_at_once_or_go_to_lds() {
        assert_eq!(with_first_read_after(2, "global_load_dwordx4 v[4:7], v0, s[0:1]"), None);
        assert_eq!(with_first_read_after(50, "buffer_load_dword v5, s[0:3], 0 offen lds"), None);
    }
}
