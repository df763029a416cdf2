//! Lines of text for a terminal. Everything that passes through here is made printable.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use wavelens_analysis::Issue;

use crate::text::printable;

/// What the reader's screen can show.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// The columns of a line.
    pub width: usize,
    /// Whether to use colour.
    pub colour: bool,
}

/// A writer of headings, paragraphs, issues and tables.
pub struct Page<'a> {
    out: &'a mut dyn Write,
    look: Look,
}

impl<'a> Page<'a> {
    /// A page on `out`.
    pub fn new(out: &'a mut dyn Write, look: Look) -> Page<'a> {
        Page { out, look }
    }

    /// The columns of a line.
    pub(crate) fn width(&self) -> usize {
        self.look.width
    }

    /// One line, however long.
    pub fn line(&mut self, text: &str) -> io::Result<()> {
        self.styled(Style::new(), text)
    }

    /// One line in bold.
    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        self.styled(Style::new().bold(), text)
    }

    /// Text that wraps between words.
    pub fn paragraph(&mut self, text: &str) -> io::Result<()> {
        self.wrapped(Style::new(), text)
    }

    /// A paragraph under a numbered heading.
    pub(crate) fn indented(&mut self, text: &str) -> io::Result<()> {
        self.wrapped_with(Style::new(), ["   "; 2], text)
    }

    /// A paragraph that matters less.
    pub(crate) fn remark(&mut self, text: &str) -> io::Result<()> {
        self.wrapped(Style::new().dimmed(), text)
    }

    /// An issue, headed by how grave it is.
    pub fn issue(&mut self, issue: &Issue) -> io::Result<()> {
        if issue.kind.is_note() {
            return self.remark(&format!("note: {issue}"));
        }
        let partial = if issue.kind.makes_partial() { "PARTIAL RESULT: " } else { "" };
        self.wrapped(AnsiColor::Yellow.on_default(), &format!("warning: {partial}{issue}"))
    }

    fn wrapped(&mut self, style: Style, text: &str) -> io::Result<()> {
        self.wrapped_with(style, ["", "  "], text)
    }

    fn wrapped_with(&mut self, style: Style, indents: [&str; 2], text: &str) -> io::Result<()> {
        // Paths and options stay in one piece, so that they can be copied.
        let options = textwrap::Options::new(self.look.width)
            .initial_indent(indents[0])
            .subsequent_indent(indents[1])
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&printable(text), options)
            .iter()
            .try_for_each(|line| self.styled(style, line))
    }

    fn styled(&mut self, style: Style, text: &str) -> io::Result<()> {
        let style = if self.look.colour { style } else { Style::new() };
        writeln!(self.out, "{style}{}{style:#}", printable(text.trim_end()))
    }
}
