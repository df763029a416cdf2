//! The output of `wavelens diff`.

mod tables;
mod why;

use std::io::{self, Write};

use serde_json::json;
use wavelens_analysis::diff::{
    Basis, Comparison, Figures, InstructionChange, KernelDiff, Likeness, Side, Verdict,
};

pub(crate) use tables::loop_figures;
pub(crate) use why::why;

use crate::explain::verdict::significant;
use crate::explain::words;
use crate::text::{self, counted, percent};
use crate::{Page, json as shared};
use tables::{shows, write_changes, write_findings};

/// Writes the schema `wavelens.diff`. `limit_share` is that of the gate, if there is one.
pub fn write_json(
    out: &mut dyn Write,
    comparison: &Comparison,
    limit_share: Option<f64>,
) -> io::Result<()> {
    let mut body = json!(comparison);
    for (index, kernel) in comparison.kernels.iter().enumerate() {
        body["kernels"][index]["why"] = json!(why(kernel));
        let verdict = &mut body["kernels"][index]["verdict"];
        verdict["is_significant"] = kernel.verdict.is_significant().into();
        verdict["fails_gate"] =
            json!(limit_share.map(|limit| kernel.verdict.is_slower_by_more_than(limit)));
    }
    body["fail_above_share"] = json!(limit_share);
    shared::write(out, "wavelens.diff", 1, body)
}

/// Writes each kernel's verdict, and the `rows` largest changes of each kind.
pub fn write_text(page: &mut Page<'_>, comparison: &Comparison, rows: usize) -> io::Result<()> {
    for kernel in &comparison.kernels {
        write_head(page, kernel)?;
        let is_unchanged =
            |each: &InstructionChange| each.likeness == Likeness::Same && !shows(&each.change);
        if kernel.instructions.iter().all(is_unchanged)
            && kernel.verdict.change_share == 0.0
            && !kernel.parts.iter().any(|part| shows(&part.change))
        {
            page.line("Nothing differs.")?;
        } else {
            let scaled = kernel.for_equal_work();
            scaling(kernel).map_or(Ok(()), |scaling| page.paragraph(&scaling))?;
            write_findings(page, &scaled)?;
            write_changes(page, &scaled, rows)?;
        }
        page.line("")?;
    }
    for (side, names) in [("A", &comparison.only_in_a), ("B", &comparison.only_in_b)] {
        for name in names {
            page.line(&format!(
                "Only in {side}: {}",
                text::short_name(name, page.width().saturating_sub(12))
            ))?;
        }
    }
    page.remark("The tables are in cycles for each wave. --top N shows more rows.")
}

/// `12.3% slower (noise 1.2%)`.
pub fn verdict(verdict: &Verdict) -> String {
    let noise = verdict.noise_share.map_or("unknown".into(), percent);
    let size = percent(verdict.change_share.abs());
    match (verdict.is_significant(), verdict.change_share > 0.0) {
        _ if verdict.change_share == 0.0 => "no change".to_owned(),
        (true, true) => format!("{size} slower (noise: {noise})"),
        (true, false) => format!("{size} faster (noise: {noise})"),
        (false, _) => {
            format!("no change beyond the noise of {noise} ({:+.1}%)", 100.0 * verdict.change_share)
        }
    }
}

fn write_head(page: &mut Page<'_>, kernel: &KernelDiff) -> io::Result<()> {
    let KernelDiff { a, b, .. } = kernel;
    let name = |side: &Side| text::short_name(&side.name, page.width() / 2 - 4);
    let title = if a.name == b.name { name(a) } else { format!("{} -> {}", name(a), name(b)) };
    page.heading(&format!("== {title}"))?;
    for (letter, side) in [("A", a), ("B", b)] {
        let gpu = side.gpu.as_ref().map(|gpu| format!(" on {gpu}")).unwrap_or_default();
        let median = side.median_dispatch.filter(|_| side.dispatches > 1);
        let median = median.map(|id| format!("; details are of the median one, {id}"));
        let elapsed = elapsed(&side.figures).map(|time| format!("{time} elapsed; "));
        page.paragraph(&format!(
            "{letter}: {}{} cycles for each of {} in {}{gpu}{}",
            elapsed.unwrap_or_default(),
            words::whole(side.cycles_per_wave),
            counted(side.waves, "wave"),
            counted(side.dispatches, "dispatch"),
            median.unwrap_or_default(),
        ))?;
    }
    for mismatch in &kernel.mismatches {
        page.paragraph(&format!("warning: {}", mismatch.message))?;
    }
    page.heading(&format!(
        "B against A, {}: {}",
        basis(&kernel.verdict),
        verdict(&kernel.verdict)
    ))?;
    why(kernel).map_or(Ok(()), |why| page.paragraph(&why))
}

/// How the details of [`KernelDiff::for_equal_work`] differ from the cycles of a wave, if they do.
pub(crate) fn scaling(kernel: &KernelDiff) -> Option<String> {
    let factor = Some(kernel.b_waves_per_a_wave).filter(|factor| *factor != 1.0)?;
    let share = why::times(1.0 / factor);
    Some(format!(
        "A wave of B does {share} the work of one of A, so the details give B's cycles for the \
         work of a wave of A."
    ))
}

/// `elapsed`, or `per wave`.
pub(crate) fn basis(verdict: &Verdict) -> &'static str {
    match verdict.basis {
        Basis::Elapsed => "elapsed",
        Basis::WaveCycles => "per wave",
        _ => "per wave of a SIMD's time",
    }
}

/// `34,644 cycles (16.6 us)`.
pub(crate) fn elapsed(figures: &Figures) -> Option<String> {
    let time = figures.elapsed_microseconds.map(|time| format!(" ({} µs)", significant(time)));
    Some(format!("{}{}", counted(figures.elapsed_cycles?, "cycle"), time.unwrap_or_default()))
}
