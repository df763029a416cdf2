//! A pass over one engine whose steps can fail.

use std::io;

use wavelens_analysis::decode::Record;
use wavelens_analysis::{Dispatch, Engine, Fold, ListedWave};

/// A [`Fold`] that writes.
pub(crate) trait Sink {
    fn wave(&mut self, wave: &ListedWave<'_>) -> io::Result<()>;

    fn record(&mut self, record: Record<'_>) -> io::Result<()>;
}

/// Feeds a [`Sink`] until its first error.
pub(crate) struct UntilError<S>(pub(crate) io::Result<S>);

impl<S> UntilError<S> {
    fn attempt(&mut self, step: impl FnOnce(&mut S) -> io::Result<()>) {
        if let Ok(sink) = &mut self.0
            && let Err(error) = step(sink)
        {
            self.0 = Err(error);
        }
    }
}

impl<S: Sink> Fold for UntilError<S> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        self.attempt(|sink| sink.wave(wave));
    }

    fn record(&mut self, record: Record<'_>) {
        self.attempt(|sink| sink.record(record));
    }
}

/// Streams `engine` to `sink` and hands it back. The dispatch's profile already has the health.
pub(crate) fn read<S: Sink>(dispatch: &Dispatch, engine: &Engine, sink: S) -> io::Result<S> {
    let mut fold = UntilError(Ok(sink));
    dispatch.read(engine, &mut fold);
    fold.0
}
