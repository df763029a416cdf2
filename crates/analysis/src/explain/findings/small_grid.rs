//! There are too few workgroups to fill the GPU, at all or towards the end.

use super::{Costs, Facts, Finding, Words, percent, uneven_work};
use crate::explain::rows::Time;
use crate::explain::{Achieved, Resource, ratio};

const LEAST_EMPTY_SHARE: f64 = 0.2;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let achieved = facts.single_launch()?;
    let is_even = || uneven_work::find(facts).is_none();
    let found = unused_units(facts, &achieved).or_else(|| {
        tail(facts, &achieved).or_else(|| empty_slots(facts, &achieved)).filter(|_| is_even())
    })?;
    Some(found.with([
        ("compute_units", achieved.compute_units as f64),
        ("available_compute_units", achieved.available_compute_units as f64),
        ("empty_share", achieved.empty_share),
    ]))
}

fn words(title: &'static str, evidence: String, advice: &str) -> Words {
    Words { rule: "small_grid", title, evidence, advice: advice.into() }
}

fn about_empty_units(facts: &Facts<'_>, empty_share: f64, words: Words) -> Finding {
    // No wave spends these cycles. They are the waves' time in the same proportion, for ranking.
    let cycles = facts.kernel.wave_cycles;
    let time = Time { cycles, exposed: cycles }.scaled(empty_share);
    Finding { max_gain_share: empty_share, ..facts.finding_about(time, &Costs::default(), words) }
}

fn unused_units(facts: &Facts<'_>, achieved: &Achieved) -> Option<Finding> {
    let Achieved { compute_units: used, available_compute_units: all, empty_share, .. } = *achieved;
    let units = if *facts.target().has_wgps { "WGPs" } else { "compute units" };
    let evidence = format!(
        "The launch reaches {used} of the {all} {units} of the traced shader engines, which so lie \
         empty for {} of its time.",
        percent(empty_share)
    );
    let advice = "Launch more workgroups: smaller tiles, or a reduction split over several. Or run \
                  other work beside it.";
    let words = words("The grid is too small", evidence, advice);
    (1.0 - ratio(used, all) > LEAST_EMPTY_SHARE)
        .then(|| about_empty_units(facts, empty_share, words))
}

fn tail(facts: &Facts<'_>, achieved: &Achieved) -> Option<Finding> {
    let Achieved { empty_share, waves_per_unit: [fewest, most], .. } = *achieved;
    let evidence = format!(
        "Compute units get {fewest} to {most} waves each, and lie empty for {} of the time from the \
         first wave's start to the last one's end.",
        percent(empty_share)
    );
    let advice = "Launch more or smaller workgroups, in a multiple of what the GPU holds at once.";
    let words = words("The grid has a tail", evidence, advice);
    // With equal shares, another size of grid would change nothing.
    (empty_share > LEAST_EMPTY_SHARE && fewest < most)
        .then(|| about_empty_units(facts, empty_share, words))
}

fn empty_slots(facts: &Facts<'_>, achieved: &Achieved) -> Option<Finding> {
    let occupancy = &facts.kernel.occupancy;
    let possible =
        occupancy.possible.as_ref().filter(|_| occupancy.limited_by == [Resource::Grid])?;
    let (peak, room) = (achieved.peak_waves_per_simd, possible.waves_per_simd);
    let bound = if possible.is_upper_bound { "up to " } else { "" };
    let waits = facts.waits_that_waves_would_hide()?;
    let evidence = format!(
        "All waves ran at once, at most {peak} on a SIMD where the resources allow {bound}{room}. Waits for \
         memory that nothing hides take {} of wave time.",
        percent(facts.kernel.share(waits.exposed))
    );
    let gain = 1.0 - f64::from(peak) / room;
    let words = words(
        "The grid is too small to hide the waits",
        evidence,
        "Split the work over more waves.",
    );
    let finding = facts.finding_about(waits.scaled(gain), &Costs::default(), words);
    Some(Finding { max_gain_share: gain.min(facts.headroom()), ..finding })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{families, finding, gfx9};

    const WAITING: &str = "global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 984";
    const BUSY: &str = "248 * v_add_f32 v0, v0, v0";

    /// Waves of 1,000 cycles, dealt to eight compute units in turn.
    fn gain(source: &str, waves: i64) -> Option<f64> {
        let waves = (0..waves).map(|wave| ([wave as u8 % 8, 0, 0], 100 + wave / 8 * 1000));
        finding("small_grid", &gfx9(source).launch(64, 128).waves(waves))
            .map(|found| found.max_gain_share)
    }

    #[test]
    fn fires_on_a_tail_and_on_room_that_waiting_waves_leave() {
        assert_eq!(gain(BUSY, 12), Some(0.25));
        assert_eq!(gain(WAITING, 8), Some(0.75));
    }

    #[test]
    fn fires_on_compute_units_that_no_wave_shows() {
        assert_eq!(gain(BUSY, 2), Some(0.75));
        for script in families("LOAD\n WAIT_LOAD | stall 400") {
            let found = finding("small_grid", &script).unwrap();
            assert!(found.evidence.starts_with("The launch reaches 1 of the "), "{found:?}");
        }
    }

    #[test]
    fn spares_whole_rounds_and_few_waves_that_keep_their_pipes_busy() {
        assert_eq!([gain(WAITING, 16), gain(BUSY, 8)], [None, None]);
    }

    #[test]
    fn spares_a_smaller_gpu_whose_units_each_hold_several_workgroups() {
        let waves = (0..10).map(|wave| ([wave % 5, 0, wave / 5], 100));
        assert_eq!(finding("small_grid", &gfx9(BUSY).waves(waves)), None);
    }
}
