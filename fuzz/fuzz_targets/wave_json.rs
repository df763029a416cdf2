//! One wave file of a `ui_output` folder.
#![no_main]

use wavelens_fuzz::{CODE_JSON, FILENAMES_JSON};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    wavelens_fuzz::capture(&[
        ("ui_output_agent_1_dispatch_1/filenames.json", FILENAMES_JSON),
        ("ui_output_agent_1_dispatch_1/code.json", CODE_JSON),
        ("ui_output_agent_1_dispatch_1/se0_sm0_sl0_wv0.json", data),
    ]);
});
