//! Assembly, read and run on the timing model. Its length picks the GPU.
#![no_main]

use wavelens_analysis::predict::{self, Options};
use wavelens_testkit::kernels::GPUS;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    // The first line keeps it from being taken for a code object: LLVM is not ours to fuzz.
    std::fs::write(&file, [b"\n", data].concat()).expect("room for it");
    let mut options = Options::default();
    options.gpu = GPUS.get(data.len() % (GPUS.len() + 1)).map(|gpu| gpu.to_string());
    for kernel in predict::file(file.path(), &options, |_| true).into_iter().flatten() {
        assert!(kernel.cycles_per_wave.is_finite());
        assert!(kernel.loops.iter().all(|each| each.floor_cycles <= each.mean_iteration_cycles));
    }
});
