//! Waves that have finished keep their slots while their last stores are on their way.

use super::{Costs, Facts, Finding, Words, percent};
use crate::explain::Activity;

const LEAST_SHARE: f64 = 0.2;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let kernel = facts.kernel;
    let exit = kernel.exit.as_ref().filter(|exit| kernel.share(exit.cycles) >= LEAST_SHARE)?;
    // Only then does another wave want the slot.
    kernel.occupancy.achieved.filter(|achieved| !achieved.is_single_round)?;
    let time = Facts::time_in(&kernel.parts, |activity| activity == Activity::Exit);
    let costs: Costs = [(exit.stores.first()?.row.index(), time)].into_iter().collect();
    let words = Words {
        rule: "slow_exit",
        title: "Finished waves wait for their stores",
        evidence: format!(
            "A wave cannot end until memory has acknowledged its stores. That takes {:.0} cycles \
             after the last instruction, {} of wave time, in which its slot does nothing.",
            exit.mean_cycles,
            percent(kernel.share(exit.cycles)),
        ),
        advice: "Give each wave several pieces of work, so that one's stores overlap the next \
                 one's loads. That gains nothing if memory is saturated."
            .into(),
    };
    let figures =
        [("mean_exit_cycles", exit.mean_cycles), ("mean_open_stores", exit.mean_open_stores)];
    Some(facts.finding(&costs, words).with(figures))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{families, finding};

    fn fires(ending: &str, rounds: i64) -> [bool; 3] {
        let waves = || (0..rounds).map(|round| ([0; 3], 100 + 2000 * round));
        let scripts = families(&format!("20 * v_add_f32 v1, v1, v1\n {ending}"));
        scripts.map(|script| finding("slow_exit", &script.linger(500).waves(waves())).is_some())
    }

    #[test]
    fn fires_on_a_store_that_holds_up_the_next_wave() {
        assert_eq!(fires("STORE", 2), [true; 3]);
    }

    #[test]
    fn spares_a_single_round_and_an_exit_with_no_store_in_flight() {
        assert_eq!([fires("STORE", 1), fires("s_nop 0", 2)], [[false; 3]; 2]);
    }
}
