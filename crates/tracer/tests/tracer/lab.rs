//! A scratch folder in which programs are built and run.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;
use wavelens_testkit::{checkout, installed, program};

use crate::trace::Trace;

pub fn real_hip() -> Option<String> {
    Some(format!("{}/libamdhip64.so.6", installed("hip-6.3.3/lib")?.display()))
}

pub fn real_roctx() -> Option<String> {
    let folder = installed("rocm-debian/usr/lib/x86_64-linux-gnu")?;
    Some(format!("{}/libroctx64.so.4", folder.display()))
}

pub fn hip_headers() -> Option<String> {
    Some(format!("-I{}", installed("rocm-debian/usr/include")?.display()))
}

/// Cargo leaves the shared library beside the test program.
pub fn tracer() -> String {
    std::env::current_exe().unwrap().with_file_name("libwavelens_tracer.so").display().to_string()
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub struct Lab {
    folder: TempDir,
    compiler: PathBuf,
}

impl Lab {
    pub fn new() -> Option<Self> {
        Some(Self { compiler: program(&["g++"])?, folder: TempDir::new().unwrap() })
    }

    /// With `cases.cpp` built.
    pub fn with_cases() -> Option<Self> {
        let lab = Self::new()?;
        lab.program("cases.cpp", &[&real_hip()?, &lab.roctx_double(), &tracer()]);
        Some(lab)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The names of the files that end in `suffix`, in order.
    pub fn files(&self, suffix: &str) -> Vec<String> {
        let entries = self.folder.path().read_dir().unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.filter(|name| name.ends_with(suffix)).collect();
        names.sort();
        names
    }

    fn compile(&self, source: &str, output: &str, options: &[&str]) -> String {
        let mut command = Command::new(&self.compiler);
        command.args(["-w", "-pthread", "-D__HIP_PLATFORM_AMD__", "-Wl,--disable-new-dtags"]);
        command.arg("-I").arg(fixture("")).arg("-I").arg(checkout().join("include"));
        command.args(["-x", if source.ends_with(".c") { "c" } else { "c++" }]).arg(fixture(source));
        command.args(["-x", "none", "-o"]).arg(self.path(output)).args(options);
        for library in options.iter().filter(|option| option.starts_with('/')).map(Path::new) {
            command.arg(format!("-Wl,-rpath,{}", library.parent().unwrap().display()));
        }
        let result = command.output().unwrap();
        assert!(result.status.success(), "{}", stderr(&result));
        self.path(output).display().to_string()
    }

    pub fn library(&self, source: &str, soname: &str, options: &[&str]) -> String {
        let shared = ["-shared", "-fPIC", &format!("-Wl,-soname,{soname}")];
        self.compile(source, soname, &[&shared, options].concat())
    }

    pub fn roctx_double(&self) -> String {
        self.library("roctx_double.c", "librocprofiler-sdk-roctx.so.1", &[])
    }

    pub fn program(&self, source: &str, options: &[&str]) {
        // HIP needs a newer libstdc++ than the compiler's, and finds its own when it runs.
        let linking = ["-Wl,--no-as-needed,--allow-shlib-undefined"];
        self.compile(source, "program", &[&linking, options].concat());
    }

    /// The program, set to write `trace.json`.
    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(self.path("program"));
        command
            .args(arguments)
            .current_dir(&self.folder)
            .env("WAVELENS_TRACE_OUTPUT", "trace.json");
        command
    }

    /// Runs the program, which must succeed in silence, and reads its trace.
    pub fn trace(&self, arguments: &[&str]) -> Trace {
        assert_eq!(stderr(&succeed(&mut self.command(arguments))), "");
        Trace::read(&self.path("trace.json"))
    }
}

pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}: {}", output.status, stderr(&output));
    output
}

pub fn stdout(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into_owned()
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
