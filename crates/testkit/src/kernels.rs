//! Builds code objects from our own kernels with clang.
//!
//! Results are cached under `target/kernels` by their inputs and shared between tests, so copy one
//! before changing it. Every function gives `None`, as a skip, where LLVM's tools are absent.

use std::fmt::Write;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{checkout, program};

/// One GPU of each family.
pub const GPUS: [&str; 7] =
    ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250"];

const KERNELS: &str = include_str!("../kernels/kernels.cpp");
const HEADER: &str = include_str!("../kernels/include/device.h");

/// How much debug information to build with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugInfo {
    /// None at all.
    None,
    /// Lines and inline stacks, with `-g`.
    Full,
}

impl DebugInfo {
    /// The compiler's flag.
    pub fn flag(self) -> &'static str {
        match self {
            Self::None => "-g0",
            Self::Full => "-g",
        }
    }
}

/// The folder of `kernels.cpp` and `include/device.h`, in which the compiler runs.
pub fn source_folder() -> PathBuf {
    checkout().join("crates/testkit/kernels")
}

/// A tool of LLVM 22, such as `llvm-symbolizer`.
pub fn llvm_tool(name: &str) -> Option<PathBuf> {
    program(&[&format!("{name}-22")])
}

/// The code object of `kernels.cpp`, with the kernels `saxpy` (no branch), `distances` (a loop
/// with inlining), `demo::reduce` (LDS and barriers), `calls` (which calls `polynomial`) and
/// `scratch`.
pub fn build(gpu: &str, debug: DebugInfo) -> Option<PathBuf> {
    clang(gpu, &[debug.flag(), "kernels.cpp"])
}

/// A code object with debug information and the kernels `inlined_0`, `inlined_1` and so on. Each
/// has no branch and inlines `functions_each` functions of its own, nested four deep.
pub fn build_inlined(gpu: &str, kernels: usize, functions_each: usize) -> Option<PathBuf> {
    let mut source = String::from("#include \"device.h\"\n");
    for kernel in 0..kernels {
        let mut body = String::new();
        for index in 0..functions_each {
            let inner = match index % 4 {
                0 => "x".to_owned(),
                _ => format!("step_{kernel}_{}(x)", index - 1),
            };
            let name = format!("step_{kernel}_{index}");
            _ = writeln!(
                source,
                "INLINE float {name}(float x) {{ return {inner} * x + {index}.25f; }}"
            );
            if index % 4 == 3 || index + 1 == functions_each {
                _ = writeln!(body, "  x = {name}(x);");
            }
        }
        _ = writeln!(source, "extern \"C\" KERNEL inlined_{kernel}(float *values) {{");
        _ = writeln!(source, "  float x = values[item()];\n{body}  values[item()] = x;\n}}");
    }
    compile(gpu, &source, &["-g"])
}

/// Builds C++ that may include `device.h`. With `-c` among the flags, the result is not linked.
pub fn compile(gpu: &str, source: &str, flags: &[&str]) -> Option<PathBuf> {
    clang(gpu, &[flags, &[save(source, "cpp").to_str()?]].concat())
}

/// Assembles and links a code object.
pub fn assemble(gpu: &str, assembly: &str) -> Option<PathBuf> {
    clang(gpu, &[save(assembly, "s").to_str()?])
}

/// Runs clang for the GPU in [`source_folder`], and gives its output file.
pub fn clang(gpu: &str, arguments: &[&str]) -> Option<PathBuf> {
    let (clang, _linker) = (llvm_tool("clang")?, llvm_tool("ld.lld")?);
    Some(cached((gpu, arguments, KERNELS, HEADER, source_folder()), "hsaco", |output| {
        let mut command = Command::new(clang);
        command.args(["--target=amdgcn-amd-amdhsa", "-nogpulib", "-O2", "-Iinclude"]);
        command.arg(format!("-mcpu={gpu}")).args(arguments).arg("-o").arg(output);
        run(command.current_dir(source_folder()));
    }))
}

/// Runs a tool that must succeed, and gives what it printed.
pub fn run(command: &mut Command) -> String {
    let output = command.output().expect("the tool starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("the tool prints UTF-8")
}

/// Puts `text` in a file of the cache.
pub fn save(text: &str, extension: &str) -> PathBuf {
    cached(text, extension, |path| fs::write(path, text).expect("the cache is writable"))
}

fn cached(inputs: impl Hash, extension: &str, make: impl FnOnce(&Path)) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    let folder = checkout().join("target/kernels");
    let path = folder.join(format!("{:016x}.{extension}", hasher.finish()));
    fs::create_dir_all(&folder).expect("the cache is writable");
    // Tests run in many threads and processes: one builds while the others wait.
    let lock = fs::File::create(path.with_extension("lock")).expect("the cache is writable");
    lock.lock().expect("the cache can be locked");
    if !path.exists() {
        let partial = path.with_extension("partial");
        make(&partial);
        fs::rename(partial, &path).expect("the cache is writable");
    }
    path
}
