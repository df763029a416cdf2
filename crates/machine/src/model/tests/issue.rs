use super::super::Cause::*;
use super::super::{DramLimit, DramTraffic};
use super::*;

const ADD: &str = "v_add_f32_e32 v9, v9, v9";

#[test]
fn one_wave_on_gfx950_keeps_the_gaps_of_real_traces() {
    let scaled =
        "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[4:7], a[0:3], v8, v8 cbsz:4 blgp:4";
    for (source, expected) in [
        (format!("{ADD}; {ADD}"), (4, None)),
        (format!("s_nop 2; {ADD}"), (12, Some(Nop))),
        (format!("v_exp_f32 v1, v1; {ADD}"), (8, Some(LongInstruction))),
        (format!("{ADD}; ds_read_b32 v1, v0"), (12, Some(ValuToMemory))),
        ("v_readfirstlane_b32 s0, v0; s_mov_b32 s1, 0".into(), (20, Some(ValuToScalar))),
        (format!("ds_write_b128 v0, v[4:7]; {ADD}"), (20, Some(Send))),
        (format!("s_branch on; on:; {ADD}"), (20, Some(Branch))),
        (format!("s_mov_b32 m0, 0; {LOAD}"), (8, Some(SaluResult))),
        (format!("{MFMA}; {ADD}"), (4, None)),
        (format!("{MFMA}; {MFMA}"), (16, Some(MatrixBusy))),
        (format!("{MFMA}; v_pk_add_f32 v[8:9], v[8:9], v[8:9]"), (24, Some(PackedBesideMatrix))),
        (format!("{scaled}; {ADD}"), (12, Some(ValuBusy))),
        (format!("3 * {scaled}"), (36, Some(MatrixBusy))),
        ("ds_read_b32 v1, v0; s_waitcnt lgkmcnt(0)".into(), (44, Some(LdsWait))),
        (format!("{LOAD}; s_waitcnt vmcnt(0)"), (96, Some(LoadWait))),
        (format!("2 * {LOAD}; s_waitcnt vmcnt(0)"), (112, Some(LoadWait))),
        (format!("2 * {LOAD}; s_waitcnt vmcnt(1)"), (96, Some(LoadWait))),
        ("s_load_dword s2, s[0:1], 0; s_waitcnt lgkmcnt(0)".into(), (36, Some(ScalarWait))),
    ] {
        assert_eq!(last("gfx950", &source), expected, "{source}");
    }
    assert_eq!(last("gfx942", &format!("v_exp_f32 v1, v1; {ADD}")).0, 16);
}

#[test]
fn rdna_waits_for_registers() {
    for (source, expected) in [
        (format!("{ADD}; v_mov_b32 v1, v2"), (1, None)),
        (format!("{ADD}; {ADD}"), (5, Some(Register))),
        (format!("{ADD}; s_delay_alu instid0(VALU_DEP_1); {ADD}"), (5, Some(Register))),
        ("s_mov_b32 s0, 0; v_mov_b32 v0, s0".into(), (9, Some(Register))),
        (format!("{ADD}; ds_load_b32 v1, v0"), (17, Some(ValuToMemory))),
    ] {
        assert_eq!(last("gfx1100", &source), expected, "{source}");
    }
}

#[test]
fn only_misaligned_long_instructions_outrun_the_fetch() {
    let end = |source| {
        let code = code("gfx950", source);
        workload(&code, 1).run(&Conditions::ideal(code.target())).issues(0).last().unwrap().cycle
    };
    assert_eq!(end("2 * s_nop 0; 16 * v_fma_f32 v0, v0, v0, v0"), 4 * 17);
    // The last ends in the third line, which comes 20 cycles after the fourth has freed the first.
    assert_eq!(end("s_nop 0; 8 * v_fma_f32 v0, v0, v0, v0"), 4 * 8 + 4);
}

#[test]
fn simple_instructions_of_two_waves_share_a_turn_on_gfx950_only() {
    let elapsed = |gpu, text| {
        let code = code(gpu, &format!("100 * {text}"));
        workload(&code, 8).run(&ideal(&code)).elapsed_cycles()
    };
    let packed = "v_pk_add_f32 v[0:1], v[0:1], v[0:1]";
    assert_eq!(
        [elapsed("gfx950", ADD), elapsed("gfx942", ADD), elapsed("gfx950", packed)],
        [400, 800, 800]
    );
}

