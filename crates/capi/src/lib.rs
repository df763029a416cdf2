//! `librocprof-trace-decoder.so` at ABI level 0.2.2.
//!
//! The interface is the C one, which `include/rocprof_trace_decoder/` declares and documents. The
//! library may be called before and after `main` and be unloaded, so it starts no thread, has no
//! thread-local state, and keeps its globals in statics that need no construction.

mod about;
mod chunks;
mod code;
mod handle;
#[cfg(test)]
mod header_tests;
mod parse;
mod pool;
mod records;
mod stream;
mod token_log;
mod types;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use types::Status;

/// Runs `body`, or gives `None` if it panics.
fn catch<T>(body: impl FnOnce() -> T) -> Option<T> {
    // The client's standard error is not ours to write to. A shared library has a hook of its own.
    static SILENCE: Once = Once::new();
    if !cfg!(test) {
        SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    }
    panic::catch_unwind(AssertUnwindSafe(body)).ok()
}

/// Runs the body of an exported function. A panic becomes `on_panic`.
fn guard(on_panic: Status, body: impl FnOnce() -> Result<(), Status>) -> Status {
    catch(body).map_or(on_panic, |result| result.err().unwrap_or(Status::SUCCESS))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard(Status::ERROR, || panic!("a bug")), Status::ERROR);
    }
}
