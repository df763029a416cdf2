//! Whether events are wanted, in one byte that every callback reads first.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

const STARTED: u8 = 1;
const PAUSED: u8 = 2;

static STATE: AtomicU8 = AtomicU8::new(0);

/// Started, though perhaps paused.
#[inline]
pub(crate) fn is_started() -> bool {
    STATE.load(Acquire) & STARTED != 0
}

#[inline]
pub(crate) fn is_recording() -> bool {
    STATE.load(Acquire) == STARTED
}

pub(crate) fn start() {
    STATE.fetch_or(STARTED, AcqRel);
}

/// Returns whether this call was the one that stopped it.
pub(crate) fn stop() -> bool {
    STATE.fetch_and(!STARTED, AcqRel) & STARTED != 0
}

/// A pause outlasts a stop and a start: only the program's resume ends it.
pub(crate) fn set_paused(paused: bool) {
    match paused {
        true => STATE.fetch_or(PAUSED, AcqRel),
        false => STATE.fetch_and(!PAUSED, AcqRel),
    };
}
