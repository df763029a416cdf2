//! What `report` says on the terminal. The browser's tests cover the page.

use wavelens_analysis::decode::Family;
use wavelens_testkit::script::Script;

use crate::support::{command, finish};

#[test]
fn waves_past_the_limit_are_summed_up_in_groups() {
    let folder = tempfile::tempdir().unwrap();
    let waves = (0..40_100).map(|number| ([0, (number % 4) as u8, 0], 100 + 8 * number));
    Script::new(Family::Gfx9, "s_nop 0").waves(waves).save(folder.path(), 1);
    let page = folder.path().join("report.html");
    let run = finish(command().arg("report").arg(folder.path()).arg("-o").arg(&page));
    assert!(run.code == 0 && run.err.contains("100 waves only in groups"), "{}", run.err);
}
