//! Installs the C library, and builds clients against the installation.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use wavelens_testkit::kernels::run;
use wavelens_testkit::program;

use crate::support::{Run, command, files, finish, write};

const CLIENT: &str = r#"#include <rocprof_trace_decoder/rocprof_trace_decoder.h>
#include <stdio.h>
int main(void) {
  rocprof_trace_decoder_version_t version = {0};
  if (rocprof_trace_decoder_get_version(&version)) return 1;
  printf("%u.%u.%u", version.major, version.minor, version.patch);
}
"#;

fn built_library() -> PathBuf {
    env::current_exe().unwrap().with_file_name("librocprof_trace_decoder.so")
}

fn install_from(library: &Path, prefix: &Path) -> Run {
    finish(command().arg("install-decoder").arg(prefix).arg("--library").arg(library))
}

/// A folder with `client.c`, and with an installation in `moved` that was made elsewhere.
fn project() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    assert_eq!(install_from(&built_library(), &root.path().join("first")).code, 0);
    fs::rename(root.path().join("first"), root.path().join("moved")).unwrap();
    write(&root.path().join("client.c"), CLIENT);
    root
}

#[test]
fn it_lays_out_the_vendors_names_and_prints_a_line_that_a_shell_takes() {
    let root = tempfile::tempdir().unwrap();
    let prefix = root.path().join("new/it's $HOME");
    for _ in ["install", "update"] {
        let installed = install_from(&built_library(), &prefix);
        let line = installed.out.lines().last().expect(&installed.err);
        let script = format!("rocprofv3() {{ printf '%s|' \"$@\"; }}; {line}");
        let expected = format!("--att|--att-library-path|{}/lib|--|./program|", prefix.display());
        assert_eq!(run(Command::new("sh").args(["-c", &script])), expected);
    }
    for suffix in ["", ".0", ".0.2", ".0.2.2"] {
        let path = prefix.join(format!("lib/librocprof-trace-decoder.so{suffix}"));
        assert!(fs::read(path).unwrap() == fs::read(built_library()).unwrap());
    }
    assert_eq!(files(&prefix, "").len(), 10);
}

#[test]
fn it_finds_the_library_in_lib_beside_bin() {
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let place = |from: &Path, to: &str| {
        let to = root.path().join(to);
        fs::create_dir(to.parent().unwrap()).unwrap();
        fs::hard_link(from, &to).unwrap();
        to
    };
    let mut command = Command::new(place(env!("CARGO_BIN_EXE_wavelens").as_ref(), "bin/wavelens"));
    command
        .args(["install-decoder", "out"])
        .current_dir(&root)
        .env_remove("WAVELENS_DECODER_LIBRARY");
    let missing = finish(&mut command);
    assert!(missing.code == 1 && missing.err.contains("-p wavelens-capi"), "{}", missing.err);
    place(&built_library(), "lib/librocprof_trace_decoder.so");
    assert_eq!(finish(&mut command).code, 0);
    assert!(root.path().join("out/lib/librocprof-trace-decoder.so").is_file());
}

#[test]
fn it_neither_replaces_nor_installs_another_decoder() {
    let root = tempfile::tempdir().unwrap();
    let other = write(&root.path().join("lib/librocprof-trace-decoder.so"), b"\x7fELF other");
    for (library, prefix) in [(&built_library(), root.path()), (&other, &root.path().join("new"))] {
        let refused = install_from(library, prefix);
        assert!(refused.code == 1 && refused.err.contains(other.to_str().unwrap()));
        assert_eq!(files(root.path(), ""), std::slice::from_ref(&other));
    }
    assert_eq!(fs::read(other).unwrap(), b"\x7fELF other");
}

#[test]
fn a_client_builds_with_cmake() {
    let Some(cmake) = program(&["cmake"]) else { return };
    let root = project();
    let lists = "cmake_minimum_required(VERSION 3.16)
        project(client C)
        find_package(rocprof-trace-decoder 0.3 QUIET)
        if(rocprof-trace-decoder_FOUND)
          message(FATAL_ERROR \"0.2.2 passed for 0.3\")
        endif()
        find_package(rocprof-trace-decoder 0.2 REQUIRED)
        add_executable(client client.c)
        target_link_libraries(client rocprof-trace-decoder::rocprof-trace-decoder)";
    write(&root.path().join("CMakeLists.txt"), lists);
    let prefix = format!("-DCMAKE_PREFIX_PATH={}/moved", root.path().display());
    run(Command::new(&cmake).args(["-B", "build", &prefix]).current_dir(&root));
    run(Command::new(&cmake).args(["--build", "build"]).current_dir(&root));
    assert_eq!(run(&mut Command::new(root.path().join("build/client"))), "0.2.2");
}

#[test]
fn a_client_builds_with_pkg_config() {
    let Some(_) = program(&["pkg-config"]) else { return };
    let root = project();
    let script = "export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig
        cc client.c $(pkg-config --cflags --libs 'rocprof-trace-decoder >= 0.2')
        LD_LIBRARY_PATH=$(pkg-config --variable=libdir rocprof-trace-decoder) ./a.out";
    assert_eq!(run(Command::new("sh").args(["-ec", script]).current_dir(&root)), "0.2.2");
}
