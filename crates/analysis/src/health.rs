//! Everything that can be wrong with a result short of an error, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

/// The kinds of [`Issue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum IssueKind {
    /// A file with waves could not be read.
    UnreadableTrace,
    /// A trace holds something that hardware does not send.
    Damaged,
    /// A trace ends while waves are running.
    CutShort,
    /// The hardware dropped tokens.
    DataLost,
    /// Wave files that the capture names are absent.
    MissingWaves,
    /// No instruction was traced.
    Empty,
    /// There is code, but some instructions could not be matched to it.
    Unmatched,
    /// A trace has a good header and no record.
    Blank,
    /// A file other than one with waves could not be read.
    Unreadable,
    /// There is no code to match instructions to.
    NoCode,
    /// A code object could not be disassembled, wholly or in part.
    Disassembly,
    /// The figures are rocprofv3's saved totals.
    TotalsOnly,
    /// Waves were pre-empted, and their times include the pause.
    ContextSwitches,
    /// Counters were asked for, but none was sampled.
    NoCounterSamples,
    /// The code has no source lines.
    NoSourceLines,
    /// Less was read than a total that rocprofv3 saved counts.
    ShortCount,
    /// Only some of a dispatch's traces were asked for.
    SomeEngines,
    /// A file that only adds detail could not be read.
    SideFile,
    /// Hardware counters are of another kernel or launch size.
    CountersLeftOut,
    /// A stray copy, or something that is no thread trace, was not read.
    PassedOver,
}

impl IssueKind {
    /// A stable name for programs.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnreadableTrace => "unreadable_trace",
            Self::Damaged => "damaged",
            Self::CutShort => "cut_short",
            Self::DataLost => "data_lost",
            Self::MissingWaves => "missing_waves",
            Self::Empty => "empty",
            Self::Unmatched => "unmatched",
            Self::Blank => "blank",
            Self::Unreadable => "unreadable",
            Self::NoCode => "no_code",
            Self::Disassembly => "disassembly",
            Self::TotalsOnly => "totals_only",
            Self::ContextSwitches => "context_switches",
            Self::NoCounterSamples => "no_counter_samples",
            Self::NoSourceLines => "no_source_lines",
            Self::ShortCount => "short_count",
            Self::SomeEngines => "some_engines",
            Self::SideFile => "side_file",
            Self::CountersLeftOut => "counters_left_out",
            Self::PassedOver => "passed_over",
        }
    }

    /// Whether counts leave out something that ran.
    pub fn makes_partial(self) -> bool {
        use IssueKind::*;
        matches!(
            self,
            UnreadableTrace
                | Damaged
                | CutShort
                | DataLost
                | MissingWaves
                | Unmatched
                | ShortCount
                | SomeEngines
        )
    }

    /// Whether it is worth knowing, but no fault of the capture.
    pub fn is_note(self) -> bool {
        use IssueKind::*;
        matches!(self, TotalsOnly | ContextSwitches | NoCounterSamples | NoSourceLines | PassedOver)
    }

    /// Whether a file, or part of one, is absent or could not be read.
    pub fn lacks_a_file(self) -> bool {
        use IssueKind::*;
        matches!(self, UnreadableTrace | Damaged | MissingWaves | ShortCount | Unreadable)
    }

    /// Orders kinds, the gravest first.
    fn rank(self) -> (IssueKind, IssueKind) {
        match self {
            // It tells why the waves that it names are cut short.
            Self::ShortCount => (Self::Damaged, self),
            Self::SomeEngines => (Self::MissingWaves, self),
            Self::SideFile | Self::CountersLeftOut => (Self::Disassembly, self),
            _ => (self, self),
        }
    }

    fn advice(self) -> Option<&'static str> {
        Some(match self {
            Self::UnreadableTrace | Self::Damaged => "Copy the file again, or repeat the capture.",
            Self::CutShort => {
                "Most likely the trace buffer filled up: raise --att-buffer-size, trace less with \
                 --att-shader-engine-mask or --att-simd-select, or shorten the kernel."
            }
            Self::DataLost => {
                "Tokens came faster than they could be written: trace less with \
                 --att-shader-engine-mask or --att-simd-select, raise --att-perfcounter-ctrl, add \
                 --att-perfcounter-target-only, or emit fewer markers."
            }
            Self::MissingWaves => "Copy the whole ui_output folder, or the .att files.",
            Self::Unmatched => {
                "A code object is missing or from another build, or data was lost: keep the \
                 *_code_object_id_*.out files of the same run, or pass --code-object."
            }
            Self::NoCode => {
                "Keep the *_code_object_id_*.out files, the stats CSV or code.json with the .att \
                 files, or pass --code-object FILE[@ADDRESS]."
            }
            Self::Blank => "Either that engine was idle, or the file was cut off or never filled.",
            Self::ContextSwitches => "Capture on an idle GPU.",
            Self::NoCounterSamples => {
                "--att-perfcounters takes only SQ counters, and only on gfx9."
            }
            Self::NoSourceLines => {
                "Compile with -g or -gline-tables-only; for FlyDSL, set FLYDSL_DEBUG_ENABLE_DEBUG_INFO=1."
            }
            Self::ShortCount => {
                "An .att file or a wave file is missing or cut off, or the totals are another \
                 run's: copy the whole capture again."
            }
            Self::SomeEngines => "Name their folder to count them all.",
            Self::SideFile => "What it adds is left out.",
            Self::Empty
            | Self::Unreadable
            | Self::Disassembly
            | Self::TotalsOnly
            | Self::CountersLeftOut
            | Self::PassedOver => return None,
        })
    }
}

