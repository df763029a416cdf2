//! Any bytes after a header of gfx11.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| wavelens_fuzz::trace(
    wavelens_decode::Family::Gfx11,
    data
));
