//! Each figure of an explanation, on traces whose answer is known.

use std::fs;
use std::path::Path;

use wavelens_analysis::decode::{Family, Timing};
use wavelens_analysis::explain::{
    Activity, CaveatKind, Counter, KernelExplanation, MatrixTiming, Options, RegionKind, WaveChoice,
};
use wavelens_analysis::{Capture, OpenOptions};
use wavelens_testkit::script::Script;

pub const LOAD: &str = "global_load_dword v1, v0, s[0:1]";
pub const ADD: &str = "v_add_f32 v2, v2, v2";
pub const MATRIX_16: &str = "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]";

pub fn gfx9(source: &str) -> Script {
    Script::new(Family::Gfx9, source)
}

fn explain_folder(folder: &Path, timing: Timing) -> KernelExplanation {
    let (mut open, mut options) = (OpenOptions::default(), Options::default());
    (open.timing, options.waves) = (timing, WaveChoice::All);
    Capture::open(&[folder], &open).unwrap().dispatches()[0].explain(&options).kernels.remove(0)
}

pub fn saved(script: &Script) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    script.save(folder.path(), 1);
    folder
}

pub fn explain(script: &Script) -> KernelExplanation {
    explain_folder(saved(script).path(), Timing::V0_1)
}

fn part(kernel: &KernelExplanation, activity: Activity) -> u64 {
    kernel.parts.iter().find(|part| part.activity == activity).map_or(0, |part| part.cycles)
}

fn efficiency(script: &Script) -> f64 {
    explain(script).main_loop().unwrap().pipes.unwrap().matrix
}

#[test]
fn a_loop_that_keeps_the_matrix_unit_half_busy_reads_50_percent() {
    // An iteration has 32 cycles.
    let half = gfx9(&format!("s_nop 0\n loop 10\n {MATRIX_16}\n 6 * s_mov_b32 s0, 0\n end"));
    assert_eq!(efficiency(&half), 0.5);
    assert_eq!(efficiency(&half.clone().waves([([0, 0, 0], 100), ([0, 1, 0], 100)])), 0.5);
    // Two waves that take turns on one SIMD fill it, but for the head start of the first.
    assert_eq!(efficiency(&half.waves([([0, 0, 0], 100), ([0, 0, 1], 116)])), 320.0 / 336.0);
}

#[test]
fn a_matrix_instruction_holds_the_valu_for_one_turn() {
    let long = "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]";
    let kernel = explain(&gfx9(&format!("loop 10\n {long}\n s_nop 0 | stall 20\n end")));
    let pipes = kernel.main_loop().unwrap().pipes.unwrap();
    assert_eq!(pipes.valu_with_matrix, pipes.matrix / 8.0);
}

#[test]
fn valu_instructions_that_share_a_turn_count_once() {
    let script = gfx9(&format!("s_nop 0\n loop 10\n {ADD}\n s_nop 0 | stall 4\n end"));
    let both = explain(&script.waves([([0, 0, 0], 100), ([0, 0, 1], 100)]));
    assert_eq!(both.main_loop().unwrap().pipes.unwrap().valu, 0.25);
}

#[test]
fn the_listing_gives_a_least_number_of_vgprs() {
    let script = Script::new(Family::Gfx12, "v_mov_b32 v241, 0");
    let occupancy = explain(&script).occupancy;
    let possible = occupancy.possible.unwrap();
    assert_eq!((occupancy.least_vgprs, possible.waves_per_simd), (Some(242), 5.0));
    assert!(possible.is_upper_bound);
}

#[test]
fn a_loop_with_little_of_the_time_is_not_the_main_one() {
    let kernel =
        explain(&gfx9(&format!("loop 3\n {ADD}\n end\n {LOAD}\n s_waitcnt vmcnt(0) | stall 4000")));
    assert_eq!((kernel.loops.len(), kernel.main_loop(), kernel.phases), (1, None, None));
}

