//! Calls before and after `main`, and unloading.

use std::fs;

use wavelens_decode::write::TraceWriter;
use wavelens_decode::{Category, CodeRange, Family, Place};
use wavelens_testkit::kernels::{self, run};
use wavelens_testkit::shared;

use crate::lab::{LIBRARY, Lab};

/// What `code_objects.cpp` and `unload.c` load the kernel as.
const LOADED: CodeRange = CodeRange { id: 7, base: 0x7f00_0000_0000, size: 1 << 20 };

/// Writes `kernel.hsaco`, and traces of it with and without the announcement.
fn write_kernel(lab: &Lab) -> Option<()> {
    let source = ".text\n.globl k\n.p2align 8\n.type k,@function\nk:\ns_mov_b32 s0, 0x12345678
        v_mov_b32 v0, s0\nds_read_b32 v0, v0\ns_endpgm\n.size k, .-k\n";
    let image = fs::read(kernels::assemble("gfx942", source)?).unwrap();
    lab.file("kernel.hsaco", &image);
    let object = wavelens_codeobj::CodeObject::from_bytes("kernel", image).unwrap();
    for name in ["announced.att", "raw.att"] {
        let (mut writer, place) = (TraceWriter::new(Family::Gfx9), Place::default());
        if name == "announced.att" {
            writer.load_code(LOADED, true);
        }
        writer.dispatch(LOADED.base + object.symbols()[0].address, [64, 1, 1], [0, 0]);
        writer.at(100).start_wave(place).at(120).issue(place, Category::Salu);
        writer.at(140).issue(place, Category::Valu).at(160).issue(place, Category::Lds);
        writer.at(180).issue(place, Category::Message).at(200).end_wave(place);
        lab.file(name, writer.finish());
    }
    Some(())
}

#[test]
fn amds_lifetime_scenario_passes_unchanged() {
    let Some(scenario) = shared("scenarios/api_lifetime_test.cpp") else { return };
    let lab = Lab::new(scenario);
    run(&mut lab.client());
    run(&mut lab.watched_client());
}

#[test]
fn loaded_code_objects_serve_before_during_and_after_main() {
    let lab = Lab::new("code_objects.cpp");
    let Some(()) = write_kernel(&lab) else { return };
    // LLVM stays loaded, and keeps blocks of its own.
    assert_eq!(run(&mut lab.watched_for_leaks("definite,indirect")), "after main\n");
    assert_eq!(run(lab.client().env("WAVELENS_LLVM", "absent")), "no disassembler\n");
}

#[test]
fn unloading_leaves_no_thread_destructor_or_memory() {
    let lab = Lab::new("unload.c");
    let [_, trace] = lab.simulated(Family::Gfx12);
    run(lab.watched_client().arg(LIBRARY).arg(trace).env("SQTT_LOGGING", "1"));
    let Some(()) = write_kernel(&lab) else { return };
    run(lab.client().args([LIBRARY, "announced.att", "kernel.hsaco"]));
}
