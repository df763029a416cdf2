//! Reads rocprofv3's stats file, old or new.

use std::path::Path;

use wavelens_decode::Pc;

use super::saved::{SavedRow, SavedRows};
use super::spreadsheet::{self, Row, Table, whole_number};
use super::text;
use crate::{Cost, Issue};

const KEY: [&str; 1] = ["CodeObj"];

/// Where each column is.
struct Columns {
    code_object: usize,
    address: usize,
    text: usize,
    hits: usize,
    latency: usize,
    stall: Option<usize>,
    idle: Option<usize>,
    source: Option<usize>,
}

pub(super) fn has_header(file: &Path) -> bool {
    text::with_text(file, 4096, |start| Columns::of(&Table::find(start, &KEY)?).map(drop))
        == Ok(Some(()))
}

pub(super) fn read(file: &Path) -> Result<SavedRows, Issue> {
    let rows = spreadsheet::read(file, &KEY, |table| {
        let columns = Columns::of(table)
            .ok_or("no heading names Vaddr, Instruction, Hitcount and Latency")?;
        let mut rows = Vec::new();
        table.rows(|row| columns.row(&row).map(|row| rows.extend(row)))?;
        Ok(SavedRows::new(file, rows, columns.stall.is_some() && columns.idle.is_some()))
    });
    rows.map_err(|issue| match issue.message.starts_with("no heading") {
        true => Issue { message: format!("not a stats file: {}", issue.message), ..issue },
        false => issue,
    })
}

impl Columns {
    fn of(table: &Table<'_>) -> Option<Columns> {
        Some(Columns {
            code_object: table.column("CodeObj")?,
            address: table.column("Vaddr")?,
            text: table.column("Instruction")?,
            hits: table.column("Hitcount")?,
            latency: table.column("Latency")?,
            stall: table.column("Stall"),
            idle: table.column("Idle"),
            source: table.column("Source"),
        })
    }

    /// Gives `None` for a row that is no instruction: a blank one, a remark, or a user's sums.
    fn row(&self, row: &Row<'_>) -> Result<Option<SavedRow>, String> {
        let number = |column: usize, name: &str| {
            whole_number(row.cell(column)).ok_or_else(|| not_a_count(name, row.cell(column)))
        };
        let is_number = |column| whole_number(row.cell(column)).is_some();
        if !is_number(self.code_object) && !is_number(self.address) {
            return Ok(None);
        }
        let optional =
            |column: Option<usize>, name| column.map_or(Ok(0), |column| number(column, name));
        let pc = Pc::new(number(self.code_object, "CodeObj")?, number(self.address, "Vaddr")?);
        let cost = Cost {
            hits: number(self.hits, "Hitcount")?,
            latency: number(self.latency, "Latency")?,
            stall: optional(self.stall, "Stall")?,
            idle: optional(self.idle, "Idle")?,
        };
        let source =
            self.source.map(|column| row.free_text(column).into_owned()).unwrap_or_default();
        Ok(Some(SavedRow { pc, text: row.cell(self.text).to_owned(), source, cost }))
    }
}

fn not_a_count(name: &str, cell: &str) -> String {
    let is_rounded = cell.contains(['e', 'E']) && cell.replace(',', ".").parse::<f64>().is_ok();
    match cell {
        "" => format!("the row has no {name}, so it is cut off or a cell was deleted"),
        _ if is_rounded => format!(
            "{name} is {cell:?}, not a whole number. If a spreadsheet rounded it, use the \
             original file, or format the column as a number before saving"
        ),
        _ => format!("{name} is {cell:?}, not a whole number"),
    }
}
