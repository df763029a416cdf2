//! Keeps decoders from one call to the next.
//!
//! rocprofv3 makes a call for each file, and faulting in fresh buffers would take as long as the
//! decoding. The pool is only ever tried, so that a fork or an exit never waits for it.

use std::sync::Mutex;

use wavelens_decode::Decoder;

const MOST_DECODERS: usize = 8;
const MOST_BYTES_EACH: usize = 64 << 20;

static IDLE: Mutex<Vec<Decoder>> = Mutex::new(Vec::new());

pub fn take() -> Decoder {
    IDLE.try_lock().ok().and_then(|mut idle| idle.pop()).unwrap_or_default()
}

pub fn give_back(mut decoder: Decoder) {
    decoder.shrink_to(MOST_BYTES_EACH);
    if let Ok(mut idle) = IDLE.try_lock()
        && idle.len() < MOST_DECODERS
    {
        idle.push(decoder);
    }
}

/// The loader runs this at `dlclose` and at exit. Later calls still work, from an empty pool.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".fini_array")]
static EMPTY_ON_UNLOAD: extern "C" fn() = {
    extern "C" fn empty() {
        if let Ok(mut idle) = IDLE.try_lock() {
            *idle = Vec::new();
        }
    }
    empty
};