#[test]
fn the_copies_of_an_unrolled_body_are_the_main_loop() {
    // The order and the address arithmetic differ from copy to copy.
    let copy = |n: usize| {
        let mut work = ["ds_read_b64 v[0:1], v9", MATRIX_16, MATRIX_16, ADD, MATRIX_16, MATRIX_16];
        work.rotate_left(n % 3);
        let work = work.join("\n");
        format!(
            "{LOAD}\n {} * {ADD}\n {work}\n s_waitcnt vmcnt(0) | stall 200\n s_barrier\n",
            2 + n % 2
        )
    };
    let body: String = (0..12).map(copy).collect();
    for (family, body) in
        [(Family::Gfx9, body.clone()), (Family::Gfx11, body.replace("mfma", "wmma"))]
    {
        let kernel = explain(&Script::new(family, &format!("20 * {ADD}\n {body} 20 * {ADD}")));
        let main = kernel.main_loop().unwrap();
        assert_eq!((main.unrolled.as_ref().unwrap().copies, main.iterations), (12, 12));
        assert_eq!(main.matrix_instructions, 4);
        assert!(kernel.waits.iter().all(|wait| wait.site.in_loop == Some(1)));
    }
    let no_body = format!("32 * {LOAD}\n s_waitcnt vmcnt(0) | stall 200\n 64 * {MATRIX_16}");
    assert_eq!(explain(&gfx9(&no_body)).loops, []);
}

#[test]
fn exit_time_has_its_cause_and_issue_is_no_exposed_wait() {
    let store = "global_store_dword v0, v1, s[0:1]";
    let kernel =
        explain(&gfx9(&format!("{store}\n s_waitcnt vmcnt(0)\n {store}\n 100 * {ADD}")).linger(40));
    let exit = kernel.exit.as_ref().unwrap();
    assert_eq!(
        (exit.mean_open_stores, exit.stores.len(), exit.stores[0].address),
        (1.0, 1, 0x1008)
    );
    assert!(kernel.share(kernel.exposed_cycles.unwrap()) > 0.95);
    assert!(kernel.share(kernel.exposed_wait_cycles.unwrap()) < 0.15);
}

#[test]
fn a_shape_that_the_table_lacks_takes_its_least_gap() {
    let odd = "v_mfma_f32_16x16x16_novel a[0:3], v[0:1], v[2:3], a[0:3]";
    let script =
        gfx9(&format!("s_nop 0\n loop 10\n {odd}\n {odd} | stall 28\n s_nop 0 | stall 84\n end"));
    assert_eq!(efficiency(&script), 0.5);
    assert_eq!(explain(&script).matrix_timing, Some(MatrixTiming::LeastGap));
}

#[test]
fn each_cycle_of_a_wave_is_in_one_part() {
    let kernel = explain(&gfx9(&format!(
        "{LOAD} | stall 20\n ds_read_b32 v3, v0 | stall 12\n {ADD} | idle 40 | stall 8\n\
         s_waitcnt lgkmcnt(0) | stall 60\n s_waitcnt vmcnt(0) | stall 300\n s_waitcnt vmcnt(0)\n\
         s_barrier | stall 96\n s_nop 1 | stall 4"
    )));
    let expected = [
        (Activity::Issue, 12),
        (Activity::ValuStall, 8),
        (Activity::MemoryStall, 20),
        (Activity::LdsStall, 12),
        (Activity::Wait(Counter::Vm), 304),
        (Activity::Wait(Counter::Lgkm), 64),
        (Activity::OtherWait, 4),
        (Activity::Barrier, 100),
        (Activity::Nop, 8),
        (Activity::Idle, 44),
        (Activity::Exit, 4),
    ];
    let parts = |all: &[wavelens_analysis::explain::Part]| {
        all.iter().map(|part| (part.activity, part.cycles)).collect::<Vec<_>>()
    };
    assert_eq!(parts(&kernel.parts), expected);
    assert_eq!(parts(&kernel.wave_details[0].parts), expected);
    assert_eq!(kernel.wave_cycles, kernel.cycles_per_wave.unwrap().max);
}

