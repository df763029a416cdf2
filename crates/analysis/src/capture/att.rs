//! Decodes one raw trace file.

use std::path::Path;

use memmap2::Mmap;
use wavelens_decode::{Code, CodeRange, Decoder, Header, Options, Record, Warning, announced_code};

use super::text;
use crate::{Health, Issue, IssueKind, Progress};

/// The producer announces loaded code objects before the first wave, well within this.
const ANNOUNCEMENT_BYTES: usize = 1 << 20;

fn map(file: &Path) -> std::io::Result<Mmap> {
    // SAFETY: the map is only read, by a decoder that accepts any bytes. As with every mapped
    // file, another process that truncates it meanwhile ends this one.
    unsafe { Mmap::map(&text::open(file)?) }
}

pub(super) fn header(file: &Path) -> Option<Header> {
    Header::read(&map(file).ok()?).ok()
}

/// Applies `look` to the start of a trace.
pub(super) fn with_start<T>(file: &Path, look: impl FnOnce(&[u8]) -> T) -> Option<T> {
    map(file).ok().map(|trace| look(&trace[..trace.len().min(ANNOUNCEMENT_BYTES)]))
}

pub(super) fn announcements(file: &Path) -> Vec<CodeRange> {
    with_start(file, announced_code).unwrap_or_default()
}

pub(super) fn stream(
    file: &Path,
    options: Options,
    progress: &Progress,
    code: &mut dyn Code,
    sink: &mut dyn FnMut(Record<'_>),
) -> Health {
    let mut health = Health::default();
    let unreadable = |cause: String| Issue::new(IssueKind::UnreadableTrace, cause).in_file(file);
    let Some(trace) = health.keep(map(file).map_err(|cause| unreadable(cause.to_string()))) else {
        return health;
    };
    let mut decoder = Decoder::new(options);
    let decoded = progress.during(decoder.bytes_read(), trace.len() as u64, || {
        decoder.decode(&trace, code, &mut |record| {
            if let Record::Warning(warning) = record
                && let Some(issue) = issue_of(warning)
            {
                health.add(issue.in_file(file));
            }
            sink(record);
        })
    });
    health.keep(decoded.map_err(|error| match error {
        wavelens_decode::Error::TooShort { .. } => unreadable(error.to_string()),
        _ => unreadable(error.to_string()).advise(
            "The file is damaged, or comes from a ROCm older than 7 or a GPU newer than this decoder.",
        ),
    }));
    health
}

/// Unmatched instructions are counted where waves are seen, which also covers raw addresses.
pub(super) fn issue_of(warning: Warning) -> Option<Issue> {
    Some(match warning {
        Warning::DataLost => {
            Issue::new(IssueKind::DataLost, "the hardware dropped part of the trace")
        }
        Warning::WaveIncomplete => {
            Issue::new(IssueKind::CutShort, "the trace was cut short while waves were running")
        }
        Warning::Damaged { byte_offset, cause } => {
            Issue::new(IssueKind::Damaged, format_args!("damaged at byte {byte_offset}: {cause}"))
        }
        _ => return None,
    })
}
