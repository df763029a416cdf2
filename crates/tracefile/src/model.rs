//! What a trace holds, whichever file it is read from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) const THREAD_RANGE: &str = "roctxThreadRangeA";
pub(crate) const PROCESS_RANGE: &str = "roctxProcessRangeA";
/// The functions of `format::Moment`, in its order.
pub(crate) const MOMENTS: [&str; 8] = [
    "roctxMarkA",
    "roctxGetThreadId",
    "roctxProfilerPause",
    "roctxProfilerResume",
    "roctxNameOsThread",
    "roctxNameHsaAgent",
    "roctxNameHipDevice",
    "roctxNameHipStream",
];

/// A traced process. Times are nanoseconds of `CLOCK_BOOTTIME`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Process {
    /// The process id.
    pub pid: u32,
    /// The command line.
    pub command: Vec<String>,
    /// When tracing began.
    pub start_ns: u64,
    /// The time of the last event.
    pub end_ns: u64,
    /// The names of threads, by the kernel's thread id.
    pub thread_names: BTreeMap<u64, String>,
    /// Why the trace may be incomplete.
    pub warnings: Vec<String>,
}

/// What a [`Record`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A HIP call.
    HipCall,
    /// A ROCTx push and its pop. These nest within their thread.
    ThreadRange,
    /// A ROCTx start and its stop, on the thread of the start. These may overlap freely.
    ProcessRange,
    /// A ROCTx mark.
    Mark,
    /// Any other ROCTx call, such as a pause or the naming of a thread.
    Control,
}

impl Kind {
    pub(crate) fn of_marker(name: &str) -> Self {
        match name {
            THREAD_RANGE => Self::ThreadRange,
            PROCESS_RANGE => Self::ProcessRange,
            _ if name == MOMENTS[0] => Self::Mark,
            _ => Self::Control,
        }
    }
}

/// A call, a range or a mark. Times are nanoseconds of `CLOCK_BOOTTIME`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// What it stands for.
    pub kind: Kind,
    /// The operation, such as `hipMalloc` or `roctxThreadRangeA`.
    pub name: &'a str,
    /// The program's text for a range, a mark or a name.
    pub text: Option<&'a str>,
    /// The kernel's id of the thread.
    pub thread_id: u64,
    /// When it began.
    pub start_ns: u64,
    /// When it ended, never before the start.
    pub end_ns: u64,
    /// Unique in its process, and rising with the start.
    pub correlation_id: u64,
    /// The correlation id of the innermost range or call that was open on the thread at the start.
    pub ancestor: Option<u64>,
    /// The arguments of a memory or launch call.
    pub arguments: &'a [Argument],
    /// Its end was not seen, and `end_ns` is when recording ended.
    pub unfinished: bool,
}

impl<'a> Record<'a> {
    /// What to call it in a timeline: the text of a range or mark, or else the operation.
    pub fn label(&self) -> &'a str {
        self.text.filter(|text| self.kind != Kind::Control && !text.is_empty()).unwrap_or(self.name)
    }
}

/// An argument of a HIP call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Argument {
    /// Its C type.
    #[serde(rename = "type")]
    pub c_type: String,
    /// Its name. `*ptr` is what the call stored through `ptr`.
    pub name: String,
    /// Its value.
    pub value: String,
}

impl Argument {
    pub(crate) fn new(c_type: &str, name: &str, value: String) -> Self {
        Self { c_type: c_type.to_owned(), name: name.to_owned(), value }
    }
}
