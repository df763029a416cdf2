//! Lets another thread watch how much input has been read.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The bytes of waves that the passes over a capture have read. Clones share one count.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Mutex<Counts>>);

#[derive(Debug, Default)]
struct Counts {
    finished: u64,
    running: Vec<Arc<AtomicU64>>,
}

impl Progress {
    /// The count so far. One pass adds [`Dispatch::input_bytes`](crate::Dispatch::input_bytes).
    pub fn bytes_read(&self) -> u64 {
        let counts = self.counts();
        counts.finished + counts.running.iter().map(|count| count.load(Relaxed)).sum::<u64>()
    }

    pub(crate) fn add(&self, bytes: u64) {
        self.counts().finished += bytes;
    }

    /// Follows `counter` during `work`, which reads `bytes` in all.
    pub(crate) fn during<T>(
        &self,
        counter: Arc<AtomicU64>,
        bytes: u64,
        work: impl FnOnce() -> T,
    ) -> T {
        self.counts().running.push(counter.clone());
        let result = work();
        let mut counts = self.counts();
        counts.running.retain(|other| !Arc::ptr_eq(other, &counter));
        counts.finished += bytes;
        result
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
