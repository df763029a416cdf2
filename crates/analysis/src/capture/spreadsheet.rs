//! The cells of rocprofv3's CSV files, also after a spreadsheet has saved them again.
//!
//! rocprofv3 neither doubles quotes nor, in its old layout, quotes the source, so a CSV library
//! would misread the last column.

use std::borrow::Cow;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// The line that names the columns.
pub(super) struct Heading {
    separator: char,
    names: Vec<String>,
}

impl Heading {
    /// Takes `line` for the heading if it names the column `key`.
    pub(super) fn parse(line: &str, key: &str) -> Option<Heading> {
        SEPARATORS.into_iter().find_map(|separator| {
            let names = split(line, separator, None).into_iter().map(Cow::into_owned).collect();
            Some(Heading { separator, names }).filter(|heading| heading.column(key).is_some())
        })
    }

    pub(super) fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found.eq_ignore_ascii_case(name))
    }

    /// The cells of a row. If the column `unquoted` is the last, it may hold separators.
    pub(super) fn cells<'a>(&self, line: &'a str, unquoted: Option<usize>) -> Vec<Cow<'a, str>> {
        split(line, self.separator, unquoted.filter(|column| column + 1 == self.names.len()))
    }
}

pub(super) fn lines(content: &str) -> impl Iterator<Item = &str> {
    content.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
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

    #[test]
    fn the_source_is_the_rest_of_the_line() {
        let cells = split(r#"1,"v_mov v0, v1","a"b,c.h:3""#, ',', Some(2));
        assert_eq!(cells, ["1", "v_mov v0, v1", "a\"b,c.h:3"]);
    }
}
