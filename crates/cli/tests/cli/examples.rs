//! The captures that come with the project.

use std::fs;
use std::path::PathBuf;

use crate::support::{copy, files, kinds, stats};

pub fn example(build: &str) -> PathBuf {
    wavelens_testkit::checkout().join(format!("examples/gemm-{build}"))
}

#[test]
fn the_examples_match_wholly_with_and_without_their_code_objects() {
    for folder in ["naive", "tuned"].map(example) {
        let without_code = tempfile::tempdir().unwrap();
        copy(&folder, &[".att", ".csv"], without_code.path());
        let saved = fs::read_to_string(&files(&folder, ".csv")[0]).unwrap();
        for path in [&folder, without_code.path()] {
            let dispatch = &stats(path, "--format json").json()["dispatches"][0];
            // Where LLVM is absent, the saved listing stands in, with a warning.
            assert!(kinds(dispatch).iter().all(|kind| *kind == "disassembly"), "{dispatch}");
            let kernel = &dispatch["kernels"][0];
            assert_eq!(dispatch["origin"], "att");
            assert_eq!((&kernel["waves"], &kernel["matched_share"]), (&16.into(), &1.0.into()));
            assert_eq!(stats(path, "--format csv").out, saved);
        }
    }
}
