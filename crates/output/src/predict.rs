//! The output of `wavelens predict`.

use std::io::{self, Write};

use serde::Serialize;
use wavelens_analysis::predict::{Cause, CauseCycles, Floor, Instruction, KernelPrediction, Loop};
use wavelens_analysis::{Dispatch, Health};

use crate::explain::section;
use crate::explain::words::whole;
use crate::text::{self, percent};
use crate::{Column, Page, Table, json as shared};

/// The costliest loops have a paragraph each, and the rest only their row.
const LOOPS_IN_FULL: usize = 3;
const LOOPS_IN_TABLE: usize = 20;
const CAUSES_NAMED: usize = 6;

/// What was predicted.
#[derive(Debug)]
pub struct Predicted<'a> {
    /// Each kernel, after the dispatch that it is from, if any.
    pub kernels: Vec<(Option<&'a Dispatch>, KernelPrediction)>,
    /// What is wrong with the captures that were read.
    pub health: Health,
    /// The loop to list.
    pub listed_loop: Option<u32>,
}

/// Writes the schema `wavelens.predict`.
pub fn write_json(out: &mut dyn Write, predicted: &Predicted<'_>) -> io::Result<()> {
    #[derive(Serialize)]
    struct Kernel<'a> {
        dispatch: Option<u64>,
        #[serde(flatten)]
        prediction: &'a KernelPrediction,
    }
    // Not one `Value`, which would take a kilobyte for each instruction.
    #[derive(Serialize)]
    struct All<'a> {
        schema: &'a str,
        schema_version: u32,
        partial: bool,
        health: serde_json::Value,
        kernels: Vec<Kernel<'a>>,
    }
    let kernels = predicted.kernels.iter().map(|(dispatch, prediction)| Kernel {
        dispatch: dispatch.and_then(Dispatch::number),
        prediction,
    });
    let all = All {
        schema: "wavelens.predict",
        schema_version: 1,
        partial: predicted.health.is_partial(),
        health: shared::health(&predicted.health),
        kernels: kernels.collect(),
    };
    serde_json::to_writer_pretty(&mut *out, &all)?;
    writeln!(out)
}

/// Writes each kernel, with what is assumed before the figures.
pub fn write_text(page: &mut Page<'_>, predicted: &Predicted<'_>) -> io::Result<()> {
    let issues = predicted.health.issues().iter();
    issues.filter(|issue| !issue.kind.is_note()).try_for_each(|issue| page.issue(issue))?;
    for (dispatch, kernel) in &predicted.kernels {
        let from = dispatch.map(|it| format!(", {}", text::dispatch_label(it))).unwrap_or_default();
        let name = text::short_name(&kernel.name, page.width().saturating_sub(30));
        page.heading(&format!("{name}, on {}{from}", kernel.gpu))?;
        kernel
            .assumptions
            .iter()
            .try_for_each(|said| page.paragraph(&format!("Assumed: {said}")))?;
        match kernel.loops.iter().find(|each| Some(each.number) == predicted.listed_loop) {
            Some(listed) => {
                write_loop(page, listed)?;
                let rows = listed.schedule.iter().filter_map(|step| {
                    let each = kernel.instructions.get(step.instruction)?;
                    Some((step.cycle, each, each.cause.zip(Some(each.mean_delay_cycles))))
                });
                write_listing(page, rows)?;
            }
            None => write_overview(page, kernel, predicted.kernels.len() == 1)?,
        }
        page.line("")?;
    }
    let has_loops = predicted.kernels.iter().any(|(_, kernel)| !kernel.loops.is_empty());
    if has_loops && predicted.listed_loop.is_none() {
        page.remark(
            "Cycles are one wave's. --loop N lists a loop's instructions, each with its delay.",
        )?;
    }
    Ok(())
}

