//! Turns the sums of one kernel into its explanation.

use super::code::Role;
use super::cycles::{self, Ledger};
use super::fitted::Fitted;
use super::pass::KernelSums;
use super::program::Program;
use super::rows::Table;
use super::{
    Activity, Elapsed, KernelExplanation, MatrixTiming, Options, Pipes, barriers, caveats,
    findings, loops, occupancy, waits, wave,
};
use crate::{Clocks, Dispatch, KernelProfile};

pub(super) fn kernel(
    dispatch: &Dispatch,
    program: &Program<'_>,
    profile: &KernelProfile,
    sums: KernelSums,
    clocks: &Clocks,
    options: &Options,
) -> KernelExplanation {
    let mut table = Table::new(program, profile, &sums);
    let first_hits = || profile.rows.first().map_or(0, |(_, cost)| cost.hits);
    let waves = if table.has_waves { sums.waves } else { first_hits() };
    table.loop_numbers = loops::numbers(&table, &sums.nests, waves);

    let waits = waits::of(&table, &sums.links.all);
    let charges = cycles::charges(&waits);
    let mut ledger = Ledger::of(&table, &charges, table.slots.keys().copied());
    // No instruction owns the time after the last one, so it is as exposed as the rest on average.
    ledger.add(Activity::Exit, ledger.total().portion(sums.tail_cycles));
    let (whole, resources) = (ledger.total(), dispatch.resources(profile));
    let elapsed = Elapsed::of(&sums.launches, clocks, dispatch.profile());
    let elapsed_cycles = elapsed.as_ref().map(|elapsed| elapsed.cycles);
    let mut kernel = KernelExplanation {
        name: profile.name.clone(),
        findings: Vec::new(),
        caveats: Vec::new(),
        elapsed,
        model: None,
        waves,
        wave_cycles: whole.cycles,
        cycles_per_wave: sums.whole_waves.spread(),
        fastest_and_slowest_wave: sums.extremes.map(|both| both.map(|(_, name)| name)),
        exposed_cycles: table.known(whole.exposed),
        parts: ledger.parts(table.has_waves),
        loops: loops::of(&table, &sums.nests, &charges, whole.cycles),
        phases: None,
        pipes: Pipes::new(&sums.work, sums.simd_cycles, program.code.target),
        matrix_timing: matrix_timing(&table),
        waits,
        barriers: barriers::of(&table, &sums.barriers),
        resources,
        occupancy: occupancy::of(
            dispatch,
            &program.code,
            profile,
            &resources,
            &sums.occupancy,
            elapsed_cycles,
        ),
        regions: sums.regions.regions(),
        rows: table.figures(),
        wave_details: sums.logs.into_iter().map(|log| wave::detail(log, &table)).collect(),
    };
    kernel.phases =
        kernel.main_loop().and_then(|main| loops::phases(&table, &sums.nests, main, whole.cycles));
    let trouble = caveats::Trouble {
        pass_was_partial: sums.is_partial,
        outran_window: sums.outran_window,
        stray_marker_closes: sums.regions.stray_closes,
        markers_outgrew_memory: sums.regions.outgrew_memory,
    };
    kernel.caveats = caveats::of(dispatch.profile(), &program.code, profile, &kernel, trouble);
    let fitted = Fitted::new(&kernel, &table, &sums.sample);
    kernel.model = fitted.map(|fitted| fitted.model);
    let _ = options;
    kernel.findings =
        findings::of(&findings::Facts { kernel: &kernel, table: &table, cold: &sums.cold });
    kernel
}

fn matrix_timing(table: &Table<'_>) -> Option<MatrixTiming> {
    let program = table.program;
    table.rows().find(|(_, role, _)| *role == Role::Matrix && table.has_waves)?;
    Some(if *program.code.target.traces_execution {
        MatrixTiming::Traced
    } else if table.slots.keys().any(|row| program.calibrated.binary_search(row).is_ok()) {
        MatrixTiming::LeastGap
    } else {
        MatrixTiming::Table
    })
}
