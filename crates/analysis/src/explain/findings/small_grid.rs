//! There are too few workgroups to fill the GPU, at all or towards the end.

use super::{Costs, Facts, Finding, Words, percent};
use crate::explain::rows::Time;
use crate::explain::{Achieved, CaveatKind, Resource};

const LEAST_EMPTY_SHARE: f64 = 0.2;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let achieved =
        facts.kernel.occupancy.achieved.filter(|_| !facts.kernel.has(CaveatKind::LostData))?;
    empty_units(facts, &achieved).or_else(|| empty_slots(facts, &achieved))
}

fn words(evidence: String) -> Words {
    let advice = "Launch more or smaller workgroups, in a multiple of what the GPU holds at once.";
    Words {
        rule: "small_grid",
        title: "The grid is too small, or has a tail",
        evidence,
        advice: advice.into(),
    }
}

fn empty_units(facts: &Facts<'_>, achieved: &Achieved) -> Option<Finding> {
    let Achieved { empty_share, engines, engines_without_waves, .. } = *achieved;
    let unused = match engines_without_waves {
        0 => String::new(),
        unused => format!(" Of the {engines} traced shader engines, {unused} got no wave."),
    };
    let evidence = format!(
        "Compute units lie empty for {} of the time from the first wave's start to the last one's end.{unused}",
        percent(empty_share)
    );
    // No wave spends these cycles. They are the waves' time in the same proportion, for ranking.
    let cycles = facts.kernel.wave_cycles;
    let time = Time { cycles, exposed: cycles }.scaled(empty_share);
    let finding = facts.finding_about(time, &Costs::default(), words(evidence));
    (empty_share > LEAST_EMPTY_SHARE && achieved.launches <= 1)
        .then_some(Finding { max_gain_share: empty_share, ..finding })
}

fn empty_slots(facts: &Facts<'_>, achieved: &Achieved) -> Option<Finding> {
    let occupancy = &facts.kernel.occupancy;
    let possible =
        occupancy.possible.as_ref().filter(|_| occupancy.limited_by == [Resource::Grid])?;
    let (peak, room) = (achieved.peak_waves_per_simd, possible.waves_per_simd);
    let waits = facts.waits_that_waves_would_hide()?;
    let evidence = format!(
        "All waves ran at once, at most {peak} on a SIMD where the resources allow {room}. Waits for \
         memory that nothing hides take {} of wave time.",
        percent(facts.kernel.share(waits.exposed))
    );
    let gain = 1.0 - f64::from(peak) / room;
    let finding = facts.finding_about(waits.scaled(gain), &Costs::default(), words(evidence));
    Some(Finding { max_gain_share: gain.min(facts.headroom()), ..finding })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    const WAITING: &str = "global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 984";
    const BUSY: &str = "248 * v_add_f32 v0, v0, v0";

    /// Waves of 1,000 cycles, dealt to two compute units in turn.
    fn gain(source: &str, waves: i64) -> Option<f64> {
        let waves = (0..waves).map(|wave| ([wave as u8 % 2, 0, 0], 100 + wave / 2 * 1000));
        finding("small_grid", &gfx9(source).launch(64, 128).waves(waves))
            .map(|found| found.max_gain_share)
    }

    #[test]
    fn fires_on_a_tail_and_on_room_that_waiting_waves_leave() {
        assert_eq!(gain(BUSY, 3), Some(0.25));
        assert_eq!(gain(WAITING, 2), Some(0.75));
    }

    #[test]
    fn spares_whole_rounds_and_few_waves_that_keep_their_pipes_busy() {
        assert_eq!([gain(WAITING, 4), gain(BUSY, 2)], [None, None]);
    }
}
