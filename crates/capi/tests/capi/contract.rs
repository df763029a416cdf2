//! The symbols, texts and statuses that clients rely on.

use std::fs;
use std::process::Command;

use wavelens_decode::Family;
use wavelens_testkit::kernels::run;
use wavelens_testkit::simulate::{Simulation, loop_kernel};
use wavelens_testkit::{checkout, program};

use crate::lab::{Lab, built_library};

#[test]
fn the_library_exports_what_the_header_declares_and_nothing_else() {
    let Some(nm) = program(&["nm"]) else { return };
    let symbols = run(Command::new(nm).args(["-D", "--defined-only"]).arg(built_library()));
    let mut exported: Vec<_> = symbols.lines().filter_map(|line| line.rsplit(' ').next()).collect();

    let header = checkout().join("include/rocprof_trace_decoder/rocprof_trace_decoder.h");
    let header = fs::read_to_string(header).unwrap();
    let called = header.split([' ', '*', '\n']).filter_map(|word| Some(word.split_once('(')?.0));
    let is_function =
        |name: &&str| name.starts_with("rocprof_trace_decoder_") && !name.ends_with(')');
    let mut declared: Vec<_> = called.filter(is_function).collect();
    exported.sort();
    declared.sort();
    assert_eq!((exported.len(), exported), (14, declared));
}

#[test]
fn wrong_arguments_get_the_documented_statuses() {
    let lab = Lab::new("statuses.c");
    let traces = [Family::Gfx9, Family::Gfx11].map(|family| {
        let simulation = Simulation::new(family, loop_kernel(), 1);
        let trace = Simulation { workgroups: 1, workgroup_waves: 1, ..simulation }.trace();
        lab.file(&format!("{family}.att"), trace)
    });
    let texts = "NONE
Data Lost: The profiler dropped part of the trace due to bandwidth limitations.
Stitch Incomplete: The parser could not fully match a trace token to the underlying disassembly.
Wave incomplete: The trace was cutoff before all waves ended.
INFO_LAST
Unknown info parameter.
*SUCCESS\n*ERROR\n*ERROR_OUT_OF_RESOURCES\n*ERROR_INVALID_ARGUMENT\n*ERROR_INVALID_SHADER_DATA
*ERROR_NOT_IMPLEMENTED\n*LAST\nSTATUS_UNKNOWN\n";
    let texts = texts.replace('*', "ROCPROFILER_THREAD_TRACE_DECODER_STATUS_");
    assert_eq!(run(lab.watched_client().args(traces)), texts);
}

#[test]
fn an_isa_callback_that_lies_costs_at_most_the_addresses() {
    let lab = Lab::new("liar.c");
    for &family in Family::ALL {
        run(lab.client().args(lab.simulated(family)));
    }
    run(lab.watched_client().args(lab.simulated(Family::Gfx9)));
}
