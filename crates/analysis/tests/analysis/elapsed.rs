//! The span of a launch, and when it cannot be trusted.

use std::path::Path;

use wavelens_analysis::decode::Family;
use wavelens_analysis::explain::{Doubt, Elapsed, KernelExplanation, Options};
use wavelens_analysis::{Capture, OpenOptions};
use wavelens_testkit::script::Script;
use wavelens_testkit::shared;

fn kernels(folder: &Path) -> Vec<KernelExplanation> {
    let capture = Capture::open(&[folder], &OpenOptions::default()).unwrap();
    capture.dispatches()[0].explain(&Options::default()).kernels
}

fn elapsed(folder: &Path) -> Elapsed {
    kernels(folder).remove(0).elapsed.unwrap()
}

/// Its waves live for 408 cycles.
fn kernel(waves: &[([u8; 3], i64)]) -> Script {
    Script::new(Family::Gfx9, "100 * v_add_f32 v2, v2, v2").waves(waves.iter().copied())
}

fn together(scripts: &[Script]) -> Vec<KernelExplanation> {
    let folder = tempfile::tempdir().unwrap();
    Script::save_together(scripts, folder.path(), 1);
    kernels(folder.path())
}

#[test]
fn the_span_covers_untraced_units_and_every_round() {
    let waves = [([0, 0, 0], 100), ([3, 0, 0], 200), ([0, 0, 0], 600), ([3, 0, 0], 700)];
    let elapsed = together(&[kernel(&waves)]).remove(0).elapsed.unwrap();
    assert_eq!((elapsed.trusted_cycles(), elapsed.microseconds), (Some(1008), None));
    let rounds = elapsed.engines[0].round_cycles.unwrap();
    assert_eq!((elapsed.engines[0].waves, rounds.count, rounds.mean), (4, 1, 408.0));
}

#[test]
fn kernels_keep_their_own_figures_and_doubt_each_other_only_when_they_overlap() {
    for (start, doubt) in [(600, None), (200, Some(Doubt::SeveralKernels))] {
        let both = together(&[kernel(&[([0, 0, 0], 100)]), kernel(&[([0, 1, 0], start)])]);
        assert_eq!(both.len(), 2);
        for KernelExplanation { elapsed, wave_cycles, rows, .. } in both {
            assert_eq!(elapsed.map(|it| (it.cycles, it.doubt)), Some((408, doubt)));
            assert_eq!((wave_cycles, rows[0].hits), (408, 1));
        }
    }
}

#[test]
fn a_trace_that_is_cut_short_is_doubted() {
    let folder = tempfile::tempdir().unwrap();
    kernel(&[([0, 0, 0], 100), ([0, 0, 0], 600)]).save(folder.path(), 1);
    let file = folder.path().join("1_1_shader_engine_0_1.att");
    let bytes = std::fs::read(&file).unwrap();
    std::fs::write(&file, &bytes[..bytes.len() - 100]).unwrap();
    assert_eq!(elapsed(folder.path()).doubt, Some(Doubt::CutShort));
}

#[test]
fn real_builds_have_their_published_spans() {
    for (path, span) in [
        ("tuning/hoist-small/before", 296_920),
        ("tuning/hoist-small/after", 259_072),
        ("corpus/gfx950-triton", 231_804),
        ("tuning/hoist-large/after", 216_596),
        ("tuning/ping-pong/0", 536_228),
        ("tuning/ping-pong/1", 458_940),
        ("tuning/ping-pong/2", 449_188),
    ] {
        let Some(folder) = shared(path) else { return };
        assert_eq!(elapsed(&folder).trusted_cycles(), Some(span), "{path}");
    }
}

#[test]
fn launches_without_waves_cast_no_doubt() {
    let Some(file) = shared("corpus/gfx942-lossy/flash_fwd_splitkv_mla_kernel_v1_se0.att") else {
        return;
    };
    assert_eq!(elapsed(&file).trusted_cycles(), Some(7_585_348));
}

#[test]
fn totals_and_occupancy_json_are_enough() {
    let Some(folder) = shared("corpus/gfx950-triton/ui_output_agent_34975_dispatch_20") else {
        return;
    };
    let copy = tempfile::tempdir().unwrap();
    let kept = copy.path().join(folder.file_name().unwrap());
    std::fs::create_dir(&kept).unwrap();
    for name in ["code.json", "filenames.json", "occupancy.json"] {
        std::fs::copy(folder.join(name), kept.join(name)).unwrap();
    }
    // This layout of the file keeps times in steps of 8 cycles.
    assert_eq!(elapsed(&kept).trusted_cycles(), Some(231_800));
}