fn write_overview(
    page: &mut Page<'_>,
    kernel: &KernelPrediction,
    is_alone: bool,
) -> io::Result<()> {
    const LONGEST_LISTING: usize = 400;
    let mut loops: Vec<_> = kernel.loops.iter().collect();
    let cost = |each: &Loop| each.trips * each.mean_iteration_cycles;
    loops.sort_by(|one, other| {
        other.is_main.cmp(&one.is_main).then(cost(other).total_cmp(&cost(one)))
    });
    loops.iter().take(LOOPS_IN_FULL).try_for_each(|each| write_loop(page, each))?;
    if loops.len() > LOOPS_IN_FULL {
        section(page, "Other loops")?;
        let figures = ["loop", "cycles per iteration", "floor"].map(Column::Figure);
        let mut table =
            Table::new(figures.into_iter().chain(["bound by", "place"].map(Column::Label)));
        for each in loops.iter().skip(LOOPS_IN_FULL).take(LOOPS_IN_TABLE) {
            let [cycles, floor] = [each.mean_iteration_cycles, each.floor_cycles].map(whole);
            table.push([
                each.number.to_string(),
                cycles,
                floor,
                each.binding_floor.label().into(),
                place(each),
            ]);
        }
        table.write(page)?;
        if let Some(more @ 1..) = loops.len().checked_sub(LOOPS_IN_FULL + LOOPS_IN_TABLE) {
            page.remark(&format!("And {more} cheaper ones, which --format json has."))?;
        }
    }
    section(page, &format!("A wave: {} cycles", whole(kernel.cycles_per_wave)))?;
    if !loops.is_empty() {
        return Ok(());
    }
    page.indented(&format!("They go to: {}.", causes(&kernel.causes)))?;
    let ran = kernel.instructions.iter().filter_map(|each| {
        Some((each.issue_cycle? as f64, each, each.issue_delay.map(|it| (it.cause, it.cycles))))
    });
    let mut ran: Vec<_> = ran.collect();
    ran.sort_by(|one, other| one.0.total_cmp(&other.0));
    if ran.len() > LONGEST_LISTING {
        return page.remark("It has no loop. --format json has the cycle of each instruction.");
    }
    if !is_alone {
        return page.remark("It has no loop. With --kernel, its instructions are listed.");
    }
    write_listing(page, ran.into_iter())?;
    page.remark("The listing is of the first wave, which others delay least.")
}

fn write_loop(page: &mut Page<'_>, each: &Loop) -> io::Result<()> {
    let (main, cycles) =
        (if each.is_main { " (main)" } else { "" }, whole(each.mean_iteration_cycles));
    section(
        page,
        &format!("Loop {}{main}, {}: {cycles} cycles per iteration", each.number, place(each)),
    )?;
    let mut floors: Vec<_> =
        each.floors.each().into_iter().filter(|(_, cycles)| *cycles > 0.0).collect();
    floors.sort_by(|one, other| other.1.total_cmp(&one.1));
    let floor = |(floor, cycles): &(Floor, f64)| {
        let binds = if *floor == each.binding_floor { " (binds)" } else { "" };
        format!("{} {}{binds}", floor.label(), whole(*cycles))
    };
    page.indented(&format!(
        "Floors: {}.",
        floors.iter().map(floor).collect::<Vec<_>>().join(", ")
    ))?;
    let rest = (each.mean_iteration_cycles - each.floor_cycles).max(0.0);
    page.indented(&format!(
        "That is {} cycles above the floor, {} of the iteration. A wave's cycles go to: {}.",
        whole(rest),
        percent(rest / each.mean_iteration_cycles.max(1.0)),
        causes(&each.causes)
    ))
}

fn write_listing<'a>(
    page: &mut Page<'_>,
    rows: impl Iterator<Item = (f64, &'a Instruction, Option<(Cause, f64)>)>,
) -> io::Result<()> {
    page.line("")?;
    let figures = ["cycle", "address", "line"].map(Column::Figure);
    let mut table =
        Table::new(figures.into_iter().chain([Column::Instruction, Column::Label("delay")]));
    for (cycle, each, delay) in rows {
        let delay = delay.filter(|(_, cycles)| *cycles >= 0.5).map(|(cause, cycles)| {
            let cycles = text::counted(cycles.round() as u64, "cycle");
            format!("waits {cycles} {}", cause.explanation())
        });
        let line = each.line.map(|line| line.to_string()).unwrap_or_default();
        table.push([
            whole(cycle),
            format!("{:#x}", each.address),
            line,
            each.instruction.to_string(),
            delay.unwrap_or_default(),
        ]);
    }
    table.write(page)
}

fn place(each: &Loop) -> String {
    match each.lines {
        Some([first, last]) => format!("lines {first}-{last}"),
        None => format!("{:#x}-{:#x}", each.addresses[0], each.addresses[1]),
    }
}

fn causes(all: &[CauseCycles]) -> String {
    let shown = all.iter().take(CAUSES_NAMED).take_while(|each| each.cycles >= 0.5);
    let mut words: Vec<_> =
        shown.map(|each| format!("{} {}", each.cause.label(), whole(each.cycles))).collect();
    let rest: f64 = all[words.len()..].iter().map(|each| each.cycles).sum();
    words.extend((rest >= 0.5).then(|| format!("the rest {}", whole(rest))));
    words.join(", ")
}
