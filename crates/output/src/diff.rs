//! The output of `wavelens diff`.

use std::io::{self, Write};

use serde_json::json;
use wavelens_analysis::diff::{
    Basis, Change, Comparison, InstructionChange, KernelDiff, Likeness, Side, Verdict,
};
use wavelens_analysis::explain::Loop;

use crate::Column::{self, Figure, Label, Text};
use crate::explain::{section, words};
use crate::text::{self, counted, percent};
use crate::{Page, Table, json as shared};

/// A change of less than this many cycles for each wave is not shown.
const LEAST_CYCLES: f64 = 0.5;
const CHANGE_COLUMNS: [Column; 3] = [Figure("change"), Figure("A"), Figure("B")];

/// Writes the schema `wavelens.diff`. `limit_share` is that of the gate, if there is one.
pub fn write_json(
    out: &mut dyn Write,
    comparison: &Comparison,
    limit_share: Option<f64>,
) -> io::Result<()> {
    let mut body = json!(comparison);
    for (index, kernel) in comparison.kernels.iter().enumerate() {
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
            && !kernel.parts.iter().any(|part| shows(&part.change))
        {
            page.line("Nothing differs.")?;
        } else {
            write_findings(page, kernel)?;
            write_changes(page, kernel, rows)?;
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
    page.remark("Figures are cycles for each wave. --top N shows more rows.")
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
        page.line(&format!(
            "{letter}: {} cycles for each of {} in {}{gpu}{}",
            words::whole(side.cycles_per_wave),
            counted(side.waves, "wave"),
            counted(side.dispatches, "dispatch"),
            median.unwrap_or_default(),
        ))?;
    }
    for mismatch in &kernel.mismatches {
        page.paragraph(&format!("warning: {}", mismatch.message))?;
    }
    let basis =
        if kernel.verdict.basis == Basis::WaveCycles { "wave" } else { "wave of a SIMD's time" };
    page.heading(&format!("B against A, per {basis}: {}", verdict(&kernel.verdict)))
}

fn write_findings(page: &mut Page<'_>, kernel: &KernelDiff) -> io::Result<()> {
    let rows = kernel.findings.iter().filter_map(|each| {
        let fate = match (&each.a, &each.b) {
            (None, _) => "came",
            (_, None) => "went",
            _ => "stays",
        };
        Some((
            each.change,
            vec![fate.to_owned(), each.b.as_ref().or(each.a.as_ref())?.title.to_owned()],
        ))
    });
    write_table(page, "Findings", &[Label(""), Text("finding")], rows.collect())
}

fn write_changes(page: &mut Page<'_>, kernel: &KernelDiff, rows: usize) -> io::Result<()> {
    let parts = kernel.parts.iter().map(|part| (part.change, vec![part.activity.label()]));
    write_table(page, "Wave time", &[Label("activity")], largest(parts, rows))?;

    let loops = kernel.loops.iter().map(|each| {
        let figure = |figure: fn(&Loop) -> Option<String>| {
            pair([&each.a, &each.b].map(|side| figure(side.as_ref()?)))
        };
        let cells = vec![
            figure(|each| Some(each.number.to_string())),
            figure(|each| Some(words::whole(each.trips?.mean))),
            figure(|each| Some(words::whole(each.mean_iteration_cycles))),
            figure(|each| Some(each.instructions.to_string())),
            figure(|each| {
                each.pipes
                    .filter(|_| each.matrix_instructions > 0)
                    .map(|pipes| percent(pipes.matrix))
            }),
        ];
        (each.change, cells)
    });
    let columns =
        ["loop", "trips", "cycles per iteration", "instructions", "matrix efficiency"].map(Figure);
    write_table(page, "Loops", &columns, largest(loops, rows))?;

    let lines = kernel.lines.iter().map(|line| {
        (
            line.change,
            vec![pair([&line.a, &line.b].map(|frame| frame.as_ref().map(text::short_place)))],
        )
    });
    write_table(page, "Source lines", &[Label("line")], largest(lines, rows))?;

    let with =
        |likeness| kernel.instructions.iter().filter(|each| each.likeness == likeness).count();
    let [same, moved, changed, removed, added] =
        [Likeness::Same, Likeness::Moved, Likeness::Changed, Likeness::Removed, Likeness::Added]
            .map(with);
    let title = format!(
        "Instructions ({same} the same, {moved} moved, {changed} changed, {removed} removed, {added} added)"
    );
    let columns = [Figure("address"), Text("instruction"), Text("place")];
    write_table(page, &title, &columns, largest(kernel.instructions.iter().map(instruction), rows))
}

fn instruction(each: &InstructionChange) -> (Change, Vec<String>) {
    let sites = [&each.a, &each.b].map(|row| row.as_ref().map(|row| &row.site));
    let latest = sites[1].or(sites[0]);
    let text = match each.likeness {
        Likeness::Changed => pair(sites.map(|site| site.map(|site| site.instruction.to_string()))),
        _ => latest.map(|site| site.instruction.to_string()).unwrap_or_default(),
    };
    let place = latest.map(|site| words::place(site, true)).unwrap_or_default();
    (each.change, vec![pair(sites.map(|site| site.map(words::address))), text, place])
}

/// `1 -> 2`, or one of them if they are equal.
fn pair(both: [Option<String>; 2]) -> String {
    match both {
        [a, b] if a == b => a.unwrap_or_default(),
        both => both.map(|each| each.unwrap_or_else(|| "none".into())).join(" -> "),
    }
}

fn shows(change: &Change) -> bool {
    change.cycles().abs() >= LEAST_CYCLES
}

type Rows = Vec<(Change, Vec<String>)>;

fn largest(rows: impl Iterator<Item = (Change, Vec<String>)>, count: usize) -> Rows {
    let mut rows: Rows = rows.filter(|(change, _)| shows(change)).collect();
    rows.sort_by(|one, other| other.0.cycles().abs().total_cmp(&one.0.cycles().abs()));
    rows.truncate(count);
    rows
}

fn write_table(page: &mut Page<'_>, title: &str, columns: &[Column], rows: Rows) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let mut table = Table::new(CHANGE_COLUMNS.iter().chain(columns).copied());
    for (change, cells) in rows {
        let sign = if change.cycles() < 0.0 { '-' } else { '+' };
        let size = format!("{sign}{}", words::whole(change.cycles().abs()));
        table.push(
            [size, words::whole(change.a_cycles), words::whole(change.b_cycles)]
                .into_iter()
                .chain(cells),
        );
    }
    section(page, title)?;
    table.write(page)
}
