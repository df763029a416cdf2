//! A trace with any listing.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| wavelens_fuzz::stitch(data));
