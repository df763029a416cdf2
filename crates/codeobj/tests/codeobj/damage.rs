//! Wrong and damaged files.

use std::fs;

use wavelens_codeobj::{CodeObject, Container, Result};
use wavelens_testkit::kernels::{self, DebugInfo, GPUS};

use crate::bundles::{bundle, oldest_compressed};
use crate::{all_instructions, assemble, build};

fn read_everything(bytes: Vec<u8>) -> Result<()> {
    for object in Container::from_bytes("input", bytes)?.code_objects(None) {
        let object = object?;
        for symbol in object.symbols() {
            object.descriptor(symbol);
            object.metadata(symbol)?;
            for instruction in object.instructions(symbol)?.iter().step_by(8) {
                object.source_at(instruction.address)?;
            }
        }
    }
    Ok(())
}

#[test]
fn a_wrong_file_is_named_with_its_cause() {
    let Some(unlinked) = kernels::clang("gfx942", &["-c", "kernels.cpp"]) else { return };
    let whole = fs::read(kernels::build("gfx942", DebugInfo::None).unwrap()).unwrap();
    let mut for_host = whole.clone();
    for_host[18] = 62;
    for (bytes, cause) in [
        (Vec::new(), "empty"),
        (b"s_endpgm\n".to_vec(), "not a code object"),
        (whole[..1000].to_vec(), "cut short"),
        (fs::read(unlinked).unwrap(), "ld.lld -shared"),
        (for_host, "no .hip_fatbin"),
    ] {
        let message = read_everything(bytes).unwrap_err().to_string();
        assert!(message.starts_with("input: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn damaged_debug_information_spares_the_code() {
    let Some(whole) = build("gfx942", DebugInfo::Full) else { return };
    let start = whole.image().element_offset(&whole.section(".debug_info").unwrap()[0]).unwrap();
    let mut image = whole.image().to_vec();
    image[start..][..16].fill(0xee);
    let object = CodeObject::from_bytes("input", image).unwrap();
    assert_eq!(all_instructions(&object), all_instructions(&whole));
    let error = object.source_at(object.symbols()[0].address).unwrap_err();
    assert!(error.to_string().starts_with("input: damaged debug information"), "{error}");
}

#[test]
fn random_damage_gives_a_result_or_an_error_that_names_the_file() {
    let (Some(object), Some(plain)) = (build("gfx942", DebugInfo::Full), bundle(None)) else {
        return;
    };
    let inputs =
        [object.image().to_vec(), oldest_compressed(&plain), bundle(Some("3")).unwrap(), plain];
    let mut random = fastrand::Rng::with_seed(3);
    for input in inputs {
        let mut errors = 0;
        for _ in 0..150 {
            let mut bytes = input.clone();
            for _ in 0..random.usize(1..8) {
                // Headers are at the front, so aim there as often as at all the rest.
                let reach = if random.bool() { 300 } else { bytes.len() };
                bytes[random.usize(..reach)] = random.u8(..);
            }
            if random.u8(..10) == 0 {
                bytes.truncate(random.usize(..bytes.len()));
            }
            if let Err(error) = read_everything(bytes) {
                assert!(error.to_string().starts_with("input"), "{error}");
                errors += 1;
            }
        }
        assert!(errors > 0);
    }
}

#[test]
fn random_words_are_listed_with_no_gap() {
    let mut random = fastrand::Rng::with_seed(4);
    let words: String = (0..10_000).map(|_| format!(".long {}\n", random.u32(..))).collect();
    for gpu in GPUS {
        let Some(object) = assemble(gpu, &words) else { return };
        let size: u32 = all_instructions(&object).iter().map(|instruction| instruction.size).sum();
        assert_eq!(size, 40_000, "{gpu}");
    }
}

#[test]
fn encodings_that_crash_llvm_are_undecoded_and_their_valid_neighbours_are_not() {
    let crashing = [
        "0x020000f9, 0x06060700",
        "0x020000f9, 0x06061e00",
        "0x020000f9, 0x07060600",
        "0xea484138, 0xff36f4ce",
        "0xd3edcfc0, 0x5275fe0c",
        "0xd07ce0ff, 0x03006290",
        "0xd170617f, 0x3c55b6ff",
    ];
    let valid = [
        "v_add_f32_sdwa v0, v0, v0 dst_sel:DWORD dst_unused:UNUSED_PRESERVE src0_sel:DWORD src1_sel:WORD_1",
        "v_cmp_eq_u32_sdwa s[30:31], v0, v1 src0_sel:BYTE_0 src1_sel:DWORD",
        "v_pk_add_f16 v255, v255, v255",
    ];
    let body: String = crashing.iter().map(|words| format!(".long {words}\n")).collect();
    let Some(object) = assemble("gfx90a", &(body + &valid.join("\n"))) else { return };
    let decoded =
        all_instructions(&object).into_iter().filter(|instruction| instruction.is_decoded);
    assert_eq!(decoded.map(|instruction| instruction.text).collect::<Vec<_>>(), valid);

    let barriers =
        assemble("gfx1201", ".long 0xbefa4fff, 0xf1f1c07a\ns_barrier_signal -1").unwrap();
    assert!(all_instructions(&barriers).iter().map(|one| one.is_decoded).eq([false, true]));
}