#[test]
fn priority_goes_before_age() {
    let code = code("gfx942", &format!("s_setprio 1; 10 * {ADD}"));
    let (paths, workgroups) =
        (vec![(1..11).collect(), (0..11).collect()], vec![vec![0, 0, 0, 0, 1]]);
    let workload = Workload::new(
        &code,
        &Launch { paths, workgroups, resident_workgroups: 1, lanes: 64, is_endless: false },
    );
    let run = workload.run(&ideal(&code));
    assert_eq!([0, 4].map(|wave| run.issues(wave).last().unwrap().cycle), [76, 40]);
}

#[test]
fn a_barrier_waits_for_the_last_wave_that_has_not_ended() {
    let code = code("gfx942", "s_nop 15; s_barrier; s_endpgm");
    let (paths, workgroups) = (vec![vec![1, 2], vec![0, 1, 2], vec![2]], vec![vec![0, 1, 2]]);
    let workload = Workload::new(
        &code,
        &Launch { paths, workgroups, resident_workgroups: 1, lanes: 64, is_endless: false },
    );
    let first = workload.run(&ideal(&code)).issues(0).next().unwrap();
    assert_eq!((first.cycle, first.delays[1]), (68, (Barrier, 68)));
}

#[test]
fn memory_has_a_latency_and_a_limit_on_throughput() {
    let code = looped("gfx942", &format!("16 * {LOAD} nt; s_waitcnt vmcnt(0)"));
    let mut conditions = Conditions { memory_latency_cycles: 1000.0, ..ideal(&code) };
    // The last of 16 loads starts after 15 turns of the path; then come the wait and the branch.
    assert_eq!(iteration(&workload(&code, 1), &conditions), 15.0 * 16.0 + 1000.0 + 20.0);
    conditions.dram = Some(DramLimit { traffic: DramTraffic::Streaming, bytes_per_cycle: 8.0 });
    let limited = iteration(&workload(&code, 4), &conditions);
    assert!((limited / (64.0 * 1024.0 / 8.0) - 1.0).abs() < 0.01, "{limited}");
}

#[test]
fn queues_grow_with_the_lines_that_all_waves_ask_for_at_once() {
    let latency = |loads, stride, waves| {
        let copy = format!("{loads} * {LOAD}; s_waitcnt vmcnt(0); ds_write_b128 v8, v[4:7]");
        let code = looped("gfx942", &format!("{copy}; v_add_u32 v0, {stride}, v0"));
        let (burst_bytes, keeps_lines) = (Some(32768.0), false);
        let seen =
            Conditions { memory_latency_cycles: 1600.0, burst_bytes, keeps_lines, ..ideal(&code) };
        workload(&code, waves).meets(&seen).memory_latency_cycles
    };
    // Idle memory takes 600 cycles, so 1,000 were spent behind 32 kB.
    assert_eq!(
        [latency(8, 128, 4), latency(4, 128, 4), latency(8, 128, 8)],
        [1600.0, 1100.0, 2600.0]
    );
    // Half lines count as whole ones once they overflow the cache.
    assert_eq!([latency(4, 64, 4), latency(8, 64, 4)], [1100.0, 2600.0]);
}

#[test]
fn every_cycle_has_a_cause_and_the_records_tell_the_same_times() {
    let code = looped(
        "gfx950",
        &format!(
            "{LOAD}; {MFMA}; ds_read_b64 v[0:1], v8; s_waitcnt vmcnt(0) lgkmcnt(0); s_barrier; {ADD}"
        ),
    );
    let workload = workload(&code, 8);
    let run = workload.run(&Conditions::ideal(code.target()));
    assert_eq!(run.cycles_by_cause().of(|_| true), run.wave_cycles());
    let (mut lives, mut waves) = (0, 0);
    run.records(|wave, rows| {
        assert_eq!((wave.instructions.len(), rows.len()), (71, 71));
        assert!(wave.instructions.windows(2).all(|pair| pair[0].end() <= pair[1].time));
        lives += wave.timeline.iter().map(|span| span.duration as u64).sum::<u64>();
        waves += 1;
    });
    assert_eq!((waves, lives), (8, run.wave_cycles()));
}
