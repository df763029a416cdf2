//! Source lines and inline stacks.

use std::collections::BTreeSet;
use std::path::Path;

use wavelens_codeobj::CodeObject;
use wavelens_testkit::kernels::{self, DebugInfo, GPUS};

use crate::{all_instructions, assemble, build, llvm, symbol};

/// The stack of each instruction, in the words of `llvm-symbolizer`.
fn stacks(object: &CodeObject) -> Vec<String> {
    let stack = |address| {
        let frames = object.frames_at(address).unwrap().into_iter().map(|frame| {
            let (line, column) = (frame.line.unwrap_or(0), frame.column.unwrap_or(0));
            format!("{}\n{}:{line}:{column}", frame.function.unwrap(), frame.file.unwrap())
        });
        frames.collect::<Vec<_>>().join("\n")
    };
    all_instructions(object).iter().map(|instruction| stack(instruction.address)).collect()
}

fn assert_matches_symbolizer(path: &Path) {
    let object = CodeObject::open(path).unwrap();
    let addresses: Vec<_> =
        all_instructions(&object).iter().map(|one| one.address.to_string()).collect();
    let arguments: Vec<_> = addresses.iter().map(String::as_str).chain(["--obj"]).collect();
    let Some(printed) = llvm("llvm-symbolizer", &arguments, path) else { return };
    let (ours, theirs) = (stacks(&object), printed.trim_end().split("\n\n").collect::<Vec<_>>());
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().any(|stack| stack.lines().count() >= 6), "no stack is three deep");
    for ((ours, theirs), address) in ours.iter().zip(theirs).zip(addresses) {
        // It keeps a stale column on line 0.
        let without_column = |line: &str| {
            line.split_once(":0:").map_or(line.to_owned(), |(file, _)| format!("{file}:0:0"))
        };
        let theirs = theirs.lines().map(without_column).collect::<Vec<_>>().join("\n");
        // Where there is no line, it guesses a file from the symbol table.
        let has_no_line =
            ours.is_empty() && theirs.lines().count() == 2 && theirs.ends_with(":0:0");
        assert!(
            *ours == theirs || has_no_line,
            "at {address} of {object:?}:\n{ours}\nbut\n{theirs}"
        );
    }
}

fn sources(object: &CodeObject, name: &str) -> BTreeSet<String> {
    let listing = object.instructions(symbol(object, name)).unwrap();
    listing.iter().map(|instruction| object.source_at(instruction.address).unwrap()).collect()
}

fn line_of(file: &str, text: &str) -> usize {
    let source = std::fs::read_to_string(kernels::source_folder().join(file)).unwrap();
    source.lines().position(|line| line.contains(text)).unwrap() + 1
}

#[test]
fn stacks_are_those_of_llvm_symbolizer() {
    let families = GPUS.map(|gpu| kernels::build(gpu, DebugInfo::Full));
    let forms = [&["-gdwarf-4"][..], &["-gline-tables-only"], &["-g", "-gz=zlib"], &["-g", "-O0"]]
        .map(|flags| kernels::clang("gfx942", &[flags, &["kernels.cpp"]].concat()));
    let generated = kernels::build_inlined("gfx942", 3, 20);
    for path in families.into_iter().chain(forms).chain([generated]).flatten() {
        assert_matches_symbolizer(&path);
    }
}

#[test]
fn source_text_is_innermost_first_with_paths_as_recorded() {
    let Some(object) = build("gfx942", DebugInfo::Full) else { return };
    let folder = kernels::source_folder().canonicalize().unwrap();
    let expected = format!(
        "include/device.h:{} -> include/device.h:{} -> {}/kernels.cpp:{}",
        line_of("include/device.h", "float square("),
        line_of("include/device.h", "float distance("),
        folder.display(),
        line_of("kernels.cpp", "sum += distance("),
    );
    let sources = sources(&object, "distances");
    assert!(sources.contains(&expected), "{expected} is not in {sources:#?}");
}

#[test]
fn line_zero_is_a_question_mark_and_the_last_row_of_an_address_wins() {
    // The unit has a line table and nothing else.
    let body = r#".file 1 "/src/a.s"
        .loc 1 3; .loc 1 7; s_nop 0; s_nop 1; .loc 1 0; s_endpgm; .size code, 12
        .section .debug_abbrev; .byte 1, 0x11, 0, 0x10, 0x17, 0, 0, 0
        .section .debug_info; .long 12; .short 4; .long 0; .byte 8, 1; .long 0"#;
    let Some(object) = assemble("gfx942", &body.replace(';', "\n")) else { return };
    let start = object.symbols()[0].address;
    let sources = [0, 4, 8].map(|offset| object.source_at(start + offset).unwrap());
    assert_eq!(sources, ["/src/a.s:7", "/src/a.s:7", "/src/a.s:?"]);
    assert_eq!(object.frames_at(start).unwrap()[0].function.as_deref(), Some("code"));
}

#[test]
fn code_without_debug_information_has_no_line() {
    let Some(object) = build("gfx942", DebugInfo::None) else { return };
    assert!(stacks(&object).iter().all(String::is_empty));
    assert_eq!(object.source_at(u64::MAX).unwrap(), "");
}

#[test]
fn code_linked_between_debug_builds_has_no_line() {
    // The linker drops the long function but keeps its lines, at address 0 and over everything.
    let dropped = "__attribute__((visibility(\"hidden\"))) void dropped() { asm volatile(\".fill 9000, 4, 0\"); }";
    let part = |name: &str, extra: &str, debug: &str| {
        let source = format!(
            "#include \"device.h\"\n{extra}\nKERNEL {name}(float *x) {{ x[item()] = square(*x); }}"
        );
        let path = kernels::compile("gfx942", &source, &["-c", "-ffunction-sections", debug])?;
        path.into_os_string().into_string().ok()
    };
    for debug in ["-gdwarf-5", "-gdwarf-4"] {
        let parts =
            [part("before", dropped, debug), part("plain", "", "-g0"), part("after", "", debug)];
        let [Some(before), Some(plain), Some(after)] = parts else { return };
        let linked =
            kernels::clang("gfx942", &[&before, &plain, &after, "-Wl,--gc-sections"]).unwrap();
        let object = CodeObject::open(linked).unwrap();
        assert_eq!(object.symbols().len(), 3);
        assert_eq!(sources(&object, "plain"), BTreeSet::from([String::new()]));
        for name in ["before", "after"] {
            for instruction in object.instructions(symbol(&object, name)).unwrap() {
                let mut frames = object.frames_at(instruction.address).unwrap();
                let outermost = frames.pop().unwrap();
                assert_eq!(outermost.line.unwrap_or(3), 3, "{debug}");
                assert_eq!(*outermost.function.unwrap(), format!("{name}(float*)"), "{debug}");
            }
        }
    }
}
