//! The tracer's buffer file.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(mut recording) = wavelens_tracefile::Recording::from_bytes(data.to_vec()) {
        let _ = recording.records(|_| Ok(()));
    }
});
