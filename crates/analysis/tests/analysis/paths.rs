//! Waves that leave at once, among others that work and without any.

use wavelens_analysis::decode::Family;
use wavelens_analysis::explain::{CaveatKind, Options};
use wavelens_analysis::{Capture, OpenOptions};
use wavelens_testkit::script::Script;

use crate::explain::{ADD, explain, saved};

/// Eight waves, one after another on two compute units, of which `leave` says which leave.
fn script(family: Family, leave: &str) -> Script {
    let source = format!(
        "s_nop 0 | stall 40\n s_cbranch_execz | leave {leave}\n 200 * {ADD}\n global_store_dword v0, v2, s[0:1]"
    );
    Script::new(family, &source)
        .waves((0..8).map(|wave| ([wave as u8 % 2, 0, 0], 100 + 1000 * wave)))
}

#[test]
fn figures_are_for_the_waves_that_work() {
    for family in [Family::Gfx9, Family::Gfx11, Family::Gfx12] {
        let script = script(family, "1 1 1 1 1 1 0 0");
        let kernel = explain(&script);
        let groups: Vec<_> = kernel.paths.groups.iter().map(|it| (it.waves, it.works)).collect();
        assert_eq!(groups, [(1, true), (3, false)], "{family}");
        assert_eq!(
            kernel.paths.early.as_ref().unwrap().longest_jump.as_ref().unwrap().address,
            0x1004
        );
        assert_eq!((kernel.waves, kernel.wave_cycles), (1, kernel.paths.groups[0].cycles.max));
        assert_eq!(kernel.parts.iter().map(|part| part.cycles).sum::<u64>(), kernel.wave_cycles);
        assert!(kernel.has(CaveatKind::EarlyExits) && !kernel.has(CaveatKind::MissedTheWork));
        assert_eq!(kernel.wave_details.len(), 4);

        let (folder, mut options) = (saved(&script), Options::default());
        options.all_waves = true;
        let capture = Capture::open(&[folder.path()], &OpenOptions::default()).unwrap();
        let all = capture.dispatches()[0].explain(&options).kernels.remove(0);
        assert_eq!((all.waves, all.has(CaveatKind::EarlyExits)), (4, false));
    }
}

#[test]
fn a_trace_of_only_waves_that_leave_says_where_the_work_was() {
    for (family, advice) in
        [(Family::Gfx9, "--att-target-cu 1 "), (Family::Gfx12, "another --att-target-cu")]
    {
        let kernel = explain(&script(family, "1 0"));
        let caveat = kernel.caveats.iter().find(|it| it.kind == CaveatKind::MissedTheWork).unwrap();
        assert!(caveat.message.contains(advice), "{}", caveat.message);
        assert_eq!(kernel.findings.iter().map(|it| it.rule).collect::<Vec<_>>(), ["uneven_work"]);
    }
}

#[test]
fn a_short_way_that_stores_its_result_is_work_unless_others_live_far_longer() {
    let source =
        format!("global_store_dword v0, v2, s[0:1]\n s_cbranch_execz | leave 1\n 200 * {ADD}");
    assert!(!explain(&Script::new(Family::Gfx9, &source)).has(CaveatKind::MissedTheWork));
    let beside_long_ones = Script::new(Family::Gfx9, &source.replace("leave 1", "leave 1 0"));
    let kernel = explain(&beside_long_ones.waves([([0, 0, 0], 100), ([1, 0, 0], 100)]));
    assert!(kernel.has(CaveatKind::MissedTheWork));
}

#[test]
fn trip_counts_make_no_other_path() {
    let script = Script::new(Family::Gfx9, &format!("loop 1 50\n 9 * {ADD}\n end"));
    let kernel = explain(&script.waves([([0, 0, 0], 100), ([0, 1, 0], 100)]));
    assert_eq!((kernel.paths.count, kernel.waves), (1, 2));
}
