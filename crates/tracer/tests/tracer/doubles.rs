//! Other versions of HIP, and calls that succeed, through a double.

use crate::lab::{Lab, stderr, succeed, tracer};
use crate::trace::Trace;

fn lab_with(major: u32, definitions: &[&str]) -> Option<Lab> {
    let lab = Lab::new()?;
    let hip = lab.library("hip_double.c", &format!("libamdhip64.so.{major}"), definitions);
    lab.program("with_double.c", &[&hip, &lab.roctx_double(), &tracer()]);
    Some(lab)
}

fn check_full_detail(trace: &Trace) {
    let outline = trace.outline();
    assert_eq!(outline[..3], ["begun", "hipMalloc", "hipModuleLaunchKernel"]);
    assert_eq!(outline[9..], ["hipDeviceSynchronize", "hipMalloc in hipDeviceSynchronize"]);
    let values = |name| trace.items.iter().filter_map(|it| it.argument(name)).collect::<Vec<_>>();
    assert_eq!(values("size"), ["1", "2"]);
    assert_eq!(values("*ptr"), ["0x7000"]);
    assert_eq!(values("kernel_name"), ["first", "first", "other", "_Z4stubv"]);
    assert_eq!(trace.process.warnings, [""; 0]);
}

#[test]
fn hip_5_and_7() {
    for (major, size) in [(5, "-DDATA_BYTES=840"), (7, "-DDATA_BYTES=1520")] {
        let Some(lab) = lab_with(major, &[size]) else { return };
        check_full_detail(&lab.trace(&[]));
    }
}

#[test]
fn a_future_hip_gets_entries_only_until_its_size_is_given() {
    let Some(lab) = lab_with(8, &["-DDATA_BYTES=2000"]) else { return };
    let message = stderr(&succeed(&mut lab.command(&[""; 0])));
    assert!(message.contains("WAVELENS_HIP_DATA_SIZE"), "{message}");
    let trace = Trace::read(&lab.path("trace.json"));
    assert_eq!(trace.calls(), 10);
    assert!(trace.items.iter().all(|it| it.start_ns == it.end_ns && it.arguments.is_empty()));
    assert!(trace.process.warnings[0].contains("no duration"));

    succeed(lab.command(&[""; 0]).env("WAVELENS_HIP_DATA_SIZE", "2000"));
    check_full_detail(&Trace::read(&lab.path("trace.json")));
}

#[test]
fn an_old_hip_gets_one_clear_message() {
    let Some(lab) = lab_with(5, &["-DDATA_BYTES=840", "-DTOO_OLD"]) else { return };
    let message = stderr(&succeed(&mut lab.command(&[""; 0])));
    assert!(message.contains("libamdhip64.so.5 is too old to trace: HIP 5.3.1"), "{message}");
    assert_eq!(message.lines().count(), 1);
    assert_eq!(Trace::read(&lab.path("trace.json")).outline(), ["begun"]);
}

#[test]
fn a_rival_tracer_gets_a_warning() {
    let Some(lab) = Lab::new() else { return };
    let rival = lab.library("roctx_double.c", "libroctracer64.so.4", &[]);
    lab.program("markers.cpp", &[&rival, &tracer()]);
    assert!(stderr(&succeed(&mut lab.command(&[""; 0]))).contains("libroctracer64.so.4 is loaded"));
}

#[test]
fn the_call_in_which_the_program_died_is_recovered() {
    let Some(lab) = lab_with(6, &["-DDATA_BYTES=1520"]) else { return };
    assert_eq!(lab.command(&["die"]).status().unwrap().code(), None);
    let outline = Trace::recover(&lab.path("trace.json.wlbuf")).outline();
    assert_eq!(outline[8..], ["hipLaunchKernel", "hipDeviceSynchronize..."]);
}
