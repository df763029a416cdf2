//! Generated captures with much code, or many waves, for the size of their trace.

use tempfile::TempDir;
use wavelens_decode::Family;
use wavelens_testkit::script::Script;

use crate::Result;

const WORK: &str = "global_load_dword v1, v0, s[0:1]\n s_waitcnt vmcnt(0) | stall 100\n \
                    2 * v_add_f32 v2, v2, v1\n";

fn saved(kernels: &[Script]) -> Result<TempDir> {
    let folder = TempDir::new()?;
    Script::save_together(kernels, folder.path(), 1);
    Ok(folder)
}

/// One dispatch of kernels of 2,000 instructions, which run one after another.
pub fn kernels(count: i64) -> Result<TempDir> {
    let kernel = Script::new(Family::Gfx9, &WORK.repeat(500));
    let at_its_time = |number| kernel.clone().waves([([0; 3], 100 + number * 60_000)]);
    saved(&(0..count).map(at_its_time).collect::<Vec<_>>())
}

/// One kernel of so many small loops.
pub fn loops(count: usize) -> Result<TempDir> {
    saved(&[Script::new(Family::Gfx9, &format!("loop 3\n {WORK} end\n").repeat(count))])
}

/// So many waves of four instructions, on 32 slots.
pub fn short_waves(count: i64) -> Result<TempDir> {
    let wave = |number: i64| ([0, (number % 4) as u8, (number / 4 % 8) as u8], 100 + 4 * number);
    saved(&[Script::new(Family::Gfx9, "3 * v_add_f32 v2, v2, v1").waves((0..count).map(wave))])
}
