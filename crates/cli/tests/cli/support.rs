//! Runs the command, and lays out captures for it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A small stats file: an inlined wait, a line with a comma in its path, and padding.
pub const STATS: &str = r#""CodeObj","Vaddr","Instruction","Hitcount","Latency","Stall","Idle","Source"
2,4096,"; _Z4demov",0,0,0,0,"demo()"
2,4096,"s_load_dword s0, s[0:1], 0x0",2,8,0,20,"/a,b/k.hip:3"
2,4104,"s_waitcnt lgkmcnt(0)",2,1200,1200,0,"/inc/wait.h:7 -> /a,b/k.hip:3"
2,4108,"s_endpgm",2,8,0,4,"/a,b/k.hip:9"
2,4112,"s_nop 0",0,0,0,0,""
"#;

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON; {}", self.err))
    }

    /// Whether standard output holds `words`, however lines were wrapped.
    pub fn says(&self, words: &str) -> bool {
        self.out.split_whitespace().collect::<Vec<_>>().join(" ").contains(words)
    }
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavelens"));
    command.env_remove("CLICOLOR_FORCE");
    command
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// `wavelens NAME PATH OPTIONS`, with the options split at spaces.
pub fn wavelens(name: &str, path: impl AsRef<OsStr>, options: &str) -> Run {
    finish(command().arg(name).arg(path).args(options.split_whitespace()))
}

pub fn stats(path: impl AsRef<OsStr>, options: &str) -> Run {
    wavelens("stats", path, options)
}

pub fn capture(name: &str) -> Option<PathBuf> {
    wavelens_testkit::shared(&format!("corpus/{name}"))
}

/// The files under `folder` whose path within it contains `part`, in order.
pub fn files(folder: &Path, part: &str) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = paths.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    paths
        .filter(|path| path.strip_prefix(folder).unwrap().to_str().unwrap().contains(part))
        .collect()
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
    path.to_owned()
}

/// Copies the files whose paths contain one of `parts`.
pub fn copy(from: &Path, parts: &[&str], to: &Path) {
    for file in parts.iter().flat_map(|part| files(from, part)) {
        write(&to.join(file.strip_prefix(from).unwrap()), fs::read(&file).unwrap());
    }
}

/// The kinds of a dispatch's issues.
pub fn kinds(dispatch: &Value) -> Vec<&str> {
    dispatch["health"]
        .as_array()
        .unwrap()
        .iter()
        .map(|issue| issue["kind"].as_str().unwrap())
        .collect()
}

/// Waits for what another process is about to do.
pub fn wait_until(is_done: impl Fn() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 60, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
