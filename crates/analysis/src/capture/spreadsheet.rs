//! The cells of rocprofv3's CSV files, also after a spreadsheet has saved them again.

use std::borrow::Cow;
use std::path::Path;

use csv::{ReaderBuilder, StringRecord};

use super::text;
use crate::Issue;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Titles and remarks above the heading are few.
const LINES_ABOVE: usize = 100;

/// A CSV file from its heading on.
pub(super) struct Table<'a> {
    above: &'a str,
    content: Cow<'a, str>,
    pub(super) separator: u8,
    pub(super) names: Vec<String>,
}

/// One row below the heading.
pub(super) struct Row<'a> {
    table: &'a Table<'a>,
    cells: &'a StringRecord,
    /// Its place in the table's content.
    start: usize,
    end: usize,
}

fn reader(content: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(content.as_bytes())
}

/// Applies `read` to the table in `file` whose heading names one of the columns `keys`.
pub(super) fn read<T>(
    file: &Path,
    keys: &[&str],
    read: impl FnOnce(&Table<'_>) -> Result<T, String>,
) -> Result<T, Issue> {
    let no_heading = || format!("no heading names the column {}", keys[0]);
    text::with_text(file, u64::MAX, |content| {
        read(&Table::find(content, keys).ok_or_else(no_heading)?)
    })?
    .map_err(|cause| Issue::unreadable(file, cause))
}

impl<'a> Table<'a> {
    pub(super) fn find(content: &'a str, keys: &[&str]) -> Option<Table<'a>> {
        let mut start = 0;
        for line in content.split_inclusive(['\n', '\r']).take(2 * LINES_ABOVE) {
            // A reader takes long to build.
            let lower = line.to_ascii_lowercase();
            let has_key = keys.iter().any(|key| lower.contains(&key.to_ascii_lowercase()));
            for separator in
                SEPARATORS.into_iter().filter(|it| has_key && line.as_bytes().contains(it))
            {
                // A quote opens a cell only as its first character.
                let (plain, spaced) =
                    (format!("{}\"", separator as char), format!("{} \"", separator as char));
                let is_spaced = line.contains(&spaced);
                let tidy = |text: &'a str| {
                    if is_spaced { text.replace(&spaced, &plain).into() } else { Cow::from(text) }
                };
                let heading = reader(&tidy(line), separator).records().next()?.ok()?;
                let mut names: Vec<_> = heading.iter().map(|name| name.trim().to_owned()).collect();
                if names.iter().any(|name| keys.iter().any(|key| name.eq_ignore_ascii_case(key))) {
                    while names.pop_if(|name| name.is_empty()).is_some() {}
                    let (above, content) = content.split_at(start);
                    return Some(Table { above, content: tidy(content), separator, names });
                }
            }
            start += line.len();
        }
        None
    }

    pub(super) fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found.eq_ignore_ascii_case(name))
    }

    /// Calls `each` with the rows in turn. An error gets the number of its line.
    pub(super) fn rows(
        &self,
        mut each: impl FnMut(Row<'_>) -> Result<(), String>,
    ) -> Result<(), String> {
        let (mut reader, mut cells) = (reader(&self.content, self.separator), StringRecord::new());
        let mut start = 0;
        while reader.read_record(&mut cells).map_err(|cause| cause.to_string())? {
            let end = reader.position().byte() as usize;
            // Files that were joined end to end repeat the heading.
            if !cells.iter().map(str::trim).take(self.names.len()).eq(&self.names) {
                let row = Row { table: self, cells: &cells, start, end };
                let outcome = if row.is_cut_off() {
                    Err("the file is cut off".to_owned())
                } else {
                    each(row)
                };
                outcome.map_err(|cause| format!("line {}: {cause}", self.line_at(start)))?;
            }
            start = end;
        }
        Ok(())
    }

    fn line_at(&self, start: usize) -> usize {
        let row = self.content[start..].trim_start_matches(['\n', '\r']);
        let before = [self.above, &self.content[..self.content.len() - row.len()]].concat();
        1 + before.matches('\n').count().max(before.matches('\r').count())
    }
}

impl Row<'_> {
    /// One cell, or nothing if the row ends before it.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.table.column(name).map(|column| self.cell(column))
    }

    pub(super) fn number<T: TryFrom<u64>>(&self, name: &str) -> Option<T> {
        whole_number(self.text(name)?)?.try_into().ok()
    }

    fn written(&self) -> &str {
        &self.table.content[self.start..self.end]
    }

    /// The file ends in a quoted cell, or in a row that rocprofv3 would have ended. Spreadsheets
    /// quote no heading, and may leave out the last line end and empty cells before it.
    fn is_cut_off(&self) -> bool {
        let is_short = self.cells.len() < self.table.names.len()
            || self.written().ends_with(self.table.separator as char);
        let is_open =
            || self.written().matches('"').count() % 2 == 1 && !self.written().ends_with('"');
        self.end == self.table.content.len()
            && !self.written().ends_with(['\n', '\r'])
            && ((is_short
                && self.table.content.starts_with('"')
                && self.cell(0).parse::<u64>().is_ok())
                || is_open())
    }

    /// A cell of free text. In the last column, rocprofv3 does not double quotes, and its old
    /// layout does not quote at all.
    pub(super) fn free_text(&self, column: usize) -> Cow<'_, str> {
        let (cell, separator) = (self.cell(column), self.table.separator as char);
        if column + 1 != self.table.names.len()
            || (self.cells.len() <= column + 1 && !cell.contains('"'))
        {
            return cell.into();
        }
        let written = self.written().trim_end().trim_end_matches(separator);
        let quoted =
            written.strip_suffix('"').and_then(|rest| rest.rsplit_once(&format!("{separator}\"")));
        match quoted {
            _ if written.ends_with(&format!("\"{}\"", cell.replace('"', "\"\""))) => cell.into(),
            Some((_, inside)) => inside.into(),
            None => {
                let rest =
                    self.cells.iter().skip(column).collect::<Vec<_>>().join(&separator.to_string());
                rest.trim_end_matches(separator).trim().to_owned().into()
            }
        }
    }
}

/// Reads a count, with or without separators between thousands and zeros after a decimal mark.
/// Since counts are whole, `1.234` can only be 1234.
pub(super) fn whole_number(cell: &str) -> Option<u64> {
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

    fn last_cells(content: &str) -> Result<Vec<String>, String> {
        let (table, mut cells) = (Table::find(content, &["a"]).unwrap(), Vec::new());
        table.rows(|row| {
            cells.push(row.free_text(2).into_owned());
            Ok(())
        })?;
        Ok(cells)
    }

    #[test]
    fn the_last_column_is_the_rest_of_the_row() {
        let content =
            "a,b,c\n1,\"x, y\",\"a\"b,c.h:3\"\n2,x,a,b.py:4\n3,x,\"a\"\"b\"\n4,x,\"a\nb\"\n";
        assert_eq!(last_cells(content).unwrap(), ["a\"b,c.h:3", "a,b.py:4", "a\"b", "a\nb"]);
    }

    #[test]
    fn a_file_that_ends_within_a_row_is_cut_off() {
        for row in ["1,2", "1,2,", "1,2,\"k.h"] {
            let content = format!("title\r\n\"a\",\"b\",\"c\"\r\n\r\n{row}");
            assert_eq!(last_cells(&content), Err("line 4: the file is cut off".into()), "{row}");
        }
    }
}
