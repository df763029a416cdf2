//! Reads rocprofv3's stats file, old or new, also after a spreadsheet has saved it again.
//!
//! rocprofv3 neither doubles quotes nor, in its old layout, quotes the source, so a CSV library
//! would misread the last column.

use std::borrow::Cow;
use std::path::Path;

use wavelens_decode::Pc;

use super::saved::{SavedListing, SavedRow};
use super::text;
use crate::{Cost, Issue};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Where each column is.
struct Header {
    separator: char,
    width: usize,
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

fn lines(content: &str) -> impl Iterator<Item = &str> {
    content.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

impl Header {
    fn parse(line: &str) -> Option<Header> {
        SEPARATORS.into_iter().find_map(|separator| {
            let names = split(line, separator, None);
            let column =
                |name: &str| names.iter().position(|found| found.eq_ignore_ascii_case(name));
            Some(Header {
                separator,
                width: names.len(),
                code_object: column("CodeObj")?,
                address: column("Vaddr")?,
                text: column("Instruction")?,
                hits: column("Hitcount")?,
                latency: column("Latency")?,
                stall: column("Stall"),
                idle: column("Idle"),
                source: column("Source"),
            })
        })
    }

    /// Gives `None` for a row that is no instruction: a blank one, a remark, or a user's sums.
    fn row(&self, line: &str) -> Result<Option<SavedRow>, String> {
        let cells =
            split(line, self.separator, self.source.filter(|column| column + 1 == self.width));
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

/// Splits a line into trimmed cells. The cell at `last` takes all that is left.
fn split(line: &str, separator: char, last: Option<usize>) -> Vec<Cow<'_, str>> {
    let line = line.trim_end().trim_end_matches(separator);
    let (mut cells, mut start, mut quoted) = (Vec::new(), 0, false);
    for (at, character) in line.char_indices() {
        if Some(cells.len()) == last {
            break;
        }
        quoted ^= character == '"';
        if character == separator && !quoted {
            cells.push(unquote(&line[start..at]));
            start = at + 1;
        }
    }
    cells.push(unquote(&line[start..]));
    cells
}

fn unquote(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim();
    match cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
        Some(inner) if inner.contains("\"\"") => inner.trim().replace("\"\"", "\"").into(),
        Some(inner) => inner.trim().into(),
        None => cell.into(),
    }
}

/// Reads a count, with or without separators between thousands and zeros after a decimal mark.
/// Since counts are whole, `1.234` can only be 1234.
fn whole_number(cell: &str) -> Option<u64> {
    if let Ok(number) = cell.parse() {
        return Some(number);
    }
    if let Some(digits) = cell.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok();
    }
    if let Some((mantissa, exponent)) = cell.split_once(['e', 'E']) {
        // With fewer decimals than its exponent, the number may have been rounded.
        let (units, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let (kept, zeros) = decimals.split_at_checked(exponent.parse().ok()?)?;
        return [units, kept]
            .concat()
            .parse()
            .ok()
            .filter(|_| zeros.bytes().all(|digit| digit == b'0'));
    }
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    };
    let groups: Vec<_> = whole.split([',', '.', '\'', '’', ' ', '\u{a0}', '\u{202f}']).collect();
    let grouped =
        (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    (grouped || groups.len() == 1).then(|| groups.concat().parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_spreadsheets_write_them() {
        for cell in [
            "1234567",
            "1,234,567",
            "1.234.567,00",
            "1 234 567",
            "1234567.0",
            "0x12d687",
            "1.2345670E+06",
        ] {
            assert_eq!(whole_number(cell), Some(1_234_567), "{cell}");
        }
        for cell in ["", "1.5", "1.39638E+14", "-4", "12,34"] {
            assert_eq!(whole_number(cell), None, "{cell}");
        }
    }

    #[test]
    fn the_source_is_the_rest_of_the_line() {
        let cells = split(r#"1,"v_mov v0, v1","a"b,c.h:3""#, ',', Some(2));
        assert_eq!(cells, ["1", "v_mov v0, v1", "a\"b,c.h:3"]);
    }
}
