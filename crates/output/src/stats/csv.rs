//! rocprofv3's stats file, and the other groupings in the same style.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;

use wavelens_analysis::decode::Pc;
use wavelens_analysis::{Cost, Grouping, Listing, RowId, Subject, Symbol};

use super::{DispatchStats, Stats};
use crate::text::printable;

const STATS_HEADER: &str =
    r#""CodeObj","Vaddr","Instruction","Hitcount","Latency","Stall","Idle","Source""#;

/// Text in quotes, on one line, that a spreadsheet will not run as a formula.
pub(crate) struct Text<'a>(pub &'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let guard = if self.0.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        write!(f, "\"{guard}{}\"", printable(self.0).replace('"', "\"\""))
    }
}

/// The four figures. Stall and idle are empty where they are unknown.
fn figures(cost: &Cost, has_stall_and_idle: bool) -> String {
    let Cost { hits, latency, stall, idle, .. } = cost;
    if has_stall_and_idle {
        format!("{hits},{latency},{stall},{idle}")
    } else {
        format!("{hits},{latency},,")
    }
}

/// Writes rocprofv3's stats file from the cost of each row of `listing`.
pub fn write_stats_file(
    out: &mut dyn Write,
    listing: &Listing,
    costs: &[Cost],
    has_stall_and_idle: bool,
) -> io::Result<()> {
    writeln!(out, "{STATS_HEADER}")?;
    write_stats_rows(out, listing, costs, has_stall_and_idle)
}

/// The rows that rocprofv3 lists: every symbol that was hit, whole, and each hit row outside any.
pub fn listed_blocks<'a>(
    listing: &'a Listing,
    costs: &[Cost],
) -> Vec<(Option<&'a Symbol>, Range<usize>)> {
    let (mut blocks, mut next) = (Vec::new(), 0);
    while next < listing.rows().len() {
        let symbol = listing.symbol_of(RowId::new(next)).filter(|symbol| symbol.has_size);
        let rows = symbol.map_or(next..next + 1, |symbol| symbol.rows.clone());
        next = rows.end;
        if costs[rows.clone()].iter().any(|cost| cost.hits > 0) {
            blocks.push((symbol, rows));
        }
    }
    blocks
}

fn write_stats_rows(
    out: &mut dyn Write,
    listing: &Listing,
    costs: &[Cost],
    has_stall_and_idle: bool,
) -> io::Result<()> {
    let mut write = |pc: Pc, text: &str, cost: &Cost, source: &str| {
        let figures = figures(cost, has_stall_and_idle);
        writeln!(out, "{},{},{},{figures},{}", pc.code_object, pc.address, Text(text), Text(source))
    };
    for (symbol, rows) in listed_blocks(listing, costs) {
        if let Some(symbol) = symbol {
            let demangled = symbol.demangled.as_deref().unwrap_or_default();
            write(symbol.pc, &format!("; {}", symbol.mangled), &Cost::default(), demangled)?;
        }
        for (row, cost) in listing.rows()[rows.clone()].iter().zip(&costs[rows]) {
            write(row.pc, &row.text, cost, &row.source.to_string())?;
        }
    }
    Ok(())
}

/// By instruction, writes one header and then each dispatch's rows of rocprofv3's stats file.
pub fn write_csv(out: &mut dyn Write, stats: &Stats<'_>) -> io::Result<()> {
    if stats.grouping != Grouping::Instruction {
        return write_groups(out, stats);
    }
    writeln!(out, "{STATS_HEADER}")?;
    stats.dispatches.iter().try_for_each(|DispatchStats { dispatch, kernels }| {
        let (profile, kernels) = (dispatch.profile(), kernels.iter().map(|(kernel, _)| *kernel));
        write_stats_rows(
            out,
            &profile.listing,
            &profile.row_costs(kernels),
            profile.has_stall_and_idle,
        )
    })
}

fn write_groups(out: &mut dyn Write, stats: &Stats<'_>) -> io::Result<()> {
    let (subject, inclusive) = match stats.grouping {
        Grouping::Line => (r#","File","Line""#, r#","InclusiveLatency""#),
        Grouping::Function => (r#","Function""#, r#","InclusiveLatency""#),
        Grouping::Mnemonic => (r#","Mnemonic""#, ""),
        Grouping::Category => (r#","Category""#, ""),
        _ => (r#","Waves""#, ""),
    };
    writeln!(
        out,
        r#""Dispatch","Kernel"{subject},"Hitcount","Latency","Stall","Idle"{inclusive},"Partial""#
    )?;
    let or_empty =
        |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
    for DispatchStats { dispatch, kernels } in &stats.dispatches {
        let (profile, number) = (dispatch.profile(), or_empty(dispatch.number()));
        for (kernel, breakdown) in
            kernels.iter().filter(|(_, rows)| rows.grouping == stats.grouping)
        {
            for entry in &breakdown.entries {
                let subject = match &entry.subject {
                    Subject::Line(file, line) => format!("{},{line}", Text(file)),
                    Subject::NoLine => r#""","#.to_owned(),
                    Subject::Function(name) | Subject::Mnemonic(name) => Text(name).to_string(),
                    Subject::Category(category) => Text(category.name()).to_string(),
                    _ => or_empty(kernel.waves),
                };
                let figures = figures(&entry.cost, profile.has_stall_and_idle);
                write!(out, "{number},{},{subject},{figures}", Text(&kernel.name))?;
                if !inclusive.is_empty() {
                    write!(out, ",{}", entry.inclusive.latency)?;
                }
                writeln!(out, ",{}", profile.health.is_partial())?;
            }
        }
    }
    Ok(())
}
