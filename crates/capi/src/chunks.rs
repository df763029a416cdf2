//! Passes a stream's state from each chunk to the next, whichever threads bring them.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use wavelens_decode::{Family, Record, Scanner};

use crate::types::Status;

const KEPT_CHUNKS: u64 = 1024;
/// How long a chunk waits for the one before it to be submitted.
const PATIENCE: Duration = Duration::from_millis(200);

/// The state at the start of a chunk, or `None` in a stream whose family is not scanned.
pub type ChunkState = Option<Scanner>;

#[derive(Default)]
struct Shared {
    /// A ring of chunk numbers with their states.
    ring: BTreeMap<u64, (u64, ChunkState)>,
    /// The chunks that are waiting or being scanned.
    submitted: Vec<u64>,
}

impl Shared {
    fn stored(&self, index: u64) -> Option<&ChunkState> {
        let (stored_index, state) = self.ring.get(&(index % KEPT_CHUNKS))?;
        (*stored_index == index).then_some(state)
    }
}

#[derive(Default)]
pub struct Chunks {
    shared: Mutex<Shared>,
    changed: Condvar,
}

impl Chunks {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if the chunk before was not scanned, or too long ago.
    pub fn state_before(&self, index: u64, chunk: &[u8]) -> Option<ChunkState> {
        if index > 0 {
            return self.shared().stored(index).cloned();
        }
        let is_scanned = |family| !matches!(family, Family::Gfx10 | Family::Gfx11);
        Some(Scanner::new(chunk).ok().filter(|scanner| is_scanned(scanner.header().family)))
    }

    /// Once the chunk before has been submitted, this waits however long its scan takes.
    pub fn wait_for_turn(&self, index: u64, chunk: &[u8]) -> Result<Turn<'_>, Status> {
        self.shared().submitted.push(index);
        let mut turn = Turn { chunks: self, index, state: None };
        if let Some(previous) = index.checked_sub(1) {
            let is_missing = |shared: &mut Shared| shared.stored(index).is_none();
            let is_coming =
                |shared: &mut Shared| is_missing(shared) && shared.submitted.contains(&previous);
            let waited = self.changed.wait_timeout_while(self.shared(), PATIENCE, is_missing);
            let (shared, _) = waited.unwrap_or_else(PoisonError::into_inner);
            drop(self.changed.wait_while(shared, is_coming));
        }
        turn.state = self.state_before(index, chunk).ok_or(Status::OUT_OF_RESOURCES)?;
        Ok(turn)
    }
}

/// A submitted chunk. However it ends, the next one stops waiting for it.
pub struct Turn<'a> {
    chunks: &'a Chunks,
    index: u64,
    state: ChunkState,
}

impl Turn<'_> {
    /// Stores the state for the next chunk. Returns what it found, with byte offsets.
    pub fn scan(mut self, chunk: &[u8]) -> Vec<(usize, Record<'static>)> {
        let mut found = Vec::new();
        if let Some(scanner) = &mut self.state {
            scanner.scan(chunk, &mut |offset, record| found.push((offset, record)));
        }
        let next = self.index.wrapping_add(1);
        self.chunks.shared().ring.insert(next % KEPT_CHUNKS, (next, self.state.take()));
        found
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let submitted = &mut self.chunks.shared().submitted;
        if let Some(position) = submitted.iter().position(|&index| index == self.index) {
            submitted.swap_remove(position);
        }
        self.chunks.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_outwaits_a_slow_scan_but_not_a_failed_one() {
        for is_scanned in [true, false] {
            let chunks = Chunks::default();
            let first = chunks.wait_for_turn(0, &[]).unwrap();
            std::thread::scope(|scope| {
                let second = scope.spawn(|| chunks.wait_for_turn(1, &[]).is_ok());
                std::thread::sleep(2 * PATIENCE);
                if is_scanned {
                    drop(first.scan(&[]))
                } else {
                    drop(first)
                }
                assert_eq!(second.join().unwrap(), is_scanned);
            });
        }
    }
}
