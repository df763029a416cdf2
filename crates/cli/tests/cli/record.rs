//! `wavelens record`, with a stand-in for rocprofv3 that leaves a given capture.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use wavelens_analysis::decode::Family;
use wavelens_testkit::script::Script;

use crate::support::{Run, capture, command, finish, wait_until};

/// Takes only options that rocprofv3 of ROCm 7.0 has, checks for the decoder as it does, notes the
/// program's words, and leaves `$CAPTURE`: for `./server`, a while after the first Ctrl-C.
const ROCPROFV3: &str = r#"#!/bin/sh
while [ "$1" != -- ]; do
  case $1 in
    --att | --kernel-trace | --kernel-include-regex=*) shift ;;
    --att-library-path) [ -f "$2/librocprof-trace-decoder.so" ] || exit 91; shift 2 ;;
    --att-target-cu | --att-simd-select | --att-shader-engine-mask | --att-buffer-size) shift 2 ;;
    --kernel-iteration-range | --att-gpu-index | --att-activity) shift 2 ;;
    --output-format) [ "$2" != csv ] || exit 93; shift 2 ;;
    -d) folder=$2; shift 2 ;;
    *) exit 92 ;;
  esac
done
printf '%s\n' "$@" >program.txt
echo "$FLYDSL_DEBUG_ENABLE_DEBUG_INFO" >flydsl.txt
if [ "$2" = ./server ]; then
  trap 'trap - INT; stopped=1' INT
  : >serving
  for _ in $(seq 600); do [ -n "$stopped" ] || sleep 0.05; done
  sleep 0.3
fi
[ -z "$CAPTURE" ] || cp -r --no-preserve=mode "$CAPTURE"/. "$folder"
exit "${STATUS:-0}"
"#;

struct Machine(tempfile::TempDir);

