//! What each ROCTx call leaves in the log. A pause hides beginnings but not ends.
//!
//! The `message` of each function must be null or a C string.

use std::ffi::c_char;

use wavelens_tracefile::format::{Moment, Tag};

use crate::hip::c_text;
use crate::thread_log::LogHandle;
use crate::{clock, state};

pub(super) unsafe fn moment(moment: Moment, message: *const c_char) {
    let hidden_by_pause = matches!(moment, Moment::Mark | Moment::GetThreadId);
    if state::is_recording() || (state::is_started() && !hidden_by_pause) {
        // SAFETY: the caller's promise.
        record(Tag::Moment, moment as usize, &[], unsafe { c_text(message) });
    }
}

pub(super) unsafe fn push(library: usize, message: *const c_char) {
    if state::is_recording() {
        // SAFETY: the caller's promise.
        record(Tag::Push, library, &[], unsafe { c_text(message) });
    } else if state::is_started() {
        record(Tag::HiddenPush, library, &[], &[]);
    }
}

pub(super) fn pop(library: usize) {
    if state::is_started() {
        record(Tag::Pop, library, &[], &[]);
    }
}

pub(super) unsafe fn start(library: usize, range_id: u64, message: *const c_char) {
    if state::is_recording() {
        // SAFETY: the caller's promise.
        record(Tag::RangeStart, library, &[range_id], unsafe { c_text(message) });
    }
}

pub(super) fn stop(library: usize, range_id: u64) {
    if state::is_started() {
        record(Tag::RangeStop, library, &[range_id], &[]);
    }
}

#[inline(always)]
fn record(tag: Tag, code: usize, words: &[u64], text: &[u8]) {
    let Some(mut log) = LogHandle::current().borrow() else { return };
    // A start and its stop may be on two threads, and only the real clock orders those exactly.
    let crosses_threads = matches!(tag, Tag::RangeStart | Tag::RangeStop);
    let time_ns = if crosses_threads { clock::boot_ns() } else { log.clock.now_ns() };
    if log.in_window(time_ns) {
        log.append(time_ns, tag, code as u16, words, text);
    }
}
