//! Builds the SDK's double and the scripted program, and makes the files that scripts name.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use wavelens_analysis::codeobj::CodeObject;
use wavelens_analysis::decode::write::TraceWriter;
use wavelens_analysis::decode::{Category, CodeRange, Family, Place};
use wavelens_testkit::{checkout, kernels, program};

const KERNEL: &str = ".globl kernel\n.p2align 8\n.type kernel,@function\nkernel:
    v_mov_b32 v1, 0xdeadbeef\ns_waitcnt vmcnt(0)\ns_add_u32 s0, s0, 1\n.Lend:\n.size kernel, .Lend-kernel\n";

/// What the agent gives for the file `good`.
pub const GOOD: &str = "\
'v_mov_b32_e32 v1, 0xdeadbeef', totalLatency: 8, totalLatencyWithPrecedingNone: 0, hitcount: 2, meanLatency: 4, meanLatencyWithPrecedingNone: 0
's_waitcnt vmcnt(0)', totalLatency: 44, totalLatencyWithPrecedingNone: 8, hitcount: 2, meanLatency: 22, meanLatencyWithPrecedingNone: 4
's_add_u32 s0, s0, 1', totalLatency: 8, totalLatencyWithPrecedingNone: 72, hitcount: 2, meanLatency: 4, meanLatencyWithPrecedingNone: 36

";

/// Two waves of the kernel, announced as the code object `id`.
fn trace(id: u64, entry: u64) -> TraceWriter {
    let (mut writer, place, base) =
        (TraceWriter::new(Family::Gfx9), Place::default(), 0x7f00_0000_0000);
    if id != 0 {
        writer.load_code(CodeRange { id, base, size: 1 << 20 }, true);
    }
    writer.dispatch(base + entry, [64, 1, 1], [0, 0]);
    for (start, wait) in [(100, 20), (200, 24)] {
        writer.at(start - 20).start_wave(place).at(start).issue(place, Category::Valu);
        writer
            .at(start + wait)
            .issue(place, Category::Immed)
            .at(start + 40)
            .issue(place, Category::Salu);
        writer.at(start + 60).end_wave(place);
    }
    writer
}

fn write_files(folder: &Path, object: &Path) {
    let entry = CodeObject::open(object).unwrap().symbols()[0].address;
    let mut lossy = trace(1, entry);
    lossy.lose_packets();
    let example = checkout().join("examples/gemm-naive/generated");
    let files = [
        ("object", fs::read(object).unwrap()),
        ("good", trace(1, entry).finish()),
        ("empty", Vec::new()),
        ("header", TraceWriter::new(Family::Gfx9).take_bytes()),
        ("no-waves", TraceWriter::new(Family::Gfx9).finish()),
        ("garbage", b"not a trace at all".to_vec()),
        ("lossy", lossy.finish()),
        ("raw", trace(0, entry).finish()),
        ("stranger", trace(9, entry).finish()),
        ("gemm-object", fs::read(example.join("1_gfx942_code_object_id_1.out")).unwrap()),
        ("gemm", fs::read(example.join("1_1_shader_engine_0_1.att")).unwrap()),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
}

fn build() -> Option<PathBuf> {
    let (cc, cxx, object) =
        (program(&["cc"])?, program(&["c++"])?, kernels::assemble("gfx942", KERNEL)?);
    // Test runners may give each test a process of its own.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    write_files(&folder, &object);
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let agent = std::env::current_exe().unwrap().with_file_name("libwavelens_agent.so");
    std::os::unix::fs::symlink(agent, folder.join("libwavelens_agent.so")).unwrap();
    let compiler = |program: &Path| {
        let mut command = Command::new(program);
        command
            .current_dir(&folder)
            .args(["-Wall", "-Wextra", "-Werror", "-pthread", "-I"])
            .arg(checkout().join("include"));
        command
    };
    kernels::run(
        compiler(&cc)
            .args(["-std=c11", "-fsyntax-only"])
            .arg(checkout().join("include/wavelens/agent.h")),
    );
    let sdk = "librocprofiler-sdk.so.1";
    kernels::run(
        compiler(&cc)
            .args(["-O2", "-shared", "-fPIC", "-o", sdk])
            .arg(fixtures.join("sdk_double.c"))
            .arg(format!("-Wl,-soname,{sdk}")),
    );
    let manual = "-DWAVELENS_AGENT_MANUAL_START";
    for (name, defines) in
        [("automatic", &[][..]), ("manual", &[manual]), ("exporting", &[manual, "-DEXPORT_TOOL"])]
    {
        let mut command = compiler(&cxx);
        command
            .args(["-std=c++17", "-rdynamic", "-o", name])
            .args(defines)
            .arg(fixtures.join("program.cpp"));
        kernels::run(command.args([sdk, "libwavelens_agent.so", "-Wl,-rpath,$ORIGIN"]));
    }
    Some(folder)
}

/// Runs a build of the program on a script in which `$` is the folder of its files, and returns
/// what it printed.
pub fn run(build_name: &str, settings: &[(&str, &str)], script: &str) -> Option<String> {
    static FOLDER: OnceLock<Option<PathBuf>> = OnceLock::new();
    let folder = FOLDER.get_or_init(build).as_ref()?;
    let input = tempfile::NamedTempFile::new().unwrap();
    let lines: Vec<_> = script.lines().map(str::trim).collect();
    fs::write(&input, lines.join("\n").replace('$', &folder.to_string_lossy())).unwrap();
    let mut command = Command::new(folder.join(build_name));
    command.current_dir(folder).env_remove("LD_LIBRARY_PATH").envs(settings.iter().copied());
    Some(kernels::run(command.stdin(File::open(input).unwrap())))
}
