//! Waves wait for vector loads although they issued them well ahead.

use super::{Facts, Finding, Words};
use crate::explain::{AccessKind, Activity, BoundKind};

/// A load that meets no queue is back sooner, even from memory.
const QUEUEING_CYCLES: f64 = 1000.0;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let bound = facts.bound();
    let loads = match bound {
        // Barriers can pass most of such waits on to other waves.
        kind if kind.is_memory() => {
            let passed_on = Facts::time_in(&facts.kernel.parts, |it| it == Activity::Barrier);
            let least = (0.15 - facts.share(passed_on)).max(0.02);
            facts.waits_for(least, |each, _| each.kind == AccessKind::Load)?
        }
        _ => facts.load_waits()?,
    };
    let is_saturated = bound == BoundKind::MemoryThroughput;
    if loads.have_little_cover() && !is_saturated {
        return None;
    }
    let is_long = loads.latency_cycles >= QUEUEING_CYCLES;
    let words = Words {
        rule: "slow_memory",
        title: if is_saturated {
            "Memory delivers no faster"
        } else {
            "Loads are late although they are issued ahead"
        },
        evidence: format!(
            "Waits for vector loads take {}. On average a wait starts {:.0} cycles after its load, \
             and ends {:.0} cycles after it.",
            facts.of_wave_time(&loads.costs),
            loads.cover_cycles,
            loads.latency_cycles,
        ),
        advice: if is_saturated {
            "Move fewer bytes, or hit the cache more: larger tiles, more reuse, another order of tiles.".into()
        } else if is_long {
            "If memory is saturated, only moving fewer bytes or hitting the cache more helps: larger \
             tiles, more reuse, another order of tiles. If not, allow more loads in flight.".into()
        } else {
            facts.advice_to_load_earlier(loads.costliest.in_loop)
        },
    };
    let suspicion = facts
        .cache_misses("the loads miss the cache and queue for memory bandwidth")
        .filter(|_| is_long);
    Some(Finding { suspicion, ..facts.finding(&loads.costs, words).with(loads.figures()) })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    fn pipelined(depth: u32) -> String {
        format!(
            "loop 16\n global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt({depth}) | stall 400\n end"
        )
    }

    #[test]
    fn fires_when_loads_of_earlier_iterations_block() {
        let found = finding("slow_memory", &gfx9(&pipelined(3))).unwrap();
        assert_eq!(found.cycles, 13 * 404);
    }

    #[test]
    fn spares_loads_that_were_not_issued_ahead() {
        assert_eq!(finding("slow_memory", &gfx9(&pipelined(0))), None);
    }
}
