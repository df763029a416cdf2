//! A scratch folder with the library under its soname, in which clients are built and run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use wavelens_decode::Family;
use wavelens_testkit::kernels::run;
use wavelens_testkit::listing::Listing;
use wavelens_testkit::simulate::{Simulation, loop_kernel};
use wavelens_testkit::{checkout, program};

pub const LIBRARY: &str = "./librocprof-trace-decoder.so.0.2";

pub fn built_library() -> PathBuf {
    env::current_exe().unwrap().with_file_name("librocprof_trace_decoder.so")
}

pub struct Lab(tempfile::TempDir);

impl Lab {
    /// Builds a client of `tests/clients`, or the one at an absolute path.
    pub fn new(source: impl AsRef<Path>) -> Lab {
        let lab = Lab(tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(built_library(), lab.0.path().join(LIBRARY)).unwrap();
        let clients = checkout().join("crates/capi/tests/clients");
        let source = clients.join(source);
        let is_c = source.extension().unwrap() == "c";
        let mut compiler = lab.command(if is_c { "cc" } else { "c++" });
        compiler.args(if is_c { ["-std=c11", "-D_GNU_SOURCE"] } else { ["-std=c++17", "-Wextra"] });
        compiler.args(["-O1", "-gdwarf-4", "-Wall", "-Werror", "-pthread", "-o", "client"]);
        compiler.arg("-I").arg(checkout().join("include")).arg("-I").arg(clients).arg(source);
        // A client that only uses `dlopen` must not be linked with the library.
        run(compiler.args(["-Wl,--as-needed,-rpath,$ORIGIN", LIBRARY, "-ldl"]));
        lab
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0).env_remove("SQTT_LOGGING").env_remove("WAVELENS_TIMING");
        command
    }

    pub fn client(&self) -> Command {
        self.command(self.0.path().join("client"))
    }

    /// The client under valgrind, for which any block left at exit is an error too.
    pub fn watched_client(&self) -> Command {
        self.watched_for_leaks("all")
    }

    pub fn watched_for_leaks(&self, kinds: &str) -> Command {
        let Some(valgrind) = program(&["valgrind"]) else { return self.client() };
        let mut command = self.command(valgrind);
        command.args(["--quiet", "--error-exitcode=99", "--fair-sched=yes", "--leak-check=full"]);
        command.args(["show", "errors-for"].map(|what| format!("--{what}-leak-kinds={kinds}")));
        let suppressions = checkout().join("crates/capi/tests/clients/loader.supp");
        command.arg(format!("--suppressions={}", suppressions.display())).arg("./client");
        command
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, content).unwrap();
        path
    }

    pub fn listing(&self, listing: &Listing) -> PathBuf {
        self.file("listing.csv", listing.to_csv("kernel"))
    }

    /// The listing and the trace of a small loop.
    pub fn simulated(&self, family: Family) -> [PathBuf; 2] {
        let trace = Simulation::new(family, loop_kernel(), 3).trace();
        [self.listing(&loop_kernel()), self.file(&format!("{family}.att"), trace)]
    }
}

/// The listing and the traces of a capture of the corpus.
pub fn capture(folder: &Path) -> (Listing, Vec<PathBuf>) {
    let (mut listing, mut traces) = (Listing::default(), Vec::new());
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.starts_with("stats_") || name == "att_output.csv" {
            listing.add_csv(&fs::read_to_string(&path).unwrap());
        } else if name.ends_with(".att") {
            traces.push(path);
        }
    }
    (listing, traces)
}

/// The numbers of each line that a client printed.
pub fn table(output: &str) -> Vec<Vec<u64>> {
    output.lines().map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect()).collect()
}

pub fn from_hex(text: &str) -> Vec<u8> {
    let digits = text.replace([' ', '\n'], "");
    (0..digits.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&digits[at..][..2], 16).unwrap())
        .collect()
}
