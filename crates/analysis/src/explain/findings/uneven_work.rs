//! Some waves have far more to do than others, and the launch lasts as long as they do.

use super::{Costs, Facts, Finding, Words, percent};
use crate::explain::rows::Time;
use crate::explain::{Achieved, CaveatKind, Spread};

const LEAST_IDLE_SHARE: f64 = 0.2;

fn varies(all: &Spread) -> bool {
    all.max >= 2 * all.min && all.std_dev >= 0.25 * all.mean
}

/// What shows that the work is uneven, and what to do about that.
fn cause(facts: &Facts<'_>, achieved: &Achieved) -> Option<(String, &'static str)> {
    const SPLIT: &str = "Even out the work: split the longest items over several workgroups, start \
                         them first, or let persistent workgroups take items from a queue.";
    const SHARE_OUT: &str =
        "Share the work out over more workgroups, and launch none that has nothing to do.";
    let (kernel, lives) = (facts.kernel, achieved.wave_cycles?);
    if let Some(early) = &kernel.paths.early {
        let evidence = format!(
            "{} of the {} traced waves leave after {} instructions, so few workgroups have all the work.",
            early.waves,
            early.waves + kernel.paths.working_instructions?.count,
            early.instructions.max,
        );
        return Some((evidence, SHARE_OUT));
    }
    if kernel.has(CaveatKind::MissedTheWork) && varies(&lives) {
        let evidence = format!(
            "The traced waves leave at once, while others live for up to {} cycles.",
            lives.max
        );
        return Some((evidence, SHARE_OUT));
    }
    let Some(work) = kernel.paths.working_instructions.filter(varies) else {
        // Waves that start together and still leave their compute units empty have unequal lives.
        let evidence = format!(
            "All waves ran at once, and lived for {} to {} cycles. The traced ones ran alike, so \
             those of other compute units have other work, or wait longer for memory.",
            lives.min, lives.max
        );
        // Waves that share a unit with more others live longer for that alone.
        let [fewest, most] = achieved.waves_per_unit.map(|waves| waves as f64);
        let is_beyond_sharing = lives.max as f64 * fewest >= 1.5 * lives.min as f64 * most;
        let shows = achieved.is_single_round && varies(&lives) && is_beyond_sharing;
        return (shows && achieved.used_empty_share > LEAST_IDLE_SHARE)
            .then_some((evidence, SPLIT));
    };
    let repeats = |each: &&crate::explain::Loop| each.trips.as_ref().is_some_and(varies);
    let what = match kernel.loops.iter().filter(repeats).max_by_key(|each| each.cycles) {
        Some(each) => {
            format!("make {} to {} trips of loop {}", each.trips?.min, each.trips?.max, each.number)
        }
        None => format!("run {} to {} instructions", work.min, work.max),
    };
    let life = kernel.cycles_per_wave.filter(varies)?;
    Some((
        format!("The traced waves {what}, and live for {} to {} cycles.", life.min, life.max),
        SPLIT,
    ))
}

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let achieved = facts.single_launch()?;
    let (cause, advice) = cause(facts, &achieved)?;
    let (empty, lives) = (achieved.used_empty_share, achieved.wave_cycles?);
    // In one round no other wave takes the slot of one that has ended.
    let vacated =
        if achieved.is_single_round { 1.0 - lives.mean / lives.max.max(1) as f64 } else { 0.0 };
    let idle = empty.max(vacated.min(facts.headroom()));
    let effect = if idle > empty {
        format!("Their slots lie empty for {} of the launch.", percent(vacated))
    } else {
        format!("Compute units lie empty for {} of the launch.", percent(empty))
    };
    let words = Words {
        rule: "uneven_work",
        title: "Uneven work",
        evidence: format!("{cause} {effect}"),
        advice: advice.into(),
    };
    let cycles = facts.kernel.wave_cycles;
    let finding = facts.finding_about(
        Time { cycles, exposed: cycles }.scaled(idle),
        &Costs::default(),
        words,
    );
    let figures = [
        ("empty_share", empty),
        ("least_wave_cycles", lives.min as f64),
        ("most_wave_cycles", lives.max as f64),
    ];
    (idle > LEAST_IDLE_SHARE).then(|| Finding { max_gain_share: idle, ..finding }.with(figures))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{explain, families};

    /// One wave on each of eight compute units, of which two have a second.
    fn rules(trips: &str) -> Vec<Vec<(&'static str, String)>> {
        let scripts = families(&format!("loop {trips}\n LOAD\n WAIT_LOAD | stall 400\n end"));
        let waves = || (0..10).map(|wave| ([wave.max(2) - 2, 0, wave.min(2)], 100));
        let findings = scripts.map(|script| explain(&script.waves(waves())).findings.into_iter());
        let launch = |rule: &str| ["uneven_work", "small_grid"].contains(&rule);
        findings
            .map(|all| all.filter(|it| launch(it.rule)).map(|it| (it.rule, it.evidence)).collect())
            .into()
    }

    #[test]
    fn one_round_of_unequal_trips_is_uneven_work_and_no_small_grid() {
        for found in rules("1 15 4") {
            let [(rule, evidence)] = &found[..] else { panic!("{found:?}") };
            assert!(
                *rule == "uneven_work" && evidence.contains("make 1 to 15 trips of loop 1"),
                "{evidence}"
            );
        }
    }

    #[test]
    fn spares_equal_trips() {
        assert!(rules("8").concat().iter().all(|(rule, _)| *rule != "uneven_work"));
    }
}
