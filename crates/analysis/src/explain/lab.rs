//! Explains scripted kernels, for tests.

use wavelens_decode::Family;
use wavelens_testkit::script::Script;

use super::{Finding, KernelExplanation, Options, WaveChoice};
use crate::{Capture, OpenOptions};

pub(crate) fn gfx9(source: &str) -> Script {
    Script::new(Family::Gfx9, source)
}

/// The script's kernel, with the details of all its waves.
pub(crate) fn explain(script: &Script) -> KernelExplanation {
    let folder = tempfile::tempdir().unwrap();
    script.save(folder.path(), 1);
    let capture = Capture::open(&[folder.path()], &OpenOptions::default()).unwrap();
    let dispatch = &capture.dispatches()[0];
    assert!(!dispatch.profile().health.is_partial(), "{:?}", dispatch.profile().health);
    dispatch.explain(&Options { waves: WaveChoice::All, ..Options::default() }).kernels.remove(0)
}

pub(crate) fn finding(rule: &str, script: &Script) -> Option<Finding> {
    explain(script).findings.into_iter().find(|finding| finding.rule == rule)
}
