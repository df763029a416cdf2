//! Decodes one raw trace file.

use std::path::Path;

use memmap2::Mmap;
use wavelens_decode::{
    Code, CodeRange, Decoder, Header, MAX_WAVE_INSTRUCTIONS, Options, Record, Warning,
    announced_code,
};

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