impl Machine {
    fn new() -> Machine {
        let folder = tempfile::tempdir().unwrap();
        let script = folder.path().join("rocprofv3");
        // Written by another process: a file that a thread of this one has open cannot be run.
        let mut write = std::process::Command::new("sh");
        assert!(
            write
                .args(["-c", r#"printf %s "$1" >"$2""#, "sh", ROCPROFV3])
                .arg(&script)
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(script, PermissionsExt::from_mode(0o755)).unwrap();
        Machine(folder)
    }

    fn record(&self, left: &Path, status: &str, arguments: &[&str]) -> Run {
        finish(&mut self.command(left, status, arguments))
    }

    fn command(&self, left: &Path, status: &str, arguments: &[&str]) -> std::process::Command {
        let library =
            std::env::current_exe().unwrap().with_file_name("librocprof_trace_decoder.so");
        let mut command = command();
        command
            .current_dir(&self.0)
            .env("PATH", format!("{}:/usr/bin:/bin", self.0.path().display()));
        command.env("WAVELENS_DECODER_LIBRARY", library).env("CAPTURE", left).env("STATUS", status);
        command.arg("record").args(arguments);
        command
    }
}

fn next_command(run: &Run) -> Vec<String> {
    let line =
        run.err.lines().last().unwrap().strip_prefix("wavelens: wavelens record").expect(&run.err);
    shlex::split(line).unwrap()
}

#[test]
fn it_runs_the_program_and_explains_the_capture() {
    let Some(left) = capture("gfx950-triton") else { return };
    let machine = Machine::new();
    let run = machine.record(&left, "0", &["--gpu", "gfx950", "--", "./app", "a b", "$(x)"]);
    assert!(run.code == 0 && run.says("Findings") && !run.err.contains("Try next"), "{}", run.err);
    assert_eq!(
        fs::read_to_string(machine.0.path().join("program.txt")).unwrap(),
        "--\n./app\na b\n$(x)\n"
    );

    assert_eq!(fs::read_to_string(machine.0.path().join("flydsl.txt")).unwrap(), "1\n");

    let failed = machine.record(&left, "7", &["--gpu", "gfx950", "--", "./app"]);
    assert!(
        failed.code == 7 && failed.says("Findings") && failed.err.contains("wavelens-capture-2")
    );
    let refused = machine.record(&left, "0", &["-o", "wavelens-capture-1", "--", "./app"]);
    assert!(refused.code == 1 && refused.err.contains("not empty"));
}

#[test]
fn a_dry_run_prints_options_that_suit_the_family() {
    let machine = Machine::new();
    for (gpu, simds) in [("gfx942", "0xf"), ("gfx1100", "0x0")] {
        let arguments = [
            "--dry-run",
            "--gpu",
            gpu,
            "--kernel",
            "a'b|c",
            "--skip",
            "3",
            "-o",
            "out",
            "--",
            "./app",
        ];
        let run = machine.record(Path::new(""), "0", &arguments);
        let words = shlex::split(run.out.lines().last().unwrap()).unwrap();
        let value = |name| &words[words.iter().position(|word| word == name).unwrap() + 1];
        assert_eq!(
            [value("--att-simd-select"), value("--kernel-iteration-range"), value("--")],
            [simds, "4", "./app"]
        );
        assert_eq!(value("--att-buffer-size"), "268435456");
        assert!(
            words.contains(&"--kernel-include-regex=a'b|c".into())
                && !machine.0.path().join("out").exists()
        );
    }
    let too_large = ["--gpu", "gfx1100", "--buffer", "512", "--", "./app"];
    assert_eq!(machine.record(Path::new(""), "0", &too_large).code, 2);
}

#[test]
fn after_an_empty_capture_it_names_a_unit_where_waves_ran() {
    let Some(left) = capture("gfx950-no-waves") else { return };
    let machine = Machine::new();
    let run = machine.record(&left, "0", &["--gpu", "gfx950", "--kernel", "a b", "--", "./app"]);
    let next = next_command(&run);
    let cu = next.iter().position(|word| word == "--cu").map_or("1", |index| &next[index + 1]);
    assert!(run.code == 3 && run.says(&format!("--att-target-cu {cu} ")), "{}{next:?}", run.out);
    assert_eq!([&next[..2], &next[next.len() - 2..]], [["--kernel", "a b"], ["--", "./app"]]);
    let words: Vec<_> = ["--dry-run"].into_iter().chain(next.iter().map(String::as_str)).collect();
    assert_eq!(machine.record(&left, "0", &words).code, 0);
}

#[test]
fn after_a_cut_short_capture_it_asks_for_a_larger_buffer() {
    let example = wavelens_testkit::checkout()
        .join("examples/gemm-naive/generated/1_1_shader_engine_0_1.att");
    let (machine, left) = (Machine::new(), tempfile::tempdir().unwrap());
    fs::write(left.path().join("1_1_shader_engine_0_1.att"), &fs::read(example).unwrap()[..50_000])
        .unwrap();
    let run = machine.record(left.path(), "0", &["--gpu", "gfx942", "--", "./app"]);
    assert_eq!(next_command(&run), ["--buffer", "1024", "--gpu", "gfx942", "--", "./app"]);
    let run =
        machine.record(left.path(), "0", &["--gpu", "gfx942", "--buffer", "2047", "--", "./app"]);
    assert_eq!(next_command(&run)[..2], ["--simd", "0"]);
}

#[test]
fn with_no_trace_it_says_how_to_list_the_kernels() {
    let machine = Machine::new();
    let run = machine.record(
        Path::new(""),
        "0",
        &["--gpu", "gfx942", "--kernel", "absent", "--", "./app"],
    );
    assert!(
        run.code == 3 && run.err.contains("rocprofv3 --kernel-trace --stats --summary"),
        "{}",
        run.err
    );
    assert!(!machine.0.path().join("wavelens-capture-1").exists());
}

#[test]
fn after_ctrl_c_it_waits_for_the_capture_and_explains_it() {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    let left = wavelens_testkit::checkout().join("examples/gemm-naive");
    for send in [kill_process, kill_process_group] {
        let machine = Machine::new();
        let mut command = machine.command(&left, "130", &["--gpu", "gfx942", "--", "./server"]);
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().unwrap();
        wait_until(|| machine.0.path().join("serving").exists());
        send(Pid::from_child(&child), Signal::INT).unwrap();
        let output = child.wait_with_output().unwrap();
        let is_explained = String::from_utf8_lossy(&output.stdout).contains("Findings");
        assert!(output.status.success() && is_explained, "{output:?}");
    }
}

#[test]
fn variants_that_share_a_name_are_pointed_out() {
    let (machine, left) = (Machine::new(), tempfile::tempdir().unwrap());
    for (number, code, is_warned) in
        [(1, "v_nop", false), (2, "v_nop", false), (3, "v_nop\nv_nop", true)]
    {
        Script::new(Family::Gfx9, code).waves([([0, 0, 0], 100)]).save(left.path(), number);
        let run = machine.record(left.path(), "0", &["--gpu", "gfx942", "--", "./app"]);
        assert_eq!(run.err.contains("have 2 variants of its code"), is_warned, "{}", run.err);
    }
}

#[test]
fn further_options_reach_rocprofv3_and_the_next_command() {
    let Some(left) = capture("gfx950-no-waves") else { return };
    let options = [
        "--gpu",
        "gfx950",
        "--att-gpu-index",
        "1,3",
        "--rocprofv3=--att-activity 8",
        "--",
        "./app",
    ];
    let machine = Machine::new();
    let printed = machine.record(&left, "0", &[&["--dry-run"], &options[..]].concat()).out;
    assert!(printed.ends_with(" --att-gpu-index '1,3' --att-activity 8 -- ./app\n"), "{printed}");
    let next = next_command(&machine.record(&left, "0", &options));
    assert_eq!(next[next.len() - options.len()..], options);
}

#[test]
fn the_buffer_is_shared_by_the_engines_that_exist() {
    let run = |gpu, engines, buffer| {
        let options =
            ["--dry-run", "--gpu", gpu, "--engines", engines, "--buffer", buffer, "--", "./app"];
        Machine::new().record(Path::new(""), "0", &options)
    };
    assert_eq!(run("gfx1100", "0x3", "1000").code, 0);
    assert_eq!(run("gfx1100", "0xff000001", "1000").code, 2);
    assert!(run("gfx942", "0x1", "2048").err.contains("ROCm 7.0 refuses"));
}
