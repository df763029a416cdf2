//! Decodes one raw trace file.

use std::path::Path;

use wavelens_decode::{
    Code, CodeRange, Decoder, Header, MAX_WAVE_INSTRUCTIONS, Options, Record, Warning,
    announced_code,
};

use super::mapped::TraceBytes;
use super::{paths, text};
use crate::{Health, Issue, IssueKind, Progress};

/// The producer announces loaded code objects before the first wave, well within this.
const ANNOUNCEMENT_BYTES: usize = 1 << 20;

/// More than any header takes.
const HEADER_BYTES: u64 = 256;

pub(super) fn header(file: &Path) -> Result<Header, Issue> {
    let start = text::bytes(file, HEADER_BYTES).map_err(|cause| unreadable(file, cause))?;
    Header::read(&start).map_err(|error| refused(file, error))
}

fn unreadable(file: &Path, cause: impl std::fmt::Display) -> Issue {
    Issue::new(IssueKind::UnreadableTrace, cause).in_file(file)
}

fn refused(file: &Path, error: wavelens_decode::Error) -> Issue {
    match error {
        wavelens_decode::Error::TooShort { .. } => unreadable(file, error),
        _ => unreadable(file, error).advise(
            "The file is damaged, or comes from a ROCm older than 7 or a GPU newer than this decoder.",
        ),
    }
}

/// Applies `look` to the start of a trace.
pub(super) fn with_start<T>(file: &Path, look: impl FnOnce(&[u8]) -> T) -> Option<T> {
    if paths::is_gzipped(file) {
        return text::bytes(file, ANNOUNCEMENT_BYTES as u64).ok().map(|start| look(&start));
    }
    TraceBytes::open(file).ok().map(|trace| look(&trace[..trace.len().min(ANNOUNCEMENT_BYTES)]))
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
    let Some(trace) = health.keep(TraceBytes::open(file).map_err(|cause| unreadable(file, cause)))
    else {
        return health;
    };
    let (mut decoder, mut running_waves, mut is_blank) = (Decoder::new(options), 0, true);
    let decoded = progress.during(decoder.bytes_read(), trace.len() as u64, || {
        decoder.decode(&trace, code, &mut |record| {
            match record {
                // Waves that the decoder gave up on say nothing about the trace buffer.
                Record::Warning(Warning::WaveIncomplete)
                    if health.has(IssueKind::UnreadableTrace) => {}
                Record::Warning(warning) => {
                    issue_of(warning).into_iter().for_each(|issue| health.add(issue.in_file(file)))
                }
                Record::Occupancy(changes) => {
                    running_waves +=
                        changes.iter().map(|change| if change.start { 1 } else { -1 }).sum::<i64>()
                }
                _ => {}
            }
            is_blank &= matches!(record, Record::Warning(_));
            sink(record);
        })
    });
    if let Err(cause) = trace.check_whole() {
        // What else seems wrong comes from the zeros that were read in its place.
        return Health::from_iter([unreadable(file, cause)]);
    }
    // Even an engine that ran no wave records the loading of code, or its clocks.
    if is_blank && decoded.is_ok() {
        health.add(
            Issue::new(IssueKind::Blank, "nothing was recorded after the header").in_file(file),
        );
    }
    // The cut may fall between two traced waves, while only other compute units are busy.
    if running_waves > 0
        && !health.has(IssueKind::DataLost)
        && !health.has(IssueKind::UnreadableTrace)
    {
        issue_of(Warning::WaveIncomplete)
            .into_iter()
            .for_each(|issue| health.add(issue.in_file(file)));
    }
    health.keep(decoded.map_err(|error| refused(file, error)));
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
        Warning::TooLarge { byte_offset } => Issue::new(
            IssueKind::UnreadableTrace,
            format_args!(
                "reading stopped at byte {byte_offset}, where a wave outgrew the memory or the \
                 limit of {MAX_WAVE_INSTRUCTIONS} instructions"
            ),
        )
        .advise("Give it more memory, or capture a shorter run."),
        _ => return None,
    })
}
