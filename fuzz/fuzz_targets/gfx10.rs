//! Any bytes after a header of gfx10.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| wavelens_fuzz::trace(
    wavelens_decode::Family::Gfx10,
    data
));
