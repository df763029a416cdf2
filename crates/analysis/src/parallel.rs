//! The only place that knows of the thread pool.

use std::sync::{Mutex, PoisonError};

/// Applies `work` to every item on the pool, and keeps their order.
pub(crate) fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Send + Sync,
) -> Vec<R> {
    Threads::default().map(items, work)
}

/// Who does the work. Cargo turns a feature on for every crate of a workspace, so a program that
/// must not contain the pool says so with a value, and the linker drops what it never names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads {
    for_each: fn(usize, &(dyn Fn(usize) + Sync)),
    count: fn() -> usize,
}

impl Default for Threads {
    #[cfg(feature = "parallel")]
    fn default() -> Threads {
        use rayon::prelude::*;
        Threads {
            // Items differ in size by orders of magnitude, so each is a job of its own.
            for_each: |jobs, work| (0..jobs).into_par_iter().with_max_len(1).for_each(work),
            count: rayon::current_num_threads,
        }
    }

    #[cfg(not(feature = "parallel"))]
    fn default() -> Threads {
        Threads::CALLER
    }
}

impl Threads {
    pub(crate) const CALLER: Threads =
        Threads { for_each: |jobs, work| (0..jobs).for_each(work), count: || 1 };

    /// Applies `work` to every item, and keeps their order.
    pub(crate) fn map<'a, T: Sync, R: Send>(
        self,
        items: &'a [T],
        work: impl Fn(&'a T) -> R + Send + Sync,
    ) -> Vec<R> {
        let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
        (self.for_each)(items.len(), &|index| {
            let result = work(&items[index]);
            *results[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
        });
        results.into_iter().filter_map(|result| result.into_inner().ok()?).collect()
    }

    /// How many items [`map`](Self::map) works on at once.
    pub(crate) fn count(self) -> usize {
        (self.count)()
    }
}
