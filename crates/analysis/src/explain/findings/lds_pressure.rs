//! LDS instructions stall, or take far longer than LDS needs.

use super::{Costs, Facts, Finding, Suspicion, Words};
use crate::explain::{AccessKind, ratio};

const LEAST_SHARE: f64 = 0.1;
/// The widest access takes the pipe about this long without any conflict.
const HIGH_STALL_CYCLES: f64 = 16.0;
/// An access that meets no queue is done in well under half of this.
pub(super) const LONG_WAIT_CYCLES: f64 = 200.0;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let stalled = facts.accesses().filter(|(_, access, slot)| {
        access.kind == AccessKind::Lds && ratio(slot.stall.cycles, slot.hits) > HIGH_STALL_CYCLES
    });
    let stalls: Costs = stalled.map(|(row, _, slot)| (row, slot.stall)).collect();
    let waited = facts.charges().filter(|(_, access, time)| {
        access.kind == AccessKind::Lds && ratio(time.cycles, access.retired) >= LONG_WAIT_CYCLES
    });
    let waits: Costs = waited.map(|(_, access, time)| (access.site.row.index(), time)).collect();
    let costs = facts.at_least(LEAST_SHARE, stalls.0.clone().into_iter().chain(waits.0.clone()))?;
    let words = Words {
        rule: "lds_pressure",
        title: "LDS pressure",
        evidence: format!(
            "LDS instructions that stall for over {HIGH_STALL_CYCLES} cycles each take {}, and waits \
             of over {LONG_WAIT_CYCLES} cycles for LDS take {}.",
            facts.of_wave_time(&stalls),
            facts.of_wave_time(&waits),
        ),
        advice:
            "If there are conflicts, pad or swizzle the layout. If not, use LDS less: keep values \
                 in registers, and spread the accesses between other work."
                .into(),
    };
    let counters = &facts.target().counter_names.value.lds;
    let figures =
        [("stall_share", facts.share(stalls.total())), ("wait_share", facts.share(waits.total()))];
    let suspicion = Some(Suspicion { cause: "bank conflicts", counters });
    Some(Finding { suspicion, ..facts.finding(&costs, words).with(figures) })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    fn found(stall: u32, wait: u32) -> Option<crate::explain::Finding> {
        let source = format!(
            "loop 8\n 4 * ds_read_b32 v1, v0 | stall {stall}\n s_waitcnt lgkmcnt(0) | stall {wait}\n end"
        );
        finding("lds_pressure", &gfx9(&source))
    }

    #[test]
    fn fires_on_stalls_or_long_waits_and_names_the_counter() {
        assert_eq!(found(60, 40).unwrap().cycles, 32 * 60);
        assert_eq!(found(0, 400).unwrap().suspicion.unwrap().counters[0], "SQ_LDS_BANK_CONFLICT");
    }

    #[test]
    fn spares_the_ordinary_latency_of_lds() {
        assert_eq!(found(4, 64), None);
    }
}
