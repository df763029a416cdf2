//! Explains scripted kernels, for tests.

use wavelens_decode::Family;
use wavelens_testkit::script::Script;

use super::{Finding, KernelExplanation, Options, WaveChoice};
use crate::{Capture, OpenOptions};

pub(crate) fn gfx9(source: &str) -> Script {
    Script::new(Family::Gfx9, source)
}

/// `source` on gfx9, gfx11 and gfx12, with each word in capitals as that family spells it.
pub(crate) fn families(source: &str) -> [Script; 3] {
    const WORDS: [(&str, [&str; 3]); 7] = [
        ("WAIT_LOAD", ["s_waitcnt vmcnt(0)", "s_waitcnt vmcnt(0)", "s_wait_loadcnt 0x0"]),
        ("WAIT_SCALAR", ["s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(0)", "s_wait_kmcnt 0x0"]),
        ("WAIT_LDS", ["s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(0)", "s_wait_dscnt 0x0"]),
        ("LOAD", ["global_load_dword v1, v0, s[0:1]", "global_load_b32 v1, v0, s[0:1]", ""]),
        ("STORE", ["global_store_dword v0, v1, s[0:1]", "global_store_b32 v0, v1, s[0:1]", ""]),
        ("LDS_READ", ["ds_read_b32 v1, v0", "ds_load_b32 v1, v0", ""]),
        ("SCALAR", ["s_load_dword", "s_load_b32", ""]),
    ];
    [(0, Family::Gfx9), (1, Family::Gfx11), (2, Family::Gfx12)].map(|(at, family)| {
        let spell = |source: String, (word, all): &(&str, [&str; 3])| {
            source.replace(word, if all[at].is_empty() { all[at - 1] } else { all[at] })
        };
        Script::new(family, &WORDS.iter().fold(source.to_owned(), spell))
    })
}

/// The script's kernel, with the details of all its waves.
pub(crate) fn explain(script: &Script) -> KernelExplanation {
    explain_with(script, &Options { waves: WaveChoice::All, ..Options::default() })
}

pub(crate) fn explain_with(script: &Script, options: &Options) -> KernelExplanation {
    let folder = tempfile::tempdir().unwrap();
    script.save(folder.path(), 1);
    let capture = Capture::open(&[folder.path()], &OpenOptions::default()).unwrap();
    let dispatch = &capture.dispatches()[0];
    assert!(!dispatch.profile().health.is_partial(), "{:?}", dispatch.profile().health);
    dispatch.explain(options).kernels.remove(0)
}

pub(crate) fn finding(rule: &str, script: &Script) -> Option<Finding> {
    explain(script).findings.into_iter().find(|finding| finding.rule == rule)
}
