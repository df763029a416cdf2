//! Nothing recorded is lost, whatever the program does.

use std::collections::HashMap;
use std::fs;

use wavelens_tracefile::Recording;

use crate::lab::{Lab, stderr, stdout, succeed};
use crate::trace::Trace;

#[test]
fn eight_threads_of_a_million_calls_lose_none_in_bounded_memory() {
    let Some(lab) = Lab::with_cases() else { return };
    let growth_kib: u64 = stdout(&succeed(&mut lab.command(&["millions"]))).trim().parse().unwrap();
    assert!(growth_kib < 32 << 10, "128 MB of events took {growth_kib} KiB");
    // Counted in the buffer file, since their JSON would take 1.7 GB.
    let mut counts = HashMap::new();
    let process = Recording::open(&lab.path("trace.json.wlbuf")).unwrap().records(|record| {
        assert!(record.name == "hipGetLastError" && !record.unfinished);
        *counts.entry(record.thread_id).or_insert(0) += 1;
        Ok(())
    });
    assert_eq!(process.unwrap().warnings, [""; 0]);
    assert_eq!(counts.into_values().collect::<Vec<u32>>(), [1_000_000; 8]);
}

#[test]
fn a_crash_is_recovered_even_after_another_run() {
    let Some(lab) = Lab::with_cases() else { return };
    assert_eq!(lab.command(&["crash"]).status().unwrap().code(), None);
    assert_eq!(lab.files(".json"), [""; 0]);
    let message = stderr(&succeed(&mut lab.command(&["one call"])));
    assert!(message.contains("trace.earlier.json.wlbuf"), "{message}");
    assert_eq!(Trace::read(&lab.path("trace.json")).calls(), 1);
    let crashed = Trace::recover(&lab.path("trace.earlier.json.wlbuf"));
    assert_eq!((crashed.calls(), crashed.outline()[0].as_str()), (24_000, "doomed..."));
}

#[test]
fn each_forked_child_has_its_own_trace() {
    let Some(lab) = Lab::with_cases() else { return };
    assert_eq!(lab.trace(&["forks"]).calls(), 7);
    let [exited, _parent] = lab.files(".json").try_into().unwrap();
    let child = Trace::read(&lab.path(&exited));
    assert_eq!((exited, child.calls()), (format!("trace.{}.json", child.process.pid), 3));
    assert_eq!(child.items[0].thread_id, u64::from(child.process.pid));
    let [skipped_exit_handlers] = lab.files(".wlbuf").try_into().unwrap();
    assert_eq!(Trace::recover(&lab.path(&skipped_exit_handlers)).calls(), 5);
}

#[test]
fn a_flush_is_whole_while_threads_record() {
    let Some(lab) = Lab::with_cases() else { return };
    let trace = lab.trace(&["flush"]);
    assert_eq!(trace.calls(), 40_000);
    assert!(trace.outline().contains(&"open...".to_owned()));
    assert_eq!(trace.process.warnings, [""; 0]);
}

#[test]
fn destructors_chdir_and_closed_descriptors_lose_nothing() {
    let Some(lab) = Lab::with_cases() else { return };
    let trace = lab.trace(&["destructors"]);
    assert_eq!(trace.calls(), 2003);
    assert_eq!(trace.items[2002].label, "hipDeviceSynchronize");
}

#[test]
fn running_out_of_space_keeps_the_program_and_what_was_recorded() {
    let Some(lab) = Lab::with_cases() else { return };
    let message = stderr(&succeed(&mut lab.command(&["limit"])));
    assert!(message.contains("recording ends early") && message.contains("--recover"), "{message}");
    assert_eq!([lab.files(".json"), lab.files(".partial")], [[""; 0]; 2]);
    let trace = Trace::recover(&lab.path("trace.json.wlbuf"));
    assert!(trace.calls() > 3000 && trace.process.warnings[0].contains("could not grow"));
}

#[test]
fn the_output_path() {
    let Some(lab) = Lab::with_cases() else { return };
    let run = |path| succeed(lab.command(&["one call"]).env("WAVELENS_TRACE_OUTPUT", path));
    run("");
    let [default] = lab.files(".json").try_into().unwrap();
    let pid = Trace::read(&lab.path(&default)).process.pid;
    assert_eq!(default, format!("wavelens-trace-{pid}.json"));

    run("new folder/naïve");
    assert_eq!(Trace::read(&lab.path("new folder/naïve")).calls(), 1);
    assert!(stderr(&run("new folder")).contains("new folder: not a regular file"));

    // Another process is tracing to the same path.
    fs::write(lab.path("shared.json.wlbuf"), "theirs").unwrap();
    let theirs = fs::File::open(lab.path("shared.json.wlbuf")).unwrap();
    theirs.lock().unwrap();
    run("shared.json");
    assert_eq!(lab.files(".wlbuf"), ["shared.json.wlbuf"]);
    assert!(lab.files(".json")[0].starts_with("shared.") && !lab.path("shared.json").exists());
}
