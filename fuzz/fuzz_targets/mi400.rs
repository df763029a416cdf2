//! Any bytes after a header of MI400.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| wavelens_fuzz::trace(
    wavelens_decode::Family::Mi400,
    data
));
