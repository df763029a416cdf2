//! `librocprof-trace-decoder.so` at ABI level 0.2.2.
//!
//! The interface is the C one, which `include/rocprof_trace_decoder/` declares and documents. The
//! library may be called before and after `main` and be unloaded, so it starts no thread, has no
//! thread-local state, and keeps its globals in statics that need no construction.

mod about;
mod code;
mod handle;
mod parse;
mod pool;
mod records;
mod stream;
mod token_log;
mod types;

use std::panic::{AssertUnwindSafe, catch_unwind};

use types::Status;

/// Runs the body of an exported function. A panic becomes `on_panic`.
fn guard(on_panic: Status, body: impl FnOnce() -> Result<(), Status>) -> Status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(result) => result.err().unwrap_or(Status::SUCCESS),
        Err(_) => on_panic,
    }
}

/// The client's bytes, or none for a null pointer.
///
/// # Safety
///
/// `data` is null, or points to `size` bytes that stay unchanged for `'a`.
unsafe fn client_bytes<'a>(data: *const u8, size: u64) -> Result<&'a [u8], Status> {
    if data.is_null() {
        return Ok(&[]);
    }
    let size = isize::try_from(size).map_err(|_| Status::INVALID_ARGUMENT)?;
    // SAFETY: the caller's promise, and the size fits an allocation.
    Ok(unsafe { std::slice::from_raw_parts(data, size as usize) })
}