#[test]
fn nested_loops_have_their_trips_iterations_and_phases_on_every_family() {
    for &family in Family::ALL {
        let beat = if family == Family::Gfx9 { 4 } else { 1 };
        let source = format!(
            "2 * {ADD}\n loop 3\n {ADD}\n loop 5\n 9 * {ADD}\n end\n end\n loop 1\n {ADD}\n end"
        );
        let kernel = explain(&Script::new(family, &source));
        let [outer, inner] = &kernel.loops[..] else { panic!("{family}: {:?}", kernel.loops) };
        assert_eq!((outer.trips.unwrap().mean, inner.trips.unwrap().mean), (3.0, 5.0), "{family}");
        assert_eq!((inner.parent, inner.is_main, inner.iterations), (Some(1), true, 15));
        assert_eq!(
            [inner.cycles, outer.cycles, outer.own_cycles],
            [150, 156, 6].map(|beats| beats * beat)
        );
        let phases = kernel.phases.unwrap();
        assert_eq!([phases.prologue_cycles, phases.other_cycles], [4 * beat, 4 * beat]);
        let visits = &kernel.wave_details[0].loops;
        assert_eq!(visits.iter().map(|visit| visit.number).collect::<Vec<_>>(), [1, 2, 2, 2]);
        let boundaries = (0..6).map(|trip| 100 + (4 + 10 * trip) * beat as i64);
        assert_eq!(visits[1].boundaries, boundaries.collect::<Vec<_>>());
    }
}

#[test]
fn iterations_have_a_spread() {
    let script = gfx9(&format!("{ADD}\n loop 2\n {ADD} | stall 0 20\n end"));
    let kernel = explain(&script.waves([([0, 0, 0], 100), ([0, 1, 0], 100)]));
    let spread = kernel.loops[0].iteration_cycles.unwrap();
    assert_eq!((spread.count, spread.min, spread.mean, spread.max), (4, 8, 18.0, 28));
    assert!((spread.std_dev - (400.0f64 / 3.0).sqrt()).abs() < 1e-9);
}

#[test]
fn a_wait_is_charged_to_the_newest_operation_that_it_retires() {
    for (family, wait) in [
        (Family::Gfx9, "s_waitcnt vmcnt(1)"),
        (Family::Gfx10, "s_waitcnt vmcnt(1)"),
        (Family::Gfx11, "s_waitcnt vmcnt(1)"),
        (Family::Gfx12, "s_wait_loadcnt 0x1"),
        (Family::Mi400, "s_wait_loadcnt_dscnt 0x100"),
    ] {
        let store = "global_store_dword v0, v1, s[0:1]";
        let kernel = explain(&Script::new(
            family,
            &format!("3 * {LOAD}\n {store}\n {wait} | stall 400\n {ADD}"),
        ));
        // Only gfx9 counts stores with loads.
        let newest = if family == Family::Gfx9 { 2 } else { 1 };
        let link = &kernel.wave_details[0].waits[0];
        assert_eq!(
            (&link.retired, &link.charged),
            (&(0..=newest).collect(), &vec![newest]),
            "{family}"
        );
        let first = &kernel.waits[0].operations[0];
        assert_eq!((first.charged_cycles, first.measured), (kernel.waits[0].cycles, 1));
        assert!(first.charged_cycles >= 400 && !kernel.waits[0].is_estimate);
    }
}

#[test]
fn a_joint_wait_says_which_counter_mattered_and_whether_that_is_certain() {
    let mattered = |before: &str| {
        let wait = explain(&gfx9(&format!("{before}\n s_waitcnt vmcnt(0) lgkmcnt(0) | stall 200")))
            .waits
            .remove(0);
        (wait.counter_that_mattered, wait.is_estimate)
    };
    assert_eq!(mattered(LOAD), (Some(Counter::Vm), false));
    assert_eq!(mattered("ds_read_b32 v1, v0"), (Some(Counter::Lgkm), false));
    assert_eq!(mattered(&format!("{LOAD}\n ds_read_b32 v1, v0")), (Some(Counter::Vm), true));
    assert_eq!(mattered(ADD), (None, false));
}

#[test]
fn scalar_loads_retire_only_at_zero_and_share_the_wait() {
    let source = "2 * s_load_dword s0, s[2:3], 0x0\n s_waitcnt lgkmcnt(1)\n s_waitcnt lgkmcnt(0) | stall 196";
    let kernel = explain(&gfx9(source));
    let charges = kernel
        .waits
        .iter()
        .map(|wait| wait.operations.iter().map(|each| each.charged_cycles).collect());
    assert_eq!(charges.collect::<Vec<Vec<_>>>(), [vec![100, 100], vec![]]);
}

