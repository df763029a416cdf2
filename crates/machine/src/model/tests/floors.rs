use super::super::{Floor, Floors};
use super::*;

/// With so many waves on each of the four SIMDs. The model does not get below them, but for
/// what its queues hold.
fn floors(gpu: &str, body: &str, waves: usize) -> Floors {
    let code = looped(gpu, body);
    let workload = workload(&code, 4 * waves);
    let time = workload.run(&ideal(&code)).loops().remove(&0).unwrap();
    let floors = workload.bodies()[&0].floors(&code, [waves as f64, 4.0 * waves as f64]);
    assert!(floors.binding().1 <= 1.05 * time.mean_iteration_cycles(), "{floors:?} {time:?}");
    floors
}

#[test]
fn matrix_is_the_lengths_of_all_waves_of_a_simd() {
    assert_eq!(
        floors("gfx942", &format!("8 * {MFMA}"), 2).binding(),
        (Floor::Matrix, 2.0 * 8.0 * 16.0)
    );
}

#[test]
fn valu_counts_long_instructions_and_shared_turns() {
    let body = "10 * v_add_f32_e32 v1, v2, v3; 2 * v_exp_f32 v4, v5";
    assert_eq!(floors("gfx942", body, 4).binding(), (Floor::Valu, 4.0 * (40.0 + 32.0)));
    assert_eq!(floors("gfx950", body, 4).binding(), (Floor::Valu, 4.0 * (20.0 + 16.0)));
}

#[test]
fn scalar_is_a_turn_for_each_instruction() {
    assert_eq!(floors("gfx942", "20 * s_mov_b32 s0, s1", 3).binding(), (Floor::Scalar, 3.0 * 80.0));
}

#[test]
fn issue_is_a_waves_own_turns_with_nops_and_the_branch() {
    // Nine of ten branches are taken.
    let floors = floors("gfx942", "5 * v_mov_b32 v0, v1; s_nop 3; s_mov_b32 s0, 0", 1);
    assert_eq!(floors.binding(), (Floor::Issue, 20.0 + 16.0 + 4.0 + 0.9 * 20.0 + 0.1 * 4.0));
}

#[test]
fn lds_is_the_bytes_of_all_simds_or_the_registers_on_two_buses() {
    let reads = "8 * ds_read_b128 v[4:7], v0";
    assert_eq!(floors("gfx942", reads, 1).binding(), (Floor::Lds, 4.0 * 8.0 * 1024.0 / 128.0));
    assert_eq!(floors("gfx950", reads, 1).lds, 4.0 * 8.0 * 1024.0 / 256.0);
    assert_eq!(floors("gfx950", "8 * ds_write_b128 v0, v[4:7]", 1).lds, 2.0 * 8.0 * 20.0);
}

#[test]
fn the_memory_path_carries_64_bytes_a_cycle() {
    let floors = floors("gfx942", &format!("4 * {LOAD}; s_waitcnt vmcnt(0)"), 2);
    assert_eq!(floors.binding(), (Floor::MemoryPath, 8.0 * 4.0 * 1024.0 / 64.0));
}

#[test]
fn dependences_are_the_longest_cycle_and_not_the_longest_chain() {
    let chase = "ds_read_b32 v0, v0; s_waitcnt lgkmcnt(0); 3 * v_add_u32 v0, v0, v1";
    let aside = "global_load_dword v2, v3, s[0:1]; s_waitcnt vmcnt(0); v_add_u32 v4, v4, v2";
    assert_eq!(floors("gfx942", &format!("{chase}; {aside}"), 1).dependences, 38.0 + 3.0 * 4.0);
}
