//! Offload bundles, and the code objects in them. LLVM is left out: it is not ours.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(container) = wavelens_codeobj::Container::from_bytes("input", data.to_vec()) else {
        return;
    };
    for object in container.code_objects(None).flatten() {
        for symbol in object.symbols().iter().take(8) {
            let _ = (
                object.descriptor(symbol),
                object.metadata(symbol),
                object.frames_at(symbol.address),
            );
        }
    }
});
