//! Times one kernel's listing, from the file to its last source line, against the whole object's.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use wavelens_codeobj::{CodeObject, Result};
use wavelens_testkit::kernels;

const KERNELS: usize = 40;
const FUNCTIONS_EACH: usize = 200;

fn time_listing(path: &Path, kernel_count: usize) -> Result<Duration> {
    let start = Instant::now();
    let object = CodeObject::open(path)?;
    for symbol in &object.symbols()[..kernel_count] {
        for instruction in object.instructions(symbol)? {
            black_box(object.source_at(instruction.address)?);
        }
    }
    Ok(start.elapsed())
}

fn main() -> Result<()> {
    let Some(path) = kernels::build_inlined("gfx942", KERNELS, FUNCTIONS_EACH) else {
        return Ok(());
    };
    println!("{KERNELS} kernels with {} inlined functions", KERNELS * FUNCTIONS_EACH);
    println!("one kernel, loading LLVM: {:.1?}", time_listing(&path, 1)?);
    for (label, kernel_count) in [("one kernel", 1), ("every kernel", KERNELS)] {
        let mut best = Duration::MAX;
        for _ in 0..15 {
            best = best.min(time_listing(&path, kernel_count)?);
        }
        println!("{label}, best of 15: {best:.1?}");
    }
    Ok(())
}
