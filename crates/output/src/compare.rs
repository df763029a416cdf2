//! The output of `wavelens compare`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::iter;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::json;
use wavelens_analysis::Health;
use wavelens_analysis::compare::Variant;
use wavelens_analysis::explain::BoundKind;

use crate::Column::{Figure, Label, Name, Text};
use crate::explain::verdict;
use crate::explain::words::whole;
use crate::stats::csv;
use crate::text::{self, count, percent};
use crate::{Page, Table, json as shared};

/// Up to the bound.
const FIRST_HALF_COLUMNS: usize = 8;
/// Pipes and files are wider, and keep one line for each variant.
const NEVER_HALVED_WIDTH: usize = 170;

const CSV_COLUMNS: [&str; 17] = [
    "location",
    "name",
    "median_dispatch",
    "dispatches",
    "elapsed_cycles",
    "elapsed_microseconds",
    "change_share",
    "bound",
    "cycles_per_iteration",
    "matrix_efficiency",
    "memory_bytes_per_second",
    "vgprs",
    "lds_bytes",
    "waves_per_simd",
    "top_finding",
    "partial",
    "warnings",
];

/// The variants of some captures, and the captures that gave none.
#[derive(Debug, Default)]
pub struct Ranking {
    /// Fastest first.
    pub variants: Vec<Variant>,
    /// Each path with its reason.
    pub failures: Vec<(String, String)>,
    /// What is wrong with the captures that could be read.
    pub health: Health,
}

/// Writes the schema `wavelens.compare`.
pub fn write_json(out: &mut dyn Write, ranking: &Ranking) -> io::Result<()> {
    let failures = ranking.failures.iter().map(|(path, why)| json!({"path": path, "message": why}));
    let body = json!({
        "variants": ranking.variants,
        "failures": failures.collect::<Vec<_>>(),
        "health": shared::health(&ranking.health),
    });
    shared::write(out, "wavelens.compare", 1, body)
}

/// Writes one row for each variant, with the members of its JSON as columns.
pub fn write_csv(out: &mut dyn Write, ranking: &Ranking) -> io::Result<()> {
    writeln!(out, "{}", CSV_COLUMNS.join(","))?;
    for variant in &ranking.variants {
        let mut members = json!(variant);
        members["dispatches"] = variant.dispatches.len().max(1).into();
        members["top_finding"] = json!(variant.top_finding.as_ref().map(|finding| finding.rule));
        members["warnings"] = variant.warnings.join(" ").into();
        let cells = CSV_COLUMNS.map(|column| match &members[column] {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => csv::Text(text).to_string(),
            figure => figure.to_string(),
        });
        writeln!(out, "{}", cells.join(","))?;
    }
    Ok(())
}

/// Writes the table, and below it what to be careful with.
pub fn write_text(page: &mut Page<'_>, Ranking { variants, .. }: &Ranking) -> io::Result<()> {
    write_table(page, &cells(variants))?;
    for (place, variant) in (1..).zip(variants).filter(|(_, each)| !each.warnings.is_empty()) {
        page.paragraph(&format!("warning: {place}: {}", variant.warnings.join(" ")))?;
    }
    page.remark(
        "The elapsed time is the median over a variant's runs. wavelens diff A B, with \
         --dispatch-a and --dispatch-b within one capture, says why two differ and gives the noise.",
    )
}

/// A narrow terminal gets it in two halves, each with the rank.
fn write_table(page: &mut Page<'_>, rows: &[[String; COLUMNS.len()]]) -> io::Result<()> {
    let table = |columns: Range<usize>| {
        let columns = || iter::once(0).chain(columns.clone());
        let mut table = Table::new(columns().map(|column| COLUMNS[column]));
        rows.iter().for_each(|row| table.push(columns().map(|column| row[column].clone())));
        table
    };
    let whole = table(1..COLUMNS.len());
    if page.width() >= NEVER_HALVED_WIDTH || whole.fits(page.width()) {
        return whole.write(page);
    }
    table(1..FIRST_HALF_COLUMNS).write(page)?;
    page.line("")?;
    table(FIRST_HALF_COLUMNS..COLUMNS.len()).write(page)
}

pub(crate) const COLUMNS: [crate::Column; 15] = [
    Figure(""),
    Label("variant"),
    Name("kernel"),
    Figure("runs"),
    Figure("elapsed\ncycles"),
    Figure("µs"),
    Figure("change"),
    Label("bound by"),
    Figure("cycles per\niteration"),
    Figure("matrix\nefficiency"),
    Figure("memory"),
    Figure("VGPRs"),
    Figure("LDS\nbytes"),
    Figure("waves\non SIMD"),
    Text("top finding"),
];

