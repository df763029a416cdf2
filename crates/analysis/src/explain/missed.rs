//! Tells when the traced waves are not those that do the kernel's work.

use wavelens_machine::{Descriptor, Traits, Unit};

use super::KernelExplanation;
use super::code::Code;
use crate::KernelProfile;

/// They ran no more than this share of the kernel's instructions.
const MOST_SHARE_RUN: f64 = 0.25;
/// Other compute units had the work if their waves lived this many times as long.
const LONGER_LIFE_FACTOR: f64 = 2.0;
/// At this, it does not matter that the traced waves stored something, such as a default result.
const FAR_LONGER_LIFE_FACTOR: f64 = 10.0;

/// Waves that skip most of a kernel, and write nothing where that part would, did no work.
pub(super) fn message(
    code: &Code<'_>,
    profile: &KernelProfile,
    kernel: &KernelExplanation,
) -> Option<String> {
    let ran = || kernel.rows.iter().map(|row| row.site.row.index());
    let first = ran().next().filter(|_| profile.unmatched.hits == 0)?;
    let all = profile
        .symbol
        .as_ref()
        .map_or_else(|| code.machine.function_of(first), |it| it.rows.clone());
    let writes = |one: &Descriptor| {
        one.unit == Unit::VectorMemory && one.has(Traits::STORE | Traits::ATOMIC)
    };
    let own_life = kernel.cycles_per_wave.map_or(f64::INFINITY, |all| all.max as f64);
    let busiest = kernel.occupancy.achieved.map(|achieved| achieved.longest_wave);
    let writes_nothing = !ran()
        .any(|row| writes(&code.machine[row]) || code.machine[row].unit == Unit::Matrix)
        && code.machine.instructions()[all.clone()].iter().any(writes);
    let is_outlived =
        busiest.is_some_and(|wave| wave.cycles as f64 > FAR_LONGER_LIFE_FACTOR * own_life);
    let skips_most =
        kernel.loops.is_empty() && ran().count() as f64 <= MOST_SHARE_RUN * all.len() as f64;
    if !skips_most || !(writes_nothing || is_outlived) {
        return None;
    }
    let how = match busiest.filter(|wave| wave.cycles as f64 > LONGER_LIFE_FACTOR * own_life) {
        Some(wave) if *code.target.traces_all_simds => format!(
            "A wave on compute unit {} of engine {} lived for {} cycles: trace again with \
             --att-target-cu {0} --att-shader-engine-mask {:#x}.",
            wave.cu,
            wave.engine,
            wave.cycles,
            1u64.checked_shl(wave.engine).unwrap_or(0),
        ),
        Some(wave) => format!(
            "A wave elsewhere on engine {} lived for {} cycles: trace again with another \
             --att-target-cu or --att-simd-select.",
            wave.engine, wave.cycles,
        ),
        None => "Trace again with another --att-target-cu, a wider --att-shader-engine-mask or \
                 an input that gives every workgroup work."
            .to_owned(),
    };
    let most = kernel.paths.working_instructions.map_or(ran().count() as u64, |all| all.max);
    Some(format!(
        "Every traced wave leaves after at most {most} of the kernel's {} instructions, so these \
         figures say nothing of its work. {how}",
        all.len()
    ))
}
