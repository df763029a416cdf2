//! Kernel descriptors, metadata and raw sections.

use std::fs;

use wavelens_codeobj::CodeObject;
use wavelens_testkit::kernels::{self, DebugInfo, GPUS};

use crate::{assemble, build, symbol};

/// The number after `key` in the compiler's assembly, at its first mention after `anchor`.
fn stated(assembly: &str, anchor: &str, key: &str) -> u32 {
    let (_, rest) = assembly.split_once(anchor).expect(anchor);
    rest.split_once(key).expect(key).1.split_whitespace().next().unwrap().parse().expect(key)
}

#[test]
fn resources_are_those_that_the_compiler_states() {
    for gpu in GPUS {
        let Some(object) = build(gpu, DebugInfo::None) else { return };
        let assembly =
            fs::read_to_string(kernels::clang(gpu, &["-S", "kernels.cpp"]).unwrap()).unwrap();
        for kernel in object.symbols().iter().filter(|symbol| symbol.is_kernel()) {
            let stated = |key| stated(&assembly, &format!(".amdhsa_kernel {}\n", kernel.name), key);
            let descriptor = object.descriptor(kernel).unwrap();
            let metadata = object.metadata(kernel).unwrap().unwrap();
            assert_eq!(descriptor.lds_bytes, stated(".amdhsa_group_segment_fixed_size"));
            assert_eq!(descriptor.scratch_bytes, stated(".amdhsa_private_segment_fixed_size"));
            assert_eq!(descriptor.kernarg_bytes, stated(".amdhsa_kernarg_size"));
            assert_eq!(descriptor.user_sgprs, stated(".amdhsa_user_sgpr_count"));
            assert_eq!(descriptor.wave_size, if gpu.starts_with("gfx9") { 64 } else { 32 });
            let block = if gpu == "gfx1250" { 16 } else { 8 };
            assert_eq!(
                descriptor.vgprs,
                stated("; NumVGPRsForWavesPerEU:").next_multiple_of(block),
                "{gpu}"
            );
            assert_eq!(metadata.sgprs, Some(stated("; TotalNumSgprs:")));
            assert_eq!((metadata.vgpr_spills, metadata.sgpr_spills), (Some(0), Some(0)));
        }
        let reduce = symbol(&object, "reduce");
        assert_eq!(object.descriptor(reduce).unwrap().lds_bytes, 1024);
        assert_eq!(object.metadata(reduce).unwrap().unwrap().max_workgroup_size, Some(256));
        assert!(object.descriptor(symbol(&object, "scratch")).unwrap().scratch_enabled);
        assert_eq!(object.descriptor(symbol(&object, "polynomial")), None);
    }
}

fn with_descriptor(gpu: &str, directives: &[&str], more: &str) -> Option<CodeObject> {
    let directives: String = directives.iter().map(|line| format!(".amdhsa_{line}\n")).collect();
    assemble(
        gpu,
        &format!("s_endpgm\n.rodata\n.amdhsa_kernel code\n{directives}.end_amdhsa_kernel\n{more}"),
    )
}

#[test]
fn a_cdna_descriptor_splits_its_registers() {
    let directives = [
        "next_free_vgpr 170",
        "next_free_sgpr 40",
        "accum_offset 80",
        "user_sgpr_kernarg_segment_ptr 1",
        "user_sgpr_kernarg_preload_length 3",
        "uses_dynamic_stack 1",
    ];
    let Some(object) = with_descriptor("gfx942", &directives, "") else { return };
    let descriptor = object.descriptor(&object.symbols()[0]).unwrap();
    assert_eq!((descriptor.vgprs, descriptor.first_accumulation_vgpr), (176, Some(80)));
    assert_eq!((descriptor.sgprs, descriptor.preloaded_kernarg_sgprs), (Some(48), 3));
    assert!(descriptor.uses_dynamic_stack && !descriptor.wgp_mode);
    assert_eq!(object.metadata(&object.symbols()[0]).unwrap(), None);
}

#[test]
fn an_rdna_descriptor_and_note_give_mode_spills_and_workgroup() {
    let directives = [
        "next_free_vgpr 33",
        "next_free_sgpr 8",
        "wavefront_size32 0",
        "workgroup_processor_mode 1",
    ];
    let note = ".amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - { .name: other, .symbol: code.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 4,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
      .sgpr_count: 8, .vgpr_count: 33, .vgpr_spill_count: 5, .sgpr_spill_count: 6,
      .max_flat_workgroup_size: 128, .reqd_workgroup_size: [64, 2, 1] }
.end_amdgpu_metadata";
    let Some(object) = with_descriptor("gfx1100", &directives, note) else { return };
    let descriptor = object.descriptor(&object.symbols()[0]).unwrap();
    assert_eq!((descriptor.vgprs, descriptor.wave_size, descriptor.sgprs), (36, 64, None));
    assert!(descriptor.wgp_mode);
    let metadata = object.metadata(&object.symbols()[0]).unwrap().unwrap();
    assert_eq!((metadata.vgprs, metadata.agprs), (Some(33), None));
    assert_eq!((metadata.vgpr_spills, metadata.sgpr_spills), (Some(5), Some(6)));
    assert_eq!(metadata.required_workgroup_size, Some([64, 2, 1]));
}

#[test]
fn a_section_comes_as_it_is_stored() {
    let body = "s_endpgm\n.section .sqtt_funcmap\n.asciz \"U:1:load\\n\"";
    let Some(object) = assemble("gfx942", body) else { return };
    assert_eq!(object.section(".sqtt_funcmap"), Some(&b"U:1:load\n\0"[..]));
    assert_eq!(object.section(".absent"), None);
}
