//! A recorded capture in place of a GPU: each attempt gets its next dispatch.

use std::path::Path;

use wavelens_analysis::{Capture, Dispatch, OpenOptions};

use crate::backend::{Attempt, Backend, RUNTIME_KERNEL_PREFIX};
use crate::{Error, Options, profile};

pub(crate) struct Replay {
    capture: Capture,
    /// Indexes of the dispatches that have raw traces and are not HIP's own.
    playable: Vec<usize>,
    played: usize,
}

fn trace_files(dispatch: &Dispatch) -> impl Iterator<Item = &Path> {
    dispatch.engines().iter().filter_map(|engine| engine.trace_file.as_deref())
}

fn is_playable(dispatch: &Dispatch) -> bool {
    let is_hips_own = || {
        dispatch
            .profile()
            .kernels
            .first()
            .is_some_and(|k| k.name.starts_with(RUNTIME_KERNEL_PREFIX))
    };
    trace_files(dispatch).next().is_some() && !is_hips_own()
}

impl Replay {
    pub fn open(path: &Path) -> Result<Replay, Error> {
        let capture = Capture::open(&[path], &OpenOptions::without_threads());
        let capture = capture.map_err(|error| Error::Setup(error.to_string()))?;
        let dispatches = capture.dispatches().iter().enumerate();
        let playable: Vec<_> = dispatches
            .filter(|(_, dispatch)| is_playable(dispatch))
            .map(|(index, _)| index)
            .collect();
        if playable.is_empty() {
            return Err(Error::Setup(format!(
                "{} has no .att file of a kernel to replay",
                path.display()
            )));
        }
        Ok(Replay { capture, playable, played: 0 })
    }
}

impl Backend for Replay {
    fn disabled_reason(&self) -> Option<String> {
        None
    }

    fn distinct_attempts(&self) -> u32 {
        self.playable.len() as u32
    }

    /// HIP is left alone, since without a GPU it fails every call.
    fn synchronize(&self) -> Result<(), Error> {
        Ok(())
    }

    fn attempt(
        &mut self,
        dispatch: &mut dyn FnMut() -> Result<(), Error>,
        _: &Options,
    ) -> Result<Attempt, Error> {
        dispatch()?;
        let recorded = &self.capture.dispatches()[self.playable[self.played % self.playable.len()]];
        self.played += 1;
        let read = |path: &Path| {
            std::fs::read(path)
                .map_err(|cause| Error::Setup(format!("{}: {cause}", path.display())))
        };
        let traces = trace_files(recorded).map(read).collect::<Result<Vec<_>, _>>()?;
        Ok(profile::of(&traces, &mut recorded.listing()))
    }

    fn reset(&mut self) {
        self.played = 0;
    }
}
