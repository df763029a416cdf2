//! Starting, stopping and writing the trace.

use std::path::PathBuf;
use std::sync::Once;

use wavelens_tracefile::format::Tag;

use crate::hip::Described;
use crate::session::Session;
use crate::settings::{self, Settings};
use crate::{Error, attach, clock, loader, state, thread_log};

/// Starts recording, or starts again after a [`stop`], adding to the same trace.
///
/// A HIP or ROCTx library that is loaded later is picked up as it loads. One that cannot be traced
/// is reported on standard error.
pub fn start() -> Result<(), Error> {
    prepare();
    Session::current().create_buffer()?;
    loader::join_global_scope();
    begin();
    Ok(())
}

/// Stops recording and writes the trace, as [`flush`] does.
pub fn stop() -> Result<Option<PathBuf>, Error> {
    end();
    attach::detach();
    save()
}

/// Writes everything recorded so far, and returns the trace's path.
///
/// There is none before the first [`start`], or under `wavelens trace`, which writes it itself.
pub fn flush() -> Result<Option<PathBuf>, Error> {
    if state::is_started() {
        // A program built with `-pg` has a load hook of its own, which hides ours.
        attach::to_new_libraries();
        mark(Tag::Flush);
    }
    save()
}

/// Under `wavelens trace`, starts without a buffer file, since most helper processes never use HIP.
pub(crate) fn start_if_launched() -> Result<(), Error> {
    if settings::launch_folder().is_some() {
        prepare();
        begin();
    }
    Ok(())
}

/// Writes the trace for the last time, as the process exits.
pub(crate) fn finish() -> Result<(), Error> {
    end();
    Session::with_buffer().map_or(Ok(()), Session::finish)
}

fn prepare() {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        Settings::get();
        // SAFETY: the handler is a function of this library, which is never unloaded.
        unsafe { libc::pthread_atfork(None, None, Some(in_forked_child)) };
    });
}

extern "C" fn in_forked_child() {
    Session::forget();
    thread_log::forget();
}

fn begin() {
    // Modules may have been unloaded unseen.
    Described::forget_kernels();
    state::start();
    attach::to_all_libraries();
}

fn end() {
    if state::stop() {
        mark(Tag::Stop);
    }
}

fn save() -> Result<Option<PathBuf>, Error> {
    Session::with_buffer().map_or(Ok(None), Session::save)
}

fn mark(tag: Tag) {
    if Session::with_buffer().is_some() {
        let time_ns = clock::boot_ns().min(Settings::get().window_ns.end);
        thread_log::with(|log| log.append(time_ns, tag, 0, &[], &[]));
    }
}
