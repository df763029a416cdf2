//! Aligned columns that fit the page.

use std::io;

use unicode_width::UnicodeWidthStr;

use crate::Page;
use crate::text::{cut, printable, short_instruction, short_name};

const GAP: &str = "  ";
/// Text is not cut to less than this; the line runs over instead.
const NARROWEST: usize = 24;

/// A column, with its title. A line break in the title makes the header two lines high.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Column {
    /// Aligned to the right, and never cut.
    Figure(&'static str),
    /// Aligned to the left, and never cut.
    Label(&'static str),
    /// Aligned to the left, and cut at its end if the page is narrow.
    Text(&'static str),
    /// An instruction, shortened by [`short_instruction`] if the page is narrow.
    Instruction,
    /// A C++ name, shortened by [`short_name`] if the page is narrow.
    Name(&'static str),
}

impl Column {
    pub(crate) fn title(self) -> [&'static str; 2] {
        let title = match self {
            Self::Figure(title) | Self::Label(title) | Self::Text(title) | Self::Name(title) => {
                title
            }
            Self::Instruction => "instruction",
        };
        title.split_once('\n').map_or(["", title], Into::into)
    }

    fn fit(self, cell: &str, width: usize) -> String {
        let cell = match self {
            Column::Name(_) => short_name(cell, width).into(),
            Column::Instruction => short_instruction(cell, width),
            _ => cut(cell, width),
        };
        let padding = " ".repeat(width.saturating_sub(cell.width()));
        if let Column::Figure(_) = self { padding + &cell } else { cell.into_owned() + &padding }
    }
}

/// Rows of cells. A column whose cells are all empty is left out.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with no rows.
    pub(crate) fn new(columns: impl IntoIterator<Item = Column>) -> Table {
        Table { columns: columns.into_iter().collect(), rows: Vec::new() }
    }

    /// Adds a row, with one cell for each column.
    pub(crate) fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        let mut row: Vec<_> = cells.into_iter().map(|cell| printable(&cell).into_owned()).collect();
        row.resize(self.columns.len(), String::new());
        self.rows.push(row);
    }

    /// Writes the header and the rows.
    pub(crate) fn write(&self, page: &mut Page<'_>) -> io::Result<()> {
        let widths = self.widths(page.width());
        let line = |cells: &mut dyn Iterator<Item = &str>| {
            let shown =
                self.columns.iter().zip(&widths).zip(cells).filter(|((_, width), _)| **width > 0);
            shown
                .map(|((column, width), cell)| column.fit(cell, *width))
                .collect::<Vec<_>>()
                .join(GAP)
        };
        let titles =
            [0, 1].map(|level| line(&mut self.columns.iter().map(|column| column.title()[level])));
        titles
            .iter()
            .filter(|title| !title.trim().is_empty())
            .try_for_each(|title| page.heading(title))?;
        self.rows.iter().try_for_each(|row| page.line(&line(&mut row.iter().map(String::as_str))))
    }

    /// Whether no line runs over a page of this width.
    pub(crate) fn fits(&self, page_width: usize) -> bool {
        fits(&self.widths(page_width), page_width)
    }

    /// Narrows the widest text columns until the table fits.
    fn widths(&self, page_width: usize) -> Vec<usize> {
        let natural = |(index, column): (usize, &Column)| {
            let widest =
                self.rows.iter().map(|row| row[index].width()).max().filter(|width| *width > 0);
            widest.map_or(0, |width| {
                column.title().iter().fold(width, |width, title| width.max(title.width()))
            })
        };
        let natural: Vec<_> = self.columns.iter().enumerate().map(natural).collect();
        let limited = |limit: usize| -> Vec<_> {
            let width = |(column, width): (&Column, &usize)| match column {
                Column::Text(_) | Column::Name(_) | Column::Instruction => limit.min(*width),
                _ => *width,
            };
            self.columns.iter().zip(&natural).map(width).collect()
        };
        let mut narrowing = (NARROWEST..=page_width).rev().map(limited);
        narrowing.find(|widths| fits(widths, page_width)).unwrap_or_else(|| limited(NARROWEST))
    }
}

fn fits(widths: &[usize], page_width: usize) -> bool {
    let shown = widths.iter().filter(|width| **width > 0);
    shown.map(|width| width + GAP.len()).sum::<usize>() <= page_width + GAP.len()
}