#[test]
fn only_work_on_the_same_simd_hides_a_wait() {
    // The second wave does its 200 cycles of arithmetic while the first waits for 404.
    let source = format!("{LOAD}\n s_waitcnt vmcnt(0) | stall 400 0\n 50 * {ADD}");
    let exposed = |simd| {
        let kernel = explain(&gfx9(&source).waves([([0, 0, 0], 100), ([0, simd, 1], 200)]));
        kernel.rows[1].exposed_cycles.unwrap()
    };
    assert_eq!([exposed(1), exposed(0)], [404 + 4, 404 + 4 - 200 - 4]);
}

#[test]
fn long_traces_give_the_same_figures_round_after_round() {
    let source = format!(
        "loop 40\n {LOAD}\n s_waitcnt vmcnt(0) | stall 100 60\n 9 * {ADD}\n s_barrier | stall 8 48\n end"
    );
    let rounds = |count: i64| {
        let waves = (0..2 * count).map(|wave| ([0, 0, wave as u8 % 2], 100 + wave / 2 * 7000));
        let kernel = explain(&gfx9(&source).waves(waves));
        let exposed: u64 = kernel.rows.iter().filter_map(|row| row.exposed_cycles).sum();
        [exposed, kernel.barriers[0].meetings, kernel.loops[0].pipes.unwrap().simd_cycles]
    };
    assert_eq!(rounds(300), rounds(1).map(|figure| 300 * figure));
}

#[test]
fn the_last_wave_of_each_workgroup_is_found_under_both_timing_conventions() {
    let source = format!(
        "loop 3\n {ADD} | stall 0 0 0 80\n ds_read_b32 v1, v0 | stall 0 0 200 0\n s_barrier | stall 208 208 8 128\n end"
    );
    let waves = (0..8).map(|wave| ([0, wave % 4, wave / 4], 100 + i64::from(wave / 4) * 100));
    let folder = saved(&gfx9(&source).waves(waves));
    for timing in [Timing::V0_1, Timing::V0_2] {
        let barrier = explain_folder(folder.path(), timing).barriers.remove(0);
        assert_eq!((barrier.arrivals, barrier.last_by_simd), (24, [0, 0, 6, 0]), "{timing}");
        assert_eq!(barrier.imbalance_cycles, Some(6 * (200 + 200 + 120)));
        assert_eq!((barrier.held_by[0].site.address, barrier.held_by[0].cycles), (0x1004, 200));
    }
}

#[test]
fn a_barrier_of_gfx11_owns_the_gap_after_it() {
    let kernel = explain(&Script::new(Family::Gfx11, &format!("s_barrier\n {ADD} | idle 300")));
    assert!(part(&kernel, Activity::Barrier) >= 300 && part(&kernel, Activity::Idle) < 10);
}

#[test]
fn occupancy_counts_every_compute_unit() {
    let waves = [([0, 0, 0], 100), ([1, 2, 0], 100), ([1, 2, 1], 100), ([1, 2, 2], 100)];
    let occupancy = explain(&gfx9(&format!("23 * {ADD}")).launch(64, 136).waves(waves)).occupancy;
    let achieved = occupancy.achieved.unwrap();
    assert_eq!((achieved.peak_waves_per_simd, achieved.mean_waves_per_simd), (3, 2.0));
    assert_eq!(occupancy.possible.unwrap().waves_per_simd, 3.0);
    assert_eq!(occupancy.limited_by, [wavelens_analysis::explain::Resource::Vgprs]);
}

