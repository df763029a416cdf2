//! What bounds a kernel, the work that it does, and what would change its time.

mod bound;
mod request;
#[cfg(test)]
mod tests;
mod what_if;
mod work;

pub use bound::{Bound, BoundKind};
pub use request::EditRequest;
use wavelens_machine::model::{Body, Floors};
pub use what_if::WhatIf;
pub use work::Work;

use super::fitted::{Fitted, leading_loop};
use super::pass::InFlightSums;
use super::rows::Table;
use super::{CaveatKind, KernelExplanation, Loop, ratio};
use crate::replay::{least_floors, other_targets};

/// The piece of work that the verdict is about: an iteration of the main loop, or else a wave.
struct Unit<'a> {
    main_loop: Option<(usize, &'a Loop)>,
    body: Body,
    /// What it took in the trace.
    cycles: f64,
    /// The waves that were at it together on a SIMD, and on all modelled SIMDs.
    sharing: [f64; 2],
    floors: Floors,
}

impl<'a> Unit<'a> {
    fn new(kernel: &'a KernelExplanation, table: &Table<'_>, fitted: &Fitted<'_>) -> Unit<'a> {
        let (workload, main_loop) = (fitted.workload(), leading_loop(kernel, table));
        let code = workload.code();
        let (body, cycles, all_cycles, pipes) = match main_loop {
            Some((nest, main)) => {
                let rows = table.program.loops.rows(&table.program.code, nest);
                let counts =
                    rows.into_iter().map(|row| (row, ratio(table.slot(row).hits, main.iterations)));
                (
                    Body::of_rows(code, counts, workload.lanes()),
                    main.mean_iteration_cycles,
                    main.cycles,
                    main.pipes,
                )
            }
            None => {
                let counts =
                    table.rows().map(|(row, _, slot)| (row, ratio(slot.hits, kernel.waves)));
                let life = ratio(kernel.wave_cycles, kernel.waves);
                (
                    Body::of_rows(code, counts, workload.lanes()),
                    life,
                    kernel.wave_cycles,
                    kernel.pipes,
                )
            }
        };
        let on_simd = pipes.map_or(1.0, |pipes| ratio(all_cycles, pipes.simd_cycles).max(1.0));
        let simds = workload.resident_waves().min(*code.target().timing.simds as usize);
        let (sharing, traced) = ([on_simd, on_simd * simds as f64], &table.program.code);
        let text = |row: usize| &*traced.listing.rows()[row].text;
        let mut floors = body.floors(code, sharing);
        // Waves that beat a floor of the assumed GPU ran on another.
        if floors.binding().1 > cycles {
            floors = least_floors(workload, &body, sharing, &other_targets(traced.choice), text);
        }
        Unit { main_loop, body, cycles: cycles.max(1.0), sharing, floors }
    }
}

/// Gives a kernel its bound, its work and its what-ifs.
pub(super) fn add(
    kernel: &mut KernelExplanation,
    table: &Table<'_>,
    fitted: Option<&Fitted<'_>>,
    in_flight: &InFlightSums,
    requests: &[EditRequest],
) {
    let Some(fitted) = fitted.filter(|_| !kernel.has(CaveatKind::MissedTheWork)) else {
        kernel.bound = Some(Bound::without_model(kernel));
        return;
    };
    let unit = Unit::new(kernel, table, fitted);
    let (bound, work) =
        (Bound::of(kernel, &unit, fitted), Work::of(kernel, &unit, fitted, in_flight));
    let what_if =
        what_if::asked(table, fitted, requests).into_iter().chain(what_if::usual(kernel, fitted));
    (kernel.what_if, kernel.bound, kernel.work) = (what_if.collect(), Some(bound), Some(work));
}
