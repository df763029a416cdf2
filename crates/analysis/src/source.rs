//! Where an instruction comes from in the source.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

/// rocprofv3's separator between an inlined place and its call site.
const CALLED_FROM: &str = " -> ";

/// One level of an inline stack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Frame {
    /// The path as the compiler recorded it.
    pub file: Arc<str>,
    /// The line; `None` for code that the compiler gave no line.
    pub line: Option<u32>,
    /// The demangled function. Only a code object names it.
    pub function: Option<Arc<str>>,
}

/// `file:line`, or `file:?`.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => write!(f, "{}:?", self.file),
        }
    }
}

/// An inline stack. It displays as rocprofv3's `Source` column, and is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Source(Arc<[Frame]>);

impl Source {
    /// The frames, innermost first. Empty without debug information.
    pub fn frames(&self) -> &[Frame] {
        &self.0
    }

    /// The innermost frame that has a line.
    pub fn line(&self) -> Option<&Frame> {
        self.0.iter().find(|frame| frame.line.is_some())
    }

    /// Reads rocprofv3's `Source` column.
    pub(crate) fn parse(text: &str) -> Source {
        let frame = |place: &str| {
            let (file, line) = place.rsplit_once(':').unwrap_or((place, "?"));
            Frame { file: file.into(), line: line.parse().ok(), function: None }
        };
        text.split(CALLED_FROM).filter(|place| !place.is_empty()).map(frame).collect()
    }
}

impl FromIterator<Frame> for Source {
    fn from_iter<I: IntoIterator<Item = Frame>>(frames: I) -> Source {
        Source(frames.into_iter().collect())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, frame) in self.0.iter().enumerate() {
            write!(f, "{}{frame}", if depth == 0 { "" } else { CALLED_FROM })?;
        }
        Ok(())
    }
}
