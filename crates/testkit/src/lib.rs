//! Makes traces and code objects for tests, and finds what they need from outside the checkout.
//!
//! A test whose input is absent skips with a message. With `WAVELENS_REQUIRE_ALL=1`, as in CI, it
//! fails instead.

pub mod kernels;
pub mod listing;
pub mod random;
pub mod script;
pub mod simulate;

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The decoder that this crate is built on, which that decoder's own unit tests cannot name otherwise.
pub use wavelens_decode as decode;

/// The root of the checkout.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is two folders deep")
}

/// A path under `../shared`, which holds the captures and scenarios of other projects.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = checkout().join("../shared").join(path);
    required(path.canonicalize().ok(), &path.display().to_string())
}

/// Every capture folder of the corpus, in order of name.
pub fn corpus() -> Vec<PathBuf> {
    let entries = shared("corpus").into_iter().flat_map(|root| root.read_dir().expect("a folder"));
    let mut folders: Vec<_> = entries.map(|entry| entry.expect("an entry").path()).collect();
    folders.retain(|path| path.is_dir());
    folders.sort();
    folders
}

/// The first of `names` that is a program on the `PATH`.
pub fn program(names: &[&str]) -> Option<PathBuf> {
    let search = env::var_os("PATH").unwrap_or_default();
    let mut candidates =
        names.iter().flat_map(|name| env::split_paths(&search).map(move |dir| dir.join(name)));
    required(candidates.find(|path| path.is_file()), &names.join(" or "))
}

/// A path under the folder into which `scripts/test` installs tools.
pub fn installed(path: &str) -> Option<PathBuf> {
    let default = || env::home_dir().unwrap_or_default().join(".cache/wavelens-tools");
    let path = env::var_os("WAVELENS_TOOLS").map_or_else(default, PathBuf::from).join(path);
    required(path.canonicalize().ok(), &path.display().to_string())
}

/// Passes `found` through, after reporting its absence as a skip or a failure.
pub fn required<T>(found: Option<T>, what: &str) -> Option<T> {
    if found.is_none() {
        assert!(env::var_os("WAVELENS_REQUIRE_ALL").is_none(), "{what} is required but absent");
        // Written directly, since the test harness hides `eprintln!` of a passing test.
        let _ = writeln!(std::io::stderr(), "skipped: {what} is absent");
    }
    found
}
