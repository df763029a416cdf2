//! A stats CSV, or a `code.json` if it starts like one.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let name = match data.first() {
        Some(b'{') => "ui_output_agent_1_dispatch_1/code.json",
        _ => "stats_ui_output_agent_1_dispatch_1.csv",
    };
    wavelens_fuzz::capture(&[(name, data)]);
});
