//! Turns the sums of one kernel into its explanation.

use super::code::Role;
use super::cycles::{self, Ledger};
use super::fitted::Fitted;
use wavelens_machine::Traits;

use super::closeup::{self, Waves};
use super::pass::KernelSums;
use super::program::Program;
use super::rows::Table;
use super::{
    Activity, Elapsed, KernelExplanation, MatrixTiming, Options, Pipes, barriers, caveats,
    findings, loops, occupancy, waits, wave,
};
use super::{Modelling, Paths, exit, loop_numbers, verdict};
use crate::{Clocks, Dispatch};

pub(super) fn kernel(
    dispatch: &Dispatch,
    program: &Program<'_>,
    place: usize,
    sums: KernelSums,
    clocks: &Clocks,
    options: &Options,
) -> KernelExplanation {
    let profile = &dispatch.profile().kernels[place];
    let mut table = Table::new(program, profile, &sums);
    let first_hits = || profile.rows.first().map_or(0, |(_, cost)| cost.hits);
    let waves = if table.has_waves { sums.waves } else { first_hits() };
    table.loop_numbers = loop_numbers::of(&table, &sums.nests, waves);

    let waits = waits::of(&table, &sums.links.all);
    let charges = cycles::charges(&waits);
    let mut ledger = Ledger::of(&table, &charges, table.slots.keys().copied());
    // No instruction owns the time after the last one, so it is as exposed as the rest on average.
    ledger.add(Activity::Exit, ledger.total().portion(sums.tail_cycles));
    let (whole, resources) = (ledger.total(), dispatch.resources(profile));
    let elapsed = Elapsed::of(&sums.launches, clocks, dispatch.profile());
    let elapsed_cycles = elapsed.as_ref().map(|elapsed| elapsed.cycles);
    let scratch = table.rows().filter(|(row, ..)| table.instruction(*row).has(Traits::SCRATCH));
    let parts = ledger.parts(table.has_waves);
    let mut kernel = KernelExplanation {
        name: profile.name.clone(),
        findings: Vec::new(),
        caveats: Vec::new(),
        elapsed,
        model: None,
        bound: None,
        work: None,
        what_if: Vec::new(),
        paths: Paths::of(&table, &sums.routes, !options.all_waves),
        waves,
        wave_cycles: whole.cycles,
        cycles_per_wave: sums.whole_waves.spread(),
        fastest_and_slowest_wave: sums.extremes.map(|both| both.map(|(_, name)| name)),
        exposed_cycles: table.known(whole.exposed),
        exposed_wait_cycles: table.known(whole.exposed - ledger.time(Activity::Issue).exposed),
        exit: exit::of(&table, &parts, &waits, waves),
        parts,
        loops: loops::of(&table, &sums.nests, &charges, whole.cycles),
        phases: None,
        pipes: Pipes::new(&sums.work, sums.simd_cycles, program.code.target),
        matrix_timing: matrix_timing(&table),
        waits,
        barriers: barriers::of(&table, &sums.barriers),
        resources,
        scratch_accesses: scratch.map(|(_, _, slot)| slot.hits).fold(0, u64::saturating_add),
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
        instruction: None,
        loop_detail: None,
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
    let fitted = Fitted::new(&kernel, &table, &sums.sample, options.modelling);
    kernel.model = fitted.as_ref().map(|fitted| fitted.model.clone());
    let fitted = fitted.as_ref().filter(|_| options.modelling == Modelling::All);
    if options.modelling == Modelling::All {
        verdict::add(&mut kernel, &table, fitted, &sums.in_flight, &options.edits);
    }
    let waves = Waves { dispatch, kernel: place, paths: &kernel.paths };
    kernel.instruction =
        options.instruction.and_then(|pc| closeup::instruction(&table, waves, &kernel.waits, pc));
    let chosen = options.loop_number.and_then(|number| kernel.numbered_loop(number));
    kernel.loop_detail = chosen.and_then(|each| closeup::one_loop(&table, each));
    keep_to_loop(&mut kernel, &mut table);
    kernel.findings = findings::of(&findings::Facts {
        kernel: &kernel,
        table: &table,
        cold: &sums.cold,
        fitted,
        moved_up: Default::default(),
    });
    if kernel.loop_detail.is_some() {
        for finding in &mut kernel.findings {
            finding.sites.retain(|blame| table.slots.contains_key(&blame.site.row.index()));
        }
        kernel.findings.retain(|finding| !finding.sites.is_empty());
    }
    if let Some(bound) = &mut kernel.bound {
        kernel.findings.iter().for_each(|finding| bound.allow_for(finding.predicted_gain_share));
    }
    let counters = dispatch.counters(profile);
    kernel.findings.iter_mut().for_each(|it| it.check(program.code.target, counters.as_ref()));
    kernel
}

/// Drops all that lies outside the chosen loop, so that no finding can cite it.
fn keep_to_loop(kernel: &mut KernelExplanation, table: &mut Table<'_>) {
    let Some(detail) = &kernel.loop_detail else { return };
    let rows = detail.instructions.iter().map(|each| each.site.row.index());
    table.slots = rows.map(|row| (row, table.slot(row))).collect();
    let holds = |site: &super::Site| table.slots.contains_key(&site.row.index());
    kernel.waits.retain(|wait| holds(&wait.site));
    kernel.waits.iter_mut().for_each(|wait| wait.operations.retain(|each| holds(&each.site)));
    kernel.barriers.retain(|barrier| holds(&barrier.site));
    kernel.barriers.iter_mut().for_each(|barrier| barrier.held_by.retain(|each| holds(&each.site)));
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
