//! `quick_scan` and `build_standalone`: dispatches in a live stream that arrives in chunks.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use wavelens_decode::{Family, Header, Record, Scanner};

use crate::types::{Callback, HandleId, RecordCallback, Status};
use crate::{client_bytes, guard, handle};

const KEPT_CHUNKS: u64 = 1024;
/// How long a chunk waits for the one before it to be submitted.
const PATIENCE: Duration = Duration::from_millis(200);

/// The state at the start of a chunk, or `None` in a stream whose family is not scanned.
type ChunkState = Option<Scanner>;

#[derive(Default)]
struct States {
    /// A ring of chunk numbers with their states.
    ring: BTreeMap<u64, (u64, ChunkState)>,
    scans_running: usize,
}

impl States {
    fn before(&self, chunk_index: u64) -> Option<&ChunkState> {
        let (stored_index, state) = self.ring.get(&(chunk_index % KEPT_CHUNKS))?;
        (*stored_index == chunk_index).then_some(state)
    }
}

#[derive(Default)]
pub struct Stream {
    states: Mutex<States>,
    stored: Condvar,
}

fn first_state(chunk: &[u8]) -> ChunkState {
    let is_scanned = |family| !matches!(family, Family::Gfx10 | Family::Gfx11);
    Scanner::new(chunk).ok().filter(|scanner| is_scanned(scanner.header().family))
}

impl Stream {
    fn states(&self) -> MutexGuard<'_, States> {
        self.states.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for as long as earlier chunks are being scanned, however large they are.
    fn wait_for(&self, chunk_index: u64) -> Result<ChunkState, Status> {
        let mut states = self.states();
        loop {
            if let Some(state) = states.before(chunk_index) {
                return Ok(state.clone());
            }
            let woken = self.stored.wait_timeout(states, PATIENCE);
            let (guard, wait) = woken.unwrap_or_else(PoisonError::into_inner);
            states = guard;
            if wait.timed_out() && states.scans_running == 0 && states.before(chunk_index).is_none()
            {
                return Err(Status::OUT_OF_RESOURCES);
            }
        }
    }

    /// Scans a chunk and stores the state for the next. Returns what it found, with byte offsets.
    fn scan(
        &self,
        index: u64,
        mut state: ChunkState,
        chunk: &[u8],
    ) -> Vec<(usize, Record<'static>)> {
        let mut found = Vec::new();
        self.states().scans_running += 1;
        if let Some(scanner) = &mut state {
            scanner.scan(chunk, &mut |offset, record| found.push((offset, record)));
        }
        let (mut states, next) = (self.states(), index.wrapping_add(1));
        states.scans_running -= 1;
        states.ring.insert(next % KEPT_CHUNKS, (next, state));
        self.stored.notify_all();
        found
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_quick_scan(
    handle: HandleId,
    chunk_index: u64,
    data: *const u8,
    data_size: u64,
    record_callback: Option<RecordCallback>,
    userdata: *mut c_void,
) -> Status {
    guard(Status::ERROR, || {
        // SAFETY: the header asks for `data_size` readable bytes.
        let chunk = unsafe { client_bytes(data, data_size) }?;
        match chunk.len() {
            // How rocprofv3 asks whether this function works here.
            0 => return Ok(()),
            1..Header::BYTES => return Err(Status::INVALID_ARGUMENT),
            _ => {}
        }
        let stream = &handle::find(handle)?.stream;
        let state =
            if chunk_index == 0 { first_state(chunk) } else { stream.wait_for(chunk_index)? };
        let is_gfx9 = state.as_ref().is_some_and(|state| state.header().family == Family::Gfx9);
        let is_header_alone = is_gfx9 && chunk_index == 0 && chunk.len() == Header::BYTES;
        let callback = Callback::new(record_callback, userdata);
        if callback.is_none() && !is_header_alone {
            return Err(Status::INVALID_ARGUMENT);
        }
        // The next chunk is released first, since rocprofv3's callback blocks.
        let found = stream.scan(chunk_index, state, chunk).into_iter();
        let mut answers =
            found.filter_map(|(offset, record)| Some(callback?.send(record, offset as u64)));
        answers.find(|&status| status != Status::SUCCESS).map_or(Ok(()), Err)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_build_standalone(
    handle: HandleId,
    chunk_index: u64,
    data: *const u8,
    data_size: u64,
    offset_begin: u64,
    offset_end: u64,
    data_out: *mut u8,
    size_out: *mut u64,
) -> Status {
    guard(Status::ERROR, || {
        let has_null = data.is_null() || data_out.is_null() || size_out.is_null();
        let is_long_enough = offset_end.saturating_sub(offset_begin) > Header::BYTES as u64;
        if has_null || !is_long_enough || offset_end > data_size {
            return Err(Status::INVALID_ARGUMENT);
        }
        // SAFETY: the header asks for `data_size` readable bytes.
        let chunk = unsafe { client_bytes(data, data_size) }?;
        let stream = &handle::find(handle)?.stream;
        let state = match chunk_index {
            0 => first_state(chunk),
            _ => stream.states().before(chunk_index).ok_or(Status::INVALID_ARGUMENT)?.clone(),
        };
        let scanner = state.ok_or(Status::NOT_IMPLEMENTED)?;
        let trace = scanner.cut(chunk, offset_begin as usize, offset_end as usize);
        // SAFETY: the header asks that `*size_out` be the capacity of `data_out`.
        unsafe {
            if size_out.replace(trace.len() as u64) < trace.len() as u64 {
                return Err(Status::OUT_OF_RESOURCES);
            }
            data_out.copy_from_nonoverlapping(trace.as_ptr(), trace.len());
        }
        Ok(())
    })
}
