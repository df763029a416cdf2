//! Reads a `ui_output_*` folder back into the decoder's records.

mod code;
mod exported;
mod format;
mod index;
mod numbers;
mod occupancy;
mod samples;
mod scan;
mod snapshots;
mod waves;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use wavelens_decode::{Record, Warning};

pub(super) use code::read as read_code;
pub(super) use format::{Format, format};
use index::Index;
use occupancy::Activity;
use waves::Wanted;

use super::att;
use super::options::OpenOptions;
use super::saved::SavedListing;
use super::spares::Spares;
use crate::{Health, Issue, IssueKind};

#[derive(Debug)]
pub(super) struct UiFolder {
    pub(super) path: PathBuf,
    index: OnceLock<Index>,
    activity: OnceLock<Result<Activity, Issue>>,
}

impl UiFolder {
    pub(super) fn new(path: &Path) -> UiFolder {
        UiFolder { path: path.to_owned(), index: OnceLock::new(), activity: OnceLock::new() }
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::read(&self.path))
    }

    fn activity(&self) -> Result<&Activity, Issue> {
        self.activity.get_or_init(|| Activity::read(&self.path)).as_ref().map_err(Issue::clone)
    }

    /// What is wrong with the files that all engines share.
    pub(super) fn health(&self) -> Health {
        let mut health = self.index().health.clone();
        health.keep(self.activity());
        health
    }

    /// The engines that have waves.
    pub(super) fn engines_with_waves(&self) -> BTreeSet<u32> {
        self.index().waves.keys().copied().collect()
    }

    /// The engines that have any record.
    pub(super) fn engines(&self) -> BTreeSet<u32> {
        let mut engines = self.engines_with_waves();
        engines.extend(self.activity().into_iter().flat_map(Activity::engines));
        engines
    }

    pub(super) fn wave_files(&self, engine: u32) -> &[PathBuf] {
        self.index().waves.get(&engine).map_or(&[], Vec::as_slice)
    }

    pub(super) fn snapshots(&self) -> BTreeMap<String, PathBuf> {
        snapshots::read(&self.path)
    }

    pub(super) fn check_snapshots(&self) -> Option<Issue> {
        snapshots::check(&self.path)
    }

    pub(super) fn stream(
        &self,
        engine: u32,
        listing: &SavedListing,
        options: &OpenOptions,
        with_timelines: bool,
        sink: &mut dyn FnMut(Record<'_>),
    ) -> Health {
        let mut health = self.health();
        let activity = self.activity().ok();
        let running = activity.map(|all| all.stream(engine, listing, sink)).unwrap_or_default();
        health.merge(samples::stream(&self.path, self.index(), engine, sink));

        let (wanted, spares) = (
            Wanted { pc_of_line: &listing.pc_of_line, timeline: with_timelines },
            Spares::default(),
        );
        let read = |file: &PathBuf| {
            let mut parsed = waves::read(file, wanted, &options.progress, spares.take())?;
            if listing.had_barriers_twice {
                parsed.join_barriers();
            }
            Ok(parsed)
        };
        let mut simds = BTreeSet::new();
        // A few files at a time keep every thread busy and memory bounded.
        for files in self.wave_files(engine).chunks(4 * options.threads.count() - 3) {
            for parsed in options.threads.map(files, read) {
                let Some(parsed) = health.keep(parsed) else { continue };
                let mut wave = parsed.wave();
                wave.complete = running.get(&wave.place).is_none_or(|start| wave.end <= *start);
                simds.insert((wave.place.cu, wave.place.simd));
                sink(Record::Wave(&wave));
                spares.put(parsed);
            }
        }
        let (started, present) = (
            activity.map_or(0, |all| all.starts_on(engine, &simds)),
            self.wave_files(engine).len(),
        );
        if self.index().file.is_none() && started > present {
            let message = format!(
                "occupancy.json starts {started} waves on the traced SIMDs of shader engine {engine}, \
                 but {present} have a file"
            );
            health.add(Issue::new(IssueKind::ShortCount, message).in_file(&self.path));
        }
        let lost = activity.is_some_and(|all| all.lost_packets(engine));
        let cut_short = !running.is_empty() && !lost;
        for (warning, seen) in [(Warning::WaveIncomplete, cut_short), (Warning::DataLost, lost)] {
            if let Some(issue) = att::issue_of(warning).filter(|_| seen) {
                sink(Record::Warning(warning));
                health.add(issue.in_file(&self.path));
            }
        }
        health
    }
}