/// For each variant, one cell for each of [`COLUMNS`]. What all have in common is left empty.
pub(crate) fn cells(variants: &[Variant]) -> Vec<[String; COLUMNS.len()]> {
    let has_one_name = variants.iter().all(|each| each.name == variants[0].name);
    let has_repeats = variants.iter().any(|each| each.dispatches.len() > 1);
    let row = |((place, variant), label): ((u64, &Variant), String)| {
        let (figures, number) = (&variant.figures, |it: Option<u32>| it.map(|it| count(it.into())));
        let cells = [
            Some(place.to_string()),
            Some(if variant.partial { format!("{label} [PARTIAL]") } else { label }),
            (!has_one_name).then(|| variant.name.to_string()),
            has_repeats.then(|| variant.dispatches.len().max(1).to_string()),
            Some(figures.elapsed_cycles.map_or("unknown".to_owned(), count)),
            figures.elapsed_microseconds.map(verdict::significant),
            variant.change_share.filter(|_| place > 1).map(|it| format!("{:+.1}%", 100.0 * it)),
            figures.bound.map(|kind| match kind {
                BoundKind::Unknown => "unknown".to_owned(),
                kind => kind.label().trim_start_matches("the ").to_owned(),
            }),
            figures.cycles_per_iteration.map(whole),
            figures.matrix_efficiency.map(percent),
            figures.memory_bytes_per_second.map(|rate| format!("{}B/s", verdict::scaled(rate))),
            number(figures.vgprs),
            number(figures.lds_bytes),
            number(figures.waves_per_simd),
            variant.top_finding.as_ref().map(|finding| finding.title.to_owned()),
        ];
        cells.map(Option::unwrap_or_default)
    };
    (1..).zip(variants).zip(labels(variants)).map(row).collect()
}

/// The least of their folders that tells the variants apart, and the dispatch where that is not
/// enough.
fn labels(variants: &[Variant]) -> Vec<String> {
    let folders = telling_folders(&variants.iter().map(|it| &it.location).collect::<Vec<_>>());
    let mut sharers = BTreeMap::<_, usize>::new();
    folders.iter().for_each(|folder| *sharers.entry(folder).or_default() += 1);
    let label = |(variant, folder): (&Variant, &String)| {
        let dispatch = match variant.median_dispatch {
            Some(id) => format!("dispatch {id}"),
            None => text::base_name(&variant.location).to_owned(),
        };
        match sharers[folder] {
            _ if folder.is_empty() => dispatch,
            1 => folder.clone(),
            _ => format!("{folder}, {dispatch}"),
        }
    };
    variants.iter().zip(&folders).map(label).collect()
}

/// The folder of each location, without the parts that all have.
pub(crate) fn telling_folders(locations: &[impl AsRef<Path>]) -> Vec<String> {
    let folders = locations.iter().map(|it| it.as_ref().parent().into_iter().flatten().collect());
    let folders: Vec<Vec<&OsStr>> = folders.collect();
    let mut common = folders.first().cloned().unwrap_or_default();
    common.retain(|part| folders.iter().all(|folder| folder.contains(part)));
    let telling = |folder: &Vec<&OsStr>| {
        let own = PathBuf::from_iter(folder.iter().filter(|part| !common.contains(part)));
        // A bare number reads as a rank or a dispatch, so it keeps the folder above it.
        let is_number = own.to_str().is_some_and(|name| name.parse::<u64>().is_ok());
        let above = folder.array_windows().find(|[_, part]| is_number && own == *part);
        above.map_or(own.clone(), PathBuf::from_iter).display().to_string()
    };
    folders.iter().map(telling).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Look;

    #[test]
    fn a_narrow_terminal_gets_two_halves_that_fit() {
        let row = std::array::from_fn(|column| format!("cell {column}"));
        for (width, lines) in [(100, 7), (180, 3)] {
            let mut out = Vec::new();
            let mut page = Page::new(&mut out, Look { width, colour: false });
            write_table(&mut page, std::slice::from_ref(&row)).unwrap();
            let text = String::from_utf8(out).unwrap();
            assert_eq!(text.lines().count(), lines, "{text}");
            assert!(text.lines().all(|line| line.chars().count() <= width), "{text}");
            assert!(row.iter().all(|cell| text.contains(cell)), "{text}");
        }
    }
}
