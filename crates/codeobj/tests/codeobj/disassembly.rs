//! Symbols and instruction text.

use std::thread;

use wavelens_codeobj::{CodeObject, ErrorKind, demangle};
use wavelens_testkit::kernels::{self, DebugInfo, GPUS};

use crate::{all_instructions, assemble, build, llvm, symbol};

fn texts(object: &CodeObject) -> Vec<String> {
    all_instructions(object).into_iter().map(|instruction| instruction.text).collect()
}

#[test]
fn every_family_reads_as_llvm_objdump_prints_it() {
    for (gpu, debug) in GPUS.iter().flat_map(|gpu| [(gpu, DebugInfo::None), (gpu, DebugInfo::Full)])
    {
        let Some(object) = build(gpu, debug) else { return };
        assert_eq!(object.gpu(), *gpu);
        let Some(dump) = llvm("llvm-objdump", &["-d"], object.name()) else { return };
        let expected: Vec<_> = dump
            .lines()
            .filter_map(|line| {
                let (text, comment) = line.split_once("// ")?;
                let (address, words) = comment.split_once(": ")?;
                let size = 4 * words.split(' ').take_while(|word| word.len() == 8).count() as u32;
                Some((u64::from_str_radix(address, 16).ok()?, size, text.trim().to_owned()))
            })
            .filter(|&(address, ..)| object.symbol_at(address).is_some())
            .collect();
        let ours = all_instructions(&object);
        assert!(ours.len() > 100 && ours.iter().all(|instruction| instruction.is_decoded));
        let ours: Vec<_> = ours
            .into_iter()
            .map(|one| (one.address, one.size, one.text.trim_end().to_owned()))
            .collect();
        assert_eq!(ours, expected, "{gpu}");
    }
}

#[test]
fn symbols_are_demangled_and_kernels_told_from_functions() {
    let Some(object) = build("gfx942", DebugInfo::None) else { return };
    let mut found: Vec<_> =
        object.symbols().iter().map(|one| (one.display_name(), one.is_kernel())).collect();
    found.sort();
    let expected = [
        ("calls(float*)", true),
        ("demo::reduce(float*)", true),
        ("distances(float const*, float*, int)", true),
        ("polynomial(float)", false),
        ("saxpy", true),
        ("scratch(int const*, float*)", true),
    ];
    assert_eq!(found, expected.map(|(name, is_kernel)| (name.to_owned(), is_kernel)));
    assert_eq!(symbol(&object, "saxpy").demangled_name(), None);
}

#[test]
fn names_are_spelled_as_rocprofv3_spells_them() {
    assert_eq!(demangle("f"), None);
    assert_eq!(demangle("_Znonsense"), None);
    assert_eq!(demangle("_Z1fI1AIiEEvv").unwrap(), "void f<A<int> >()");
    assert_eq!(
        demangle("_ZZ4mainENKUlvE0_clEv").unwrap(),
        "main::{lambda()#2}::operator()() const"
    );
}

#[test]
fn a_symbol_holds_its_addresses_and_maps_them_to_the_file() {
    let Some(object) = build("gfx1100", DebugInfo::None) else { return };
    for symbol in object.symbols() {
        let mut address = symbol.address;
        for listed in object.instructions(symbol).unwrap() {
            assert_eq!(object.symbol_at(address), Some(symbol));
            assert_eq!(
                object.file_offset(address).unwrap() - symbol.file_offset,
                address - symbol.address
            );
            assert_eq!(object.instruction_at(address).unwrap(), listed);
            address += u64::from(listed.size);
        }
        assert_eq!(address, symbol.address + symbol.size);
        assert_ne!(object.symbol_at(address), Some(symbol));
    }
    let saxpy = symbol(&object, "saxpy");
    let s_endpgm = &object.image()[(saxpy.file_offset + saxpy.size - 4) as usize..][..4];
    assert_eq!(s_endpgm, 0xbfb0_0000_u32.to_le_bytes());
}

#[test]
fn headers_data_and_odd_addresses_are_no_code() {
    let Some(object) = build("gfx942", DebugInfo::None) else { return };
    for address in [0, object.symbols()[0].address + 2, object.load_size(), u64::MAX - 3] {
        assert_eq!(object.instruction_at(address).unwrap_err().kind(), ErrorKind::NoCode);
    }
    assert_eq!(object.file_offset(object.load_size()), None);
}

#[test]
fn a_stripped_object_keeps_its_kernels() {
    let Some(path) = kernels::clang("gfx942", &["kernels.cpp", "-Wl,--strip-all"]) else { return };
    let object = CodeObject::open(path).unwrap();
    assert_eq!(object.symbols().iter().filter(|symbol| symbol.is_kernel()).count(), 5);
}

#[test]
fn a_function_with_no_size_runs_to_the_next() {
    let body = "s_branch 58\ns_endpgm\n.type next,@function\nnext:\ns_nop 3";
    let Some(object) = assemble("gfx942", body) else { return };
    assert_eq!(object.instructions(symbol(&object, "code")).unwrap().len(), 2);
    assert_eq!(texts(&object), ["s_branch 58", "s_endpgm", "s_nop 3"]);
    assert_eq!(object.symbol_at(object.symbols()[0].address), None);
}

#[test]
fn an_unknown_opcode_is_marked_and_stepped_over_whole() {
    // The operands of the unknown VOP3 instruction would read as `v_cndmask_b32`.
    let body = ".long 0xd2ff0000, 0x00020501\ns_nop 1\n.long 0xffffffff\ns_endpgm\n.byte 7";
    let Some(object) = assemble("gfx942", body) else { return };
    let expected =
        [".long 0xd2ff0000, 0x00020501", "s_nop 1", ".long 0xffffffff", "s_endpgm", ".byte 0x07"];
    assert_eq!(texts(&object), expected);
    let decoded: Vec<_> = all_instructions(&object).iter().map(|one| one.is_decoded).collect();
    assert_eq!(decoded, [false, true, false, true, false]);
}

#[test]
fn threads_share_one_object_from_its_first_use() {
    let Some(alone) = build("gfx1201", DebugInfo::Full) else { return };
    let shared = CodeObject::open(alone.name()).unwrap();
    let read = |object: &CodeObject| -> Vec<_> {
        let listing = all_instructions(object).into_iter();
        listing.map(|one| (object.source_at(one.address).unwrap(), one)).collect()
    };
    let expected = read(&alone);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(read(&shared), expected));
        }
    });
}
