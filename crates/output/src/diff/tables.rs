//! The tables of the largest changes.

use std::io;

use wavelens_analysis::diff::{Change, Fate, InstructionChange, KernelDiff, Likeness, LoopChange};
use wavelens_analysis::explain::Loop;

use crate::Column::{self, Figure, Label, Text};
use crate::explain::{section, words};
use crate::text::{self, percent};
use crate::{Page, Table};

/// A change of less than this many cycles for each wave is not shown.
const LEAST_CYCLES: f64 = 0.5;
const UNKNOWN: &str = "unknown";
const CHANGE_COLUMNS: [Column; 3] = [Figure("change"), Figure("A"), Figure("B")];

pub(super) fn write_findings(page: &mut Page<'_>, kernel: &KernelDiff) -> io::Result<()> {
    let rows = kernel.findings.iter().filter_map(|each| {
        Some((
            each.change,
            vec![
                each.fate.label().to_owned(),
                each.b.as_ref().or(each.a.as_ref())?.title.to_owned(),
            ],
        ))
    });
    write_table(page, "Findings", &[Label(""), Text("finding")], rows.collect())?;
    if kernel.findings.iter().any(|each| matches!(each.fate, Fate::Lingers | Fate::Emerges)) {
        page.remark(
            "One that lingers or emerges has cycles on both sides, and its rule fires on one.",
        )?;
    }
    Ok(())
}

pub(super) fn write_changes(
    page: &mut Page<'_>,
    kernel: &KernelDiff,
    rows: usize,
) -> io::Result<()> {
    let parts = kernel.parts.iter().map(|part| (part.change, vec![part.activity.label()]));
    write_table(page, "Wave time", &[Label("activity")], largest(parts, rows))?;

    let loops = kernel.loops.iter().map(|each| {
        let cells = loop_figures(each).map(pair).into();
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
    let columns = [Figure("address"), crate::Column::Instruction, Text("place")];
    write_table(page, &title, &columns, largest(kernel.instructions.iter().map(instruction), rows))
}

/// On each side: the number, the trips, the cycles per iteration, the instructions and the matrix
/// efficiency. What totals cannot tell is `unknown` where the other side can.
pub(crate) fn loop_figures(each: &LoopChange) -> [[Option<String>; 2]; 5] {
    let figures: [fn(&Loop) -> Option<String>; 5] = [
        |it| Some(it.number.to_string()),
        |it| Some(it.trips.map_or(UNKNOWN.into(), |trips| words::whole(trips.mean))),
        |it| Some(words::whole(it.mean_iteration_cycles)),
        |it| Some(it.instructions.to_string()),
        |it| {
            let efficiency = it.pipes.map_or(UNKNOWN.into(), |pipes| percent(pipes.matrix));
            (it.matrix_instructions > 0).then_some(efficiency)
        },
    ];
    figures.map(|figure| {
        let both = [&each.a, &each.b].map(|side| figure(side.as_ref()?));
        if both.iter().flatten().all(|text| text == UNKNOWN) { [None, None] } else { both }
    })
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

pub(super) fn shows(change: &Change) -> bool {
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