/// One thing that is wrong. It displays as whole sentences: the files, the fact, the advice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Issue {
    /// Its kind.
    pub kind: IssueKind,
    /// What was seen, without a final full stop.
    pub message: String,
    /// The likely cause, and what to change.
    pub advice: Option<String>,
    /// The files in which it was seen.
    pub files: Vec<PathBuf>,
}

impl Issue {
    pub(crate) fn new(kind: IssueKind, message: impl fmt::Display) -> Issue {
        let advice = kind.advice().map(str::to_owned);
        Issue { kind, message: message.to_string(), advice, files: Vec::new() }
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Issue {
        self.files.push(file.to_owned());
        self
    }

    pub(crate) fn advise(self, advice: impl Into<String>) -> Issue {
        Issue { advice: Some(advice.into()), ..self }
    }

    /// The same trouble, where it means something else.
    pub(crate) fn into_kind(self, kind: IssueKind) -> Issue {
        Issue { files: self.files, ..Issue::new(kind, self.message) }
    }

    pub(crate) fn unreadable(file: &Path, cause: impl fmt::Display) -> Issue {
        Issue::new(IssueKind::Unreadable, cause).in_file(file)
    }
}

impl fmt::Display for Issue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.files[..] {
            [] => {}
            [file] => write!(f, "{}: ", file.display())?,
            [file, others @ ..] => write!(f, "{} and {} more: ", file.display(), others.len())?,
        }
        write!(f, "{}.", self.message)?;
        self.advice.iter().try_for_each(|advice| write!(f, " {advice}"))
    }
}

/// The issues of one result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Health {
    issues: Vec<Issue>,
}

impl Health {
    /// The issues, gravest first. The same issue in several files is one entry.
    pub fn issues(&self) -> &[Issue] {
        &self.issues
    }

    /// Whether there is an issue of this kind.
    pub fn has(&self, kind: IssueKind) -> bool {
        self.issues.iter().any(|issue| issue.kind == kind)
    }

    /// Whether counts leave out something that ran. Every output must then say so.
    pub fn is_partial(&self) -> bool {
        self.issues.iter().any(|issue| issue.kind.makes_partial())
    }

    /// Whether some file, or part of one, could not be read.
    pub fn lacks_a_file(&self) -> bool {
        self.issues.iter().any(|issue| issue.kind.lacks_a_file())
    }

    /// Adds the issues of `other` that are new.
    pub fn merge(&mut self, other: Health) {
        other.issues.into_iter().for_each(|issue| self.add(issue));
    }

    pub(crate) fn add(&mut self, issue: Issue) {
        let same = |known: &&mut Issue| known.kind == issue.kind && known.message == issue.message;
        if let Some(known) = self.issues.iter_mut().find(same) {
            for file in issue.files {
                if let Err(at) = known.files.binary_search(&file) {
                    known.files.insert(at, file);
                }
            }
        } else {
            let at = self.issues.partition_point(|known| known.kind.rank() <= issue.kind.rank());
            self.issues.insert(at, issue);
        }
    }

    /// Passes a value through, or notes why there is none.
    pub(crate) fn keep<T>(&mut self, result: Result<T, Issue>) -> Option<T> {
        result.map_err(|issue| self.add(issue)).ok()
    }

    pub(crate) fn into_issues(self) -> Vec<Issue> {
        self.issues
    }
}

impl FromIterator<Issue> for Health {
    fn from_iter<I: IntoIterator<Item = Issue>>(issues: I) -> Health {
        let mut health = Health::default();
        issues.into_iter().for_each(|issue| health.add(issue));
        health
    }
}
