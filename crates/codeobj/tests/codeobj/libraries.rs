//! The choice of a disassembler. Each case runs in a process of its own, with its own environment.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use wavelens_codeobj::{CodeObject, ErrorKind};
use wavelens_testkit::kernels::{self, DebugInfo};
use wavelens_testkit::{program, required};

use crate::{all_instructions, assemble, build};

const CHILD_GPU: &str = "WAVELENS_TEST_GPU";

#[test]
#[ignore = "the other tests of this file run it"]
fn child() {
    let Some(object) = env::var(CHILD_GPU).ok().and_then(|gpu| build(&gpu, DebugInfo::None)) else {
        return;
    };
    match object.disassembler_library() {
        Ok(library) => {
            assert!(all_instructions(&object).iter().any(|one| one.text.starts_with("s_endpgm")));
            println!("chose {library}");
        }
        Err(error) => println!("{:?}: {error}", error.kind()),
    }
}

/// What the child reports. It must end well, with nothing on standard error.
fn choose(gpu: &str, libraries: &[&PathBuf]) -> Option<String> {
    kernels::build(gpu, DebugInfo::None)?;
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", "libraries::child", "--ignored", "--nocapture"]).env(CHILD_GPU, gpu);
    let output = child.env("WAVELENS_LLVM", env::join_paths(libraries).unwrap()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    Some(String::from_utf8(output.stdout).unwrap())
}

fn system_library(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(format!("/usr/lib/{}-linux-gnu/{name}", env::consts::ARCH));
    required(path.exists().then_some(path), name)
}

#[test]
fn an_llvm_that_would_abort_is_passed_over() {
    let Some(old) = system_library("libLLVM-15.so.1") else { return };
    let Some(new) = system_library("libLLVM.so.22.1") else { return };
    let Some(report) = choose("gfx942", &[&old, &new]) else { return };
    assert!(report.contains(&format!("chose {}", new.display())), "{report}");

    let report = choose("gfx90a", &[&old, &new]).unwrap();
    assert!(report.contains(&format!("chose {}", old.display())), "{report}");

    let report = choose("gfx942", &[&old]).unwrap();
    assert!(report.contains("libLLVM-15.so.1: it does not know gfx942"), "{report}");
}

#[test]
fn with_no_library_the_error_says_what_to_install() {
    let Some(report) = choose("gfx942", &[&"/absent/libLLVM.so".into(), &"libm.so.6".into()])
    else {
        return;
    };
    for part in
        ["NoDisassembler", ".hsaco", "apt install", "/absent/libLLVM.so", "libm.so.6: it lacks"]
    {
        assert!(report.contains(part), "{report}");
    }
}

#[test]
fn the_rust_toolchain_serves() {
    let Some(rustc) = program(&["rustc"]) else { return };
    let sysroot =
        PathBuf::from(kernels::run(Command::new(rustc).args(["--print", "sysroot"])).trim());
    let Some(report) = choose("gfx950", &[&sysroot]) else { return };
    assert!(report.contains(&format!("chose {}", sysroot.display())), "{report}");
}

#[test]
fn a_gpu_too_old_to_disassemble_is_an_error() {
    let Some(object) = assemble("gfx700", "s_endpgm") else { return };
    let error = object.instructions(&object.symbols()[0]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoDisassembler);
}

#[test]
fn a_gpu_newer_than_every_library_keeps_its_name_symbols_and_lines() {
    let Some(known) = build("gfx1201", DebugInfo::Full) else { return };
    let mut image = known.image().to_vec();
    image[48] = 0xfe;
    let target = image.windows(9).position(|bytes| bytes == b"--gfx1201").unwrap();
    image[target..][..9].copy_from_slice(b"--gfx9901");

    let object = CodeObject::from_bytes("future", image).unwrap();
    let address = object.symbols()[0].address;
    assert_eq!(object.gpu(), "gfx9901");
    assert_eq!(object.instruction_at(address).unwrap_err().kind(), ErrorKind::NoDisassembler);
    assert!(object.source_at(address).unwrap().contains("kernels.cpp:"));
}