/// Words of shader data, 100 cycles apart.
fn marked(words: &[u32], funcmap: Option<&str>) -> KernelExplanation {
    let lines: String =
        words.iter().map(|word| format!("s_ttracedata | data {word} | idle 96\n")).collect();
    let folder = saved(&gfx9(&lines));
    if let Some(funcmap) = funcmap {
        let row = |(text, at)| format!(r#"["{text}",0,0,"",1,{},0,0,0,0]"#, 0x1000 + 4 * at);
        let texts = words.iter().map(|_| "s_ttracedata").chain(["s_endpgm"]);
        let code = texts.zip(0..).map(row).collect::<Vec<_>>().join(",");
        let ui = folder.path().join("ui_output_agent_1_dispatch_1");
        fs::create_dir(&ui).unwrap();
        fs::write(ui.join("code.json"), format!(r#"{{"code":[{code}],{funcmap}}}"#)).unwrap();
    }
    explain_folder(folder.path(), Timing::V0_1)
}

#[test]
fn markers_name_nested_regions_and_skip_their_payload() {
    let funcmap = r#""sqtt_funcmap":[[1,1,"user","outer",null,0],[1,2,"user","inner",null,0],[1,3,"point","mark",null,0]],
        "sqtt_funcmap_payloads":[[1,3,1]]"#;
    // Open 1, open 2, the point 3 with a payload that looks like a close, close and open 9, close thrice.
    let kernel = marked(&[0b110, 0b1010, 0b1100, 1, 9 << 2 | 3, 1, 1, 1], Some(funcmap));
    let spans = kernel.wave_details[0].regions.iter();
    let spans: Vec<_> =
        spans.map(|span| (&*span.name, span.depth, span.end.unwrap() - span.begin)).collect();
    assert_eq!(spans, [("outer", 0, 600), ("inner", 1, 300), ("mark", 2, 0), ("marker 9", 1, 100)]);
    assert_eq!((&*kernel.regions[0].name, kernel.regions[0].cycles), ("outer", 600));
    assert!(kernel.has(CaveatKind::UnbalancedMarkers));
}

#[test]
fn plain_shader_data_splits_a_wave_into_regions() {
    let first = marked(&[7, 7, 16], None).regions.remove(0);
    assert_eq!(
        (&*first.name, first.kind, first.count, first.cycles),
        ("data 0x7", RegionKind::Data, 2, 200)
    );
}

#[test]
fn collapsed_source_lines_and_small_samples_are_called_out() {
    let folder = saved(&gfx9(&format!("40 * {ADD}")));
    let table = folder.path().join("stats_ui_output_agent_1_dispatch_1.csv");
    let kinds = || {
        explain_folder(folder.path(), Timing::V0_1)
            .caveats
            .iter()
            .map(|each| each.kind)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        kinds(),
        [CaveatKind::AssumedGpu, CaveatKind::SmallSample, CaveatKind::NoSourceLines]
    );
    fs::write(&table, fs::read_to_string(&table).unwrap().replace(",\"\"\n", ",\"k.py:7\"\n"))
        .unwrap();
    assert_eq!(
        kinds(),
        [CaveatKind::AssumedGpu, CaveatKind::SmallSample, CaveatKind::CollapsedSourceLines]
    );
}

#[test]
fn damaged_traces_are_explained_consistently() {
    let source = format!(
        "loop 9\n {LOAD}\n {MATRIX_16} | stall 8\n s_waitcnt vmcnt(0) | stall 40\n s_ttracedata | data 6\n s_barrier | stall 8 20\n end"
    );
    for (seed, &family) in (0..150).zip(Family::ALL.iter().cycle()) {
        let folder =
            saved(&Script::new(family, &source).waves((0..4).map(|slot| ([0, 0, slot], 100))));
        let file = folder.path().join("1_1_shader_engine_0_1.att");
        let (mut trace, mut random) = (fs::read(&file).unwrap(), fastrand::Rng::with_seed(seed));
        for _ in 0..random.usize(1..12) {
            let at = random.usize(8..trace.len());
            trace[at] = random.u8(..);
        }
        fs::write(&file, trace).unwrap();
        let capture = Capture::open(&[folder.path()], &OpenOptions::default()).unwrap();
        for kernel in capture.dispatches()[0].explain(&Options::default()).kernels {
            assert_eq!(
                kernel.parts.iter().map(|part| part.cycles).sum::<u64>(),
                kernel.wave_cycles
            );
            assert!(
                kernel.findings.iter().all(|each| (0.0..=1.0).contains(&each.max_gain_share)),
                "seed {seed}"
            );
        }
    }
}
