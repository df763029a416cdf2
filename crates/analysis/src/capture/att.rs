//! Decodes one raw trace file.

use std::mem::discriminant;
use std::path::Path;
use std::sync::atomic::Ordering;

use wavelens_decode::pieces::Cutting;
use wavelens_decode::{
    Code, CodeRange, Decoder, Header, MAX_WAVE_INSTRUCTIONS, Options, Record, Warning,
    announced_code,
};

use super::mapped::TraceBytes;
use super::spares::Spares;
use super::{paths, text};
use crate::parallel::Threads;
use crate::{Health, Issue, IssueKind, Progress};

/// The producer announces loaded code objects before the first wave, well within this.
const ANNOUNCEMENT_BYTES: usize = 1 << 20;

const KEPT_WAVE_BYTES: usize = 4 << 20;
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

/// What decoding a trace takes.
pub(super) struct Reading<'a> {
    pub(super) file: &'a Path,
    pub(super) options: Options,
    pub(super) progress: &'a Progress,
    pub(super) decoders: &'a Spares<Decoder>,
}

impl Reading<'_> {
    pub(super) fn stream(&self, code: &mut dyn Code, sink: &mut dyn FnMut(Record<'_>)) -> Health {
        self.checked(|trace| {
            let mut signs = Signs::default();
            self.with_decoder(trace.len(), |decoder| {
                decoder.decode(trace, code, &mut |record| {
                    signs.note(record);
                    sink(record);
                })
            })?;
            Ok(signs)
        })
    }

    /// Gives the same records to `whole` from several threads.
    pub(super) fn stream_in_parts<P: Part, C: Code>(
        &self,
        threads: Threads,
        code: impl Fn() -> C + Sync,
        whole: &mut P,
    ) -> Health {
        self.checked(|trace| {
            let cutting = Cutting::new(trace.len(), threads.count());
            let decode = |piece: &usize| {
                let add = |(part, signs): &mut (P, Signs), record: Record<'_>| {
                    signs.note(record);
                    part.add(record);
                };
                self.with_decoder((trace.len() + piece) / cutting.pieces(), |decoder| {
                    cutting.decode(
                        *piece,
                        decoder,
                        (trace, &mut code()),
                        || (whole.blank(), Signs::default()),
                        add,
                    )
                })
            };
            let pieces = threads.map(&Vec::from_iter(0..cutting.pieces()), decode);
            let mut all = Signs::default();
            for ((part, signs), shift) in
                Cutting::join(pieces.into_iter().collect::<Result<_, _>>()?)
            {
                whole.append(part, shift);
                all.append(signs);
            }
            Ok(all)
        })
    }

    /// `work` counts as the reading of so many `bytes`.
    fn with_decoder<T>(&self, bytes: usize, work: impl FnOnce(&mut Decoder) -> T) -> T {
        let mut decoder = self.decoders.take();
        decoder.set_options(self.options.clone());
        decoder.bytes_read().store(0, Ordering::Relaxed);
        let result =
            self.progress.during(decoder.bytes_read(), bytes as u64, || work(&mut decoder));
        decoder.shrink_to(KEPT_WAVE_BYTES);
        self.decoders.put(decoder);
        result
    }

    fn checked(
        &self,
        decode: impl FnOnce(&[u8]) -> Result<Signs, wavelens_decode::Error>,
    ) -> Health {
        let read = || {
            let trace =
                TraceBytes::open(self.file).map_err(|cause| unreadable(self.file, cause))?;
            let signs = decode(&trace);
            // What else seems wrong then comes from the zeros that were read in its place.
            trace.check_whole().map_err(|cause| unreadable(self.file, cause))?;
            signs.map_err(|error| refused(self.file, error))
        };
        match read() {
            Ok(signs) => signs.issues().map(|issue| issue.in_file(self.file)).collect(),
            Err(issue) => Health::from_iter([issue]),
        }
    }
}

/// What is made of consecutive records of an engine, and can be joined to what is made of the next.
pub(crate) trait Part: Send + Sync {
    /// One of the same engine that has no records yet.
    fn blank(&self) -> Self;

    fn add(&mut self, record: Record<'_>);

    /// Goes on with `later`, to whose times `shift` has to be added.
    fn append(&mut self, later: Self, shift: i64);
}

/// What the records show of a trace's health.
#[derive(Default)]
struct Signs {
    /// The first of each kind.
    warnings: Vec<Warning>,
    running_waves: i64,
    has_records: bool,
}

impl Signs {
    fn note(&mut self, record: Record<'_>) {
        match record {
            Record::Warning(warning) if !self.has(warning) => self.warnings.push(warning),
            Record::Occupancy(changes) => {
                self.running_waves +=
                    changes.iter().map(|change| if change.start { 1 } else { -1 }).sum::<i64>()
            }
            _ => {}
        }
        self.has_records |= !matches!(record, Record::Warning(_));
    }

    fn has(&self, warning: Warning) -> bool {
        self.warnings.iter().any(|known| discriminant(known) == discriminant(&warning))
    }

    fn append(&mut self, later: Signs) {
        later.warnings.into_iter().for_each(|warning| self.note(Record::Warning(warning)));
        self.running_waves += later.running_waves;
        self.has_records |= later.has_records;
    }

    fn issues(mut self) -> impl Iterator<Item = Issue> {
        // The cut may fall between two traced waves, while only other compute units are busy.
        if self.running_waves > 0 && !self.has(Warning::DataLost) {
            self.note(Record::Warning(Warning::WaveIncomplete));
        }
        // Waves that the decoder gave up on say nothing about the trace buffer.
        if self.has(Warning::TooLarge { byte_offset: 0 }) {
            self.warnings.retain(|warning| *warning != Warning::WaveIncomplete);
        }
        // Even an engine that ran no wave records the loading of code, or its clocks.
        let blank = (!self.has_records)
            .then(|| Issue::new(IssueKind::Blank, "nothing was recorded after the header"));
        self.warnings.into_iter().filter_map(issue_of).chain(blank)
    }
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
