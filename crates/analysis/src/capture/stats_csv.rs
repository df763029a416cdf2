//! Reads rocprofv3's stats file, old or new.

use std::path::Path;

use wavelens_decode::Pc;

use super::saved::{SavedListing, SavedRow};
use super::spreadsheet::{Heading, lines, whole_number};
use super::text;
use crate::{Cost, Issue};

/// Where each column is.
struct Header {
    heading: Heading,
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
    text::with_text(file, 4096, |start| lines(start).any(|line| Header::parse(line).is_some()))
        == Ok(true)
}

pub(super) fn read(file: &Path) -> Result<SavedListing, Issue> {
    let content = text::read(file)?;
    let mut lines = (1..).zip(lines(&content));
    let header = lines.find_map(|(_, line)| Header::parse(line)).ok_or_else(|| {
        let cause =
            "not a stats file: no header names CodeObj, Vaddr, Instruction, Hitcount and Latency";
        Issue::unreadable(file, cause)
    })?;
    let mut rows = Vec::new();
    for (number, line) in lines {
        match header.row(line) {
            Ok(row) => rows.extend(row),
            // Files that were joined end to end repeat the header.
            Err(_) if Header::parse(line).is_some() => {}
            Err(cause) => {
                return Err(Issue::unreadable(file, format_args!("line {number}: {cause}")));
            }
        }
    }
    Ok(SavedListing::new(file, rows, header.stall.is_some() && header.idle.is_some()))
}

impl Header {
    fn parse(line: &str) -> Option<Header> {
        let heading = Heading::parse(line, "CodeObj")?;
        Some(Header {
            code_object: heading.column("CodeObj")?,
            address: heading.column("Vaddr")?,
            text: heading.column("Instruction")?,
            hits: heading.column("Hitcount")?,
            latency: heading.column("Latency")?,
            stall: heading.column("Stall"),
            idle: heading.column("Idle"),
            source: heading.column("Source"),
            heading,
        })
    }

    /// Gives `None` for a row that is no instruction: a blank one, a remark, or a user's sums.
    fn row(&self, line: &str) -> Result<Option<SavedRow>, String> {
        let cells = self.heading.cells(line, self.source);
        let cell = |column: usize| cells.get(column).map_or("", |cell| &**cell);
        let number = |column: usize, name: &str| {
            whole_number(cell(column)).ok_or_else(|| {
                format!(
                    "{name} is {:?}, not a whole number. If a spreadsheet rounded it, use the \
                     original file, or format the column as a number before saving",
                    cell(column)
                )
            })
        };
        let is_number = |column| whole_number(cell(column)).is_some();
        if !is_number(self.code_object) && !is_number(self.address) {
            return Ok(None);
        }
        let optional =
            |column: Option<usize>, name| column.map_or(Ok(0), |column| number(column, name));
        let cost = Cost {
            hits: number(self.hits, "Hitcount")?,
            latency: number(self.latency, "Latency")?,
            stall: optional(self.stall, "Stall")?,
            idle: optional(self.idle, "Idle")?,
        };
        let pc = Pc::new(number(self.code_object, "CodeObj")?, number(self.address, "Vaddr")?);
        let source = self.source.map_or("", cell).to_owned();
        Ok(Some(SavedRow { pc, text: cell(self.text).to_owned(), source, cost }))
    }
}
