//! `wavelens trace` on an unmodified program, Python, which loads the real HIP and ROCTx itself.
#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use wavelens_testkit::{installed, program};
use wavelens_tracefile::read_json;

/// Cargo builds it, as a development dependency, beside the test program.
fn library() -> PathBuf {
    env::current_exe().unwrap().with_file_name("libwavelens_tracer.so")
}

fn trace(folder: &TempDir, options: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavelens"));
    command
        .current_dir(folder)
        .env("WAVELENS_TRACER_LIBRARY", library())
        .arg("trace")
        .args(options);
    command
}

fn python(folder: &TempDir, options: &[&str], script: &str) -> Option<Command> {
    let hip = installed("hip-6.3.3/lib")?.join("libamdhip64.so.6");
    let roctx = installed("rocm-debian/usr/lib/x86_64-linux-gnu")?.join("libroctx64.so.4");
    let prelude = "import ctypes, os, sys, time\nhip, roctx = map(ctypes.CDLL, sys.argv[1:3])\n";
    let mut command = trace(folder, options);
    command.args(["-o", "trace.json", "--"]).arg(program(&["python3"])?);
    command.arg("-c").arg(format!("{prelude}{script}")).args([hip, roctx]);
    Some(command)
}

/// The labels of all records in order of time, and the number of processes.
fn labels(path: &Path) -> (Vec<String>, usize) {
    let mut records = Vec::new();
    let processes = read_json(path, |_, record| {
        records.push((record.start_ns, record.label().to_owned()));
        Ok(())
    });
    records.sort();
    (records.into_iter().map(|(_, label)| label).collect(), processes.unwrap().len())
}

fn files(folder: &TempDir) -> Vec<PathBuf> {
    folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[track_caller]
fn check(output: Output, code: i32, message: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && said.contains(message), "{output:?}");
}

#[test]
fn forks_and_a_crash_end_in_one_trace() {
    let folder = TempDir::new().unwrap();
    let script = "roctx.roctxRangePushA(b'step'); hip.hipFree(None)\n\
        if os.fork() == 0: hip.hipGetLastError(); os._exit(0)\n\
        os.wait(); os.system('true'); hip.hipDeviceSynchronize(); os.kill(os.getpid(), 9)";
    let Some(mut command) = python(&folder, &[], script) else { return };
    check(command.output().unwrap(), 137, "wrote 3 HIP calls and 1 ROCTx record to trace.json");
    let [json] = files(&folder).try_into().unwrap();
    let (labels, processes) = labels(&json);
    assert_eq!(labels, ["step", "hipFree", "hipGetLastError", "hipDeviceSynchronize"]);
    assert_eq!(processes, 2);
}

#[test]
fn only_the_window_is_recorded_and_its_trace_does_not_wait_for_the_exit() {
    // Each mark holds the time just before it, so a slow machine changes nothing that is checked.
    let script = "start, end = (int(os.environ[f'WAVELENS_TRACE_{it}_NS']) for it in ('FROM', 'UNTIL'))\n\
        assert end - start == 500_000_000\n\
        now = lambda: time.clock_gettime_ns(time.CLOCK_BOOTTIME)\n\
        while not os.path.exists('trace.json'):\n \
            before = now(); assert before < end + 100e9\n \
            roctx.roctxMarkA(b'%d' % before); after = now(); time.sleep(0.01)\n \
            if start + 1e6 < before and after < end - 1e6: print(before)\n \
            if after < start - 1e6 or end + 1e6 < before: print(-before)\n\
        roctx.roctxMarkA(b'1'); print(-1)";
    let folder = TempDir::new().unwrap();
    let window = ["--delay", "1", "--duration", "0.5s"];
    let Some(mut command) = python(&folder, &window, script) else { return };
    let output = command.output().unwrap();
    let (labels, _) = labels(&folder.path().join("trace.json"));
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let recorded = labels.iter().any(|label| label == line.trim_start_matches('-'));
        assert_eq!(recorded, !line.starts_with('-'), "{line}");
    }
    check(output, 0, "wrote");
}

#[test]
fn a_signal_reaches_the_program_and_the_trace_is_still_written() {
    let folder = TempDir::new().unwrap();
    // The command is ready for signals once it has written the trace at the end of the duration.
    let script = "while not os.path.exists('trace.json'): time.sleep(0.01)\n\
        os.remove('trace.json'); print(flush=True); time.sleep(100)";
    let Some(mut command) = python(&folder, &["--duration", "0"], script) else { return };
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    check(child.wait_with_output().unwrap(), 143, "ended by SIGTERM");
    assert_eq!(files(&folder), [folder.path().join("trace.json")]);
}

#[test]
fn recovers_what_a_killed_command_left_beside_a_damaged_file() {
    let folder = TempDir::new().unwrap();
    let script = "hip.hipGetLastError(); os.kill(os.getppid(), 9)";
    let Some(mut command) = python(&folder, &[], script) else { return };
    assert_eq!(command.output().unwrap().status.code(), None);
    let [buffers] = files(&folder).try_into().unwrap();
    let recover = |path: &Path| trace(&folder, &["--recover"]).arg(path).output().unwrap();

    let file = buffers.read_dir().unwrap().next().unwrap().unwrap().path();
    check(recover(&file), 0, "wrote 1 HIP call");
    assert_eq!(labels(&file.with_extension("")).0, ["hipGetLastError"]);

    fs::write(buffers.join("empty.wlbuf"), "").unwrap();
    check(recover(&buffers.join("empty.wlbuf")), 1, "empty.wlbuf: not a buffer file");
    check(recover(&buffers), 4, "empty.wlbuf: not a buffer file");
    assert_eq!(labels(&buffers.with_extension("json")).0, ["hipGetLastError"]);
}

#[test]
fn finds_the_library_beside_the_command_or_in_lib() {
    let folder = TempDir::with_prefix_in("with space", env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = |name: &str| folder.path().join(name);
    ["bin", "lib"].iter().for_each(|name| fs::create_dir(path(name)).unwrap());
    fs::hard_link(env!("CARGO_BIN_EXE_wavelens"), path("bin/wavelens")).unwrap();
    let run = || {
        let mut command = Command::new(path("bin/wavelens"));
        command.args(["trace", "grep", "-q", "space.*/libwavelens_tracer", "/proc/self/maps"]);
        command.current_dir(&folder).env_remove("LD_LIBRARY_PATH").output().unwrap()
    };
    check(run(), 1, "WAVELENS_TRACER_LIBRARY");
    fs::copy(library(), path("lib/libwavelens_tracer.so")).unwrap();
    check(run(), 0, "nothing was recorded");
    fs::rename(path("lib/libwavelens_tracer.so"), path("bin/libwavelens_tracer.so")).unwrap();
    check(run(), 0, "to wavelens-trace-");
}

#[test]
fn mistakes_are_named_and_leave_nothing() {
    let folder = TempDir::new().unwrap();
    let run = |options| trace(&folder, options).output().unwrap();
    check(run(&["--", "./absent"]), 1, "cannot run ./absent");
    check(run(&["--delay", "soon", "--", "true"]), 2, "expected seconds");
    check(run(&["-o", ".", "--", "true"]), 1, "not a regular file");
    check(run(&[]), 2, "PROGRAM");
    assert!(files(&folder).is_empty());
    check(run(&["--", "sh", "-c", "exit 42"]), 42, "nothing was recorded");
}
