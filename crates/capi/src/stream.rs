//! `quick_scan` and `build_standalone`: dispatches in a live stream that arrives in chunks.

use std::ffi::c_void;

use wavelens_decode::{Family, Header};

use crate::types::{Callback, HandleId, RecordCallback, Status};
use crate::{client_bytes, guard, handle};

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
        let handle = handle::find(handle)?;
        let turn = handle.chunks.wait_for_turn(chunk_index, chunk)?;
        let is_header_alone = chunk_index == 0
            && chunk.len() == Header::BYTES
            && Header::read(chunk).is_ok_and(|header| header.family == Family::Gfx9);
        let Some(callback) = Callback::new(record_callback, userdata) else {
            return is_header_alone.then(|| _ = turn.scan(chunk)).ok_or(Status::INVALID_ARGUMENT);
        };
        // The next chunk is released first, since rocprofv3's callback blocks.
        let found = turn.scan(chunk).into_iter();
        let mut answers = found.map(|(offset, record)| callback.send(record, offset as u64));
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
        let state = handle::find(handle)?.chunks.state_before(chunk_index, chunk);
        let scanner = state.ok_or(Status::INVALID_ARGUMENT)?.ok_or(Status::NOT_IMPLEMENTED)?;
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
