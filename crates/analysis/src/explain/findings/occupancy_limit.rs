//! Latency is exposed, and a resource keeps out the waves that could hide it.

use super::{Costs, Facts, Finding, Words, percent};
use crate::explain::{Limit, Resource};

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let occupancy = &facts.kernel.occupancy;
    let (limits, possible) = (facts.limits_within_reach()?, occupancy.possible.as_ref()?);
    let (waves, more_waves) = (possible.waves_per_simd, possible.next_waves_per_simd?);
    let doubt =
        match facts.kernel.resources.lds_bytes.is_none() || facts.kernel.resources.lds_is_least {
            true => " The capture does not tell all of its LDS, which must leave room too.",
            false => "",
        };
    let waits = facts.waits_that_waves_would_hide()?;
    let names: Vec<_> = limits.iter().map(|limit| limit.resource.label()).collect();
    let steps: Vec<_> = limits.into_iter().map(step).collect();
    let words = Words {
        rule: "occupancy_limit",
        title: "Occupancy is too low to hide the waits",
        evidence: format!(
            "Waits for memory that nothing hides take {} of wave time. A SIMD holds {waves} of {} \
             waves, limited by {}.",
            percent(facts.kernel.share(waits.exposed)),
            possible.slots,
            names.join(" and "),
        ),
        advice: format!("For {more_waves} waves on a SIMD, {}.{doubt}", steps.join(" and ")),
    };
    let gain = 1.0 - waves / more_waves;
    let finding = facts.finding_about(waits.scaled(gain), &Costs::default(), words);
    Some(
        Finding { max_gain_share: gain.min(facts.headroom()), ..finding }
            .with([("waves_per_simd", waves), ("next_waves_per_simd", more_waves)]),
    )
}

fn step(limit: &Limit) -> String {
    let unit = match limit.resource {
        Resource::Lds => "bytes of LDS for a workgroup",
        resource => resource.label(),
    };
    match limit.used.zip(limit.next_step) {
        Some((used, next)) => format!("go from {used} to at most {next} {unit}"),
        None => "use larger workgroups".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    /// Two waves at a time on one SIMD, in `rounds` rounds.
    fn advice(body: &str, vgprs: u32, rounds: i64) -> Option<String> {
        let waves = (0..2 * rounds)
            .map(|wave| ([0, 0, wave as u8 % 2], 100 + wave / 2 * 4000 + wave % 2 * 4));
        let script = gfx9(&format!("loop 8\n {body}\n end")).launch(64, vgprs).waves(waves);
        finding("occupancy_limit", &script).map(|found| found.advice)
    }

    const WAITING: &str = "global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 400";

    #[test]
    fn fires_and_names_the_next_step() {
        assert!(advice(WAITING, 176, 2).unwrap().contains("go from 176 to at most 168 VGPRs."));
    }

    #[test]
    fn spares_busy_pipes_spare_registers_and_grids_that_fit_at_once() {
        assert_eq!(advice("50 * v_add_f32 v0, v0, v0 | stall 4", 176, 2), None);
        assert_eq!(advice(WAITING, 64, 2), None);
        assert_eq!(advice(WAITING, 256, 2), None);
        assert_eq!(advice(WAITING, 176, 1), None);
    }
}
