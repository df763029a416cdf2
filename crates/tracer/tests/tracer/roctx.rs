//! Marks and ranges, through the real libroctx64 and a double of librocprofiler-sdk-roctx.

use wavelens_tracefile::Kind;

use crate::lab::{Lab, real_roctx, tracer};

fn check_markers(lab: &Lab, options: &[&str]) {
    lab.program("markers.cpp", &[options, &[&tracer()]].concat());
    let trace = lab.trace(&[]);
    assert_eq!(
        trace.outline(),
        [
            "outer",
            "inner in outer",
            "\"quoted\"\n</script>\u{fffd} in inner",
            "roctxMarkA in outer",
            "handed over",
            "elsewhere",
            "cut by the stop...",
            &"x".repeat(40),
        ],
        "{options:?}"
    );
    let [outer, _, mark, _, handed_over, elsewhere, cut, long] = &trace.items[..] else { panic!() };
    assert_eq!([outer.kind, mark.kind], [Kind::ThreadRange, Kind::Mark]);
    assert_eq!(mark.start_ns, mark.end_ns);
    assert_eq!((handed_over.kind, handed_over.thread_id), (Kind::ProcessRange, outer.thread_id));
    assert_ne!(elsewhere.thread_id, outer.thread_id);
    assert!(elsewhere.end_ns <= handed_over.end_ns && cut.end_ns < long.start_ns);
    assert_eq!(long.label.len(), 65_000);
}

#[test]
fn libroctx64() {
    let (Some(lab), Some(roctx)) = (Lab::new(), real_roctx()) else { return };
    check_markers(&lab, &[&roctx]);
}

#[test]
fn sdk_roctx_however_the_program_is_linked() {
    let Some(lab) = Lab::new() else { return };
    let roctx = lab.roctx_double();
    check_markers(&lab, &[&roctx, "-Wl,-z,lazy"]);
    check_markers(&lab, &[&roctx, "-fno-plt", "-Wl,-z,now,-z,relro"]);
    check_markers(&lab, &[&roctx, "-fno-pie", "-no-pie"]);
}

#[test]
fn libroctx64_from_before_the_callback() {
    let Some(lab) = Lab::new() else { return };
    let roctx = lab.library("roctx_double.c", "libroctx64.so.1", &["-Wl,--hash-style=sysv"]);
    check_markers(&lab, &[&roctx]);
}

#[test]
fn a_pause_hides_every_thread_and_keeps_ranges_paired() {
    let Some(lab) = Lab::with_cases() else { return };
    let trace = lab.trace(&["pause"]);
    assert_eq!(
        trace.outline(),
        [
            "roctxGetThreadId",
            "roctxNameOsThread",
            "roctxNameHipDevice",
            "spans the pause",
            "ends in the pause in spans the pause",
            "roctxProfilerPause in ends in the pause",
            "roctxProfilerResume in spans the pause",
            "hipDeviceSynchronize in spans the pause",
        ]
    );
    assert_eq!(trace.process.thread_names[&trace.items[0].thread_id], "trainer");
}
