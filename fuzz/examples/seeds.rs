//! Writes first inputs for every target into `corpus/`.

use std::fs;
use std::path::Path;

use wavelens_decode::Family;
use wavelens_testkit::kernels::{self, DebugInfo};
use wavelens_testkit::listing::Listing;
use wavelens_testkit::simulate::{Simulation, loop_kernel};
use wavelens_testkit::{checkout, random};

#[allow(dead_code)]
#[path = "../../crates/tracefile/tests/tracefile/builder.rs"]
mod buffer;

const WAVE_JSON: &str = r#"{"duration":99,"name":"SE0","wave":{"begin":0,"cu":1,"end":99,"id":0,"instructions":[[4,5,0,4,1],[8,9,40,40,2],[48,7,0,4,3],[60,5,0,4,1]],"simd":0,"slot":0,"timeline":[[1,4],[2,95]],"waitcnt":[[2,[[1,0]]]]}}"#;

const TYPED: &str = ".set N, 2*(1+1)\n0000000000000100 <k>:\n1: ds_read_b64 v[N:N+1], v0 /* a */\n\
    s_waitcnt lgkmcnt(N-4)\n.p2align 4\ns_cbranch_scc1 1b\ns_cbranch_execz 65535 // 0110: BF88FFFF\n\
    s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, k@rel32@lo+4\ns_swappc_b64 s[30:31], s[0:1]\ns_endpgm\n";

fn save(target: &str, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    let folder = checkout().join("fuzz/corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
}

fn save_trace(family: Family, name: &str, listing: &Listing, trace: &[u8]) {
    let name = format!("{family}-{name}");
    let lines: String = listing.0.values().take(60).map(|(text, _)| format!("{text}\n")).collect();
    save("stitcher", &name, [lines.as_bytes(), &[0], trace].concat());
    save(&family.to_string().to_lowercase(), &name, trace);
}

fn bundle_of(image: &[u8]) -> Vec<u8> {
    let target = b"hipv4-amdgcn-amd-amdhsa--gfx942";
    let numbers =
        [1, 56 + target.len(), image.len(), target.len()].map(|n| (n as u64).to_le_bytes());
    [b"__CLANG_OFFLOAD_BUNDLE__", numbers.as_flattened(), target, image].concat()
}

fn main() {
    for &family in Family::ALL {
        for seed in 0..40 {
            let trace = random::trace(family, seed);
            save_trace(family, &seed.to_string(), &trace.listing, &trace.bytes);
            save("listing", seed.to_string(), trace.listing.to_csv("kernel"));
        }
        // Waves long enough to fill a log, and to be stitched while they grow.
        for (waves, trips) in [(1, 14), (2, 8), (4, 7)] {
            let mut simulation = Simulation::new(family, loop_kernel(), trips);
            (simulation.workgroup_waves, simulation.workgroups) = (waves, 1);
            save_trace(family, &format!("loop-{waves}"), &simulation.listing, &simulation.trace());
        }
    }
    save("listing", "json", wavelens_fuzz::CODE_JSON);
    save("wave_json", "wave", WAVE_JSON);
    save("assembly", "typed", TYPED);
    for gpu in kernels::GPUS {
        let source = "#include \"device.h\"\nKERNEL sum(float *x, int n) { while (n--) barrier(), *x += x[n]; }";
        if let Some(path) = kernels::compile(gpu, source, &["-S"]) {
            save("assembly", gpu, fs::read(path).unwrap());
        }
    }
    save("uri", "file", "file:///a%20b/c.so#offset=0x1000&size=4096");
    save("uri", "memory", "memory://12#offset=0x7f00&size=64");
    save("tracer_buffer", "sample", buffer::sample());
    save(
        "bundle",
        "compressed",
        b"CCOB\x02\0\x01\0\x21\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x28\xb5\x2f\xfd\x20\0\x01\0\0",
    );
    if let Some(path) = kernels::build("gfx942", DebugInfo::Full) {
        let image = fs::read(path).unwrap();
        save("bundle", "bundle", bundle_of(&image));
        save("bundle", "object", image);
    }
}
