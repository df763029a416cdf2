//! Streams the waves and other records of a dispatch to an analysis.

mod relay;

use std::ops::Deref;

use wavelens_decode::{Instruction, Record, Wave};

use crate::{Dispatch, Engine, Health, RowId, parallel};

/// A wave with the listing row of each instruction. It dereferences to the [`Wave`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ListedWave<'a> {
    /// The wave.
    pub wave: &'a Wave<'a>,
    /// One for each of its instructions; `None` where that was not matched to code.
    pub rows: &'a [Option<RowId>],
}

impl<'a> ListedWave<'a> {
    /// Its instructions in order, each with its row.
    pub fn steps(&self) -> impl Iterator<Item = (&'a Instruction, Option<RowId>)> + use<'a> {
        self.wave.instructions.iter().zip(self.rows.iter().copied())
    }
}

impl<'a> Deref for ListedWave<'a> {
    type Target = Wave<'a>;

    fn deref(&self) -> &Wave<'a> {
        self.wave
    }
}

/// An analysis of one shader engine, whose times all count from that engine's own origin.
///
/// Waves come in the order in which they end. Records of one kind come in the trace's order, but
/// how kinds interleave depends on what the capture was read from.
pub trait Fold {
    /// Takes one wave.
    fn wave(&mut self, wave: &ListedWave<'_>);

    /// Takes any record but a wave. Warnings also become part of the pass's [`Health`].
    fn record(&mut self, _record: Record<'_>) {}
}

/// The result of a pass, with what went wrong while reading for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Folded<T> {
    /// The result.
    pub value: T,
    /// Its health.
    pub health: Health,
}

impl<T> Folded<Vec<T>> {
    /// Merges the engines' results in their order, so the outcome does not depend on threads.
    /// The value is `None` for a dispatch with no engine.
    pub fn merged(self, merge: impl FnMut(T, T) -> T) -> Folded<Option<T>> {
        Folded { value: self.value.into_iter().reduce(merge), health: self.health }
    }
}

impl Dispatch {
    /// Runs one [`Fold`] for each of [`engines`](Self::engines), in parallel, and returns what
    /// `finish` makes of each, in the same order.
    ///
    /// `finish` runs on the engine's thread as soon as the engine ends: the place for work that
    /// needs all its waves, and for dropping what was kept for that work.
    pub fn fold<F: Fold, T: Send>(
        &self,
        start: impl Fn(&Engine) -> F + Sync,
        finish: impl Fn(F) -> T + Sync,
    ) -> Folded<Vec<T>> {
        let mut health = self.listing_health();
        let results = parallel::map(self.engines(), |engine| {
            let mut fold = start(engine);
            let health = self.read(engine, &mut fold);
            (finish(fold), health)
        });
        let (value, healths): (_, Vec<_>) = results.into_iter().unzip();
        healths.into_iter().for_each(|other| health.merge(other));
        Folded { value, health }
    }

    /// Streams one of [`engines`](Self::engines) to `fold` on the calling thread, as a writer of
    /// one output file needs.
    pub fn read(&self, engine: &Engine, fold: &mut dyn Fold) -> Health {
        let (_this_thread, threads) = (relay::Reader::begin(), self.recording.threads());
        let is_worth_it = self.suits_a_relay(engine) && self.engines().len() < threads.count();
        let spare = is_worth_it.then(|| relay::Reader::spare(threads.count())).flatten();
        let read = |fold: &mut dyn Fold| self.decode(engine, fold);
        spare.and_then(|_spare| relay::run(&read, fold)).unwrap_or_else(|| read(fold))
    }

    /// Claims a thread for the caller to work on beside a [`read`](Self::read), if the traces are
    /// long enough and one is to spare. The claim lasts until the value is dropped.
    #[doc(hidden)]
    pub fn spare_thread(&self) -> Option<impl Drop> {
        let bytes: u64 = self.engines().iter().map(|engine| engine.trace_bytes).sum();
        let others = self.recording.threads().count() - 1;
        (bytes >= relay::LEAST_BYTES).then(|| relay::Reader::spare(others)).flatten()
    }

    fn suits_a_relay(&self, engine: &Engine) -> bool {
        let mut summaries = self.known_profile().into_iter().flat_map(|profile| &profile.engines);
        engine.trace_bytes >= relay::LEAST_BYTES
            && summaries.find(|summary| summary.number == engine.number).is_some_and(|summary| {
                summary.horizon.most_wave_instructions() <= relay::MOST_WAVE_INSTRUCTIONS
            })
    }

    fn decode(&self, engine: &Engine, fold: &mut dyn Fold) -> Health {
        let mut listing = self.listing();
        let (lookup, mut rows, mut unmatched) = (listing, Vec::new(), false);
        let mut health = self.recording.stream(engine, &mut listing, &mut |record| match record {
            Record::Wave(wave) => {
                lookup.find_rows(wave.instructions, &mut rows);
                // With no early exit, it is vector code.
                unmatched |= rows.iter().fold(false, |any, row| any | row.is_none());
                fold.wave(&ListedWave { wave, rows: &rows });
            }
            other => fold.record(other),
        });
        if unmatched {
            health.add(crate::profile::unmatched_issue(lookup));
        }
        self.recording.shown_health(health)
    }
}
