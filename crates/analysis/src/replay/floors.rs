//! Floors that hold whichever GPU ran the code.

use wavelens_machine::model::{Body, Floors, Workload};
use wavelens_machine::{Assumption, Choice, Code, Target};

/// The GPUs besides the assumed one that fit a capture, and that the model knows well.
pub(crate) fn other_targets(choice: &Choice) -> Vec<&'static Target> {
    let Some(Assumption::SeveralFit(all)) = &choice.assumption else { return Vec::new() };
    all.iter().copied().filter(|other| other.is_calibrated && *other != choice.target).collect()
}

/// The floors of `body`, each lowered by what one of `others` would save. `text` gives a row's.
pub(crate) fn least_floors<'t>(
    workload: &Workload<'_>,
    body: &Body,
    sharing: [f64; 2],
    others: &[&'static Target],
    text: impl Fn(usize) -> &'t str,
) -> Floors {
    let on = |target| {
        let code = Code::from_lines(target, body.rows().map(|(row, _)| text(row)));
        let counts =
            body.rows().map(|(_, count)| count).enumerate().take(code.instructions().len());
        Body::of_rows(&code, counts, workload.lanes()).floors(&code, sharing)
    };
    let mut least = body.floors(workload.code(), sharing);
    let stated = least;
    for other in others {
        let (ours, theirs) = (on(workload.code().target()), on(other));
        let lower = |floor: fn(&Floors) -> f64| {
            floor(&least).min(floor(&stated) - floor(&ours) + floor(&theirs))
        };
        [least.matrix, least.valu, least.issue, least.lds] = [
            lower(|all| all.matrix),
            lower(|all| all.valu),
            lower(|all| all.issue),
            lower(|all| all.lds),
        ];
    }
    least
}
