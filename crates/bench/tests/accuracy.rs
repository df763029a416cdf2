//! The timing model stays as near to real captures as `docs/model.md` says.

use wavelens_bench::accuracy::{self, mean_error, name, real_captures};
use wavelens_testkit::shared;

#[test]
fn stretches_are_within_two_percent() {
    let Some(shared) = shared("") else { return };
    let all: Vec<_> =
        real_captures(&shared).iter().flat_map(|it| accuracy::stretches(it)).collect();
    let error = mean_error(all.iter().map(|each| each.error(each.predicted_cycles())));
    assert!(all.len() >= 36 && error < 0.02, "{error} over {}", all.len());
}

#[test]
fn least_gaps_on_rdna_are_mostly_exact() {
    let Some(shared) = shared("") else { return };
    let mut captures = real_captures(&shared);
    captures.retain(|capture| name(capture).contains("gfx1"));
    let all: Vec<_> = captures.iter().flat_map(|capture| accuracy::gaps(capture)).collect();
    let exact = all.iter().filter(|gap| gap.error() == 0.0).count();
    assert!(all.len() > 400 && 10 * exact > 8 * all.len(), "{exact} of {}", all.len());
}

#[test]
fn no_floor_is_above_a_real_loop() {
    let Some(shared) = shared("") else { return };
    let all: Vec<_> = real_captures(&shared).iter().flat_map(|it| accuracy::loops(it)).collect();
    assert!(all.len() > 15);
    for each in all {
        assert!(each.floor_cycles <= each.mean_cycles, "{each:?}");
    }
}

#[test]
fn the_next_build_is_foretold() {
    let Some(shared) = shared("") else { return };
    let all = accuracy::steps(&shared);
    let errors: Vec<_> = all.iter().map(|step| step.predicted_change - step.real_change).collect();
    assert!(errors[..4].iter().all(|error| error.abs() < 0.03), "{errors:?}");
    assert!(mean_error(errors.clone()) < 0.04, "{errors:?}");
    for step in all.iter().filter(|step| step.real_change.abs() > 0.05) {
        assert!(step.predicted_change * step.real_change > 0.0, "{:?}", step.builds);
    }
    assert!(all[3].predicted_change.abs() < 0.05);
    findings_name_the_changes_that_authors_made_and_what_they_gained(&all);
}

fn findings_name_the_changes_that_authors_made_and_what_they_gained(all: &[accuracy::Step]) {
    let errors = all[..3].iter().map(|step| {
        let (rank, finding) = step.foretelling().unwrap();
        let gain = finding.predicted_gain_share;
        assert!(rank <= 2 && gain.high - gain.low <= 0.15, "{finding:?}");
        gain.middle() + step.elapsed_change
    });
    assert!(mean_error(errors) <= 0.04);
    assert!(all[3].foretelling().is_none_or(|(_, it)| it.predicted_gain_share.high < 0.05));
    assert!(all[2].earlier.bound.as_ref().unwrap().kind.is_memory());
}
