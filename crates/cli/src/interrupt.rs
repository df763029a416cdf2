//! Removes half-written outputs and unpacked archives when the process is told to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// From now on, a signal to stop first discards what `wavelens_output::whole` has not finished.
pub(crate) fn discard_outputs_on_signal() -> io::Result<()> {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    // Handling SIGHUP would undo `nohup`.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    thread::Builder::new().spawn(move || {
        // Once SIGXFSZ is caught, a write past `ulimit -f` fails as on a full disk.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            wavelens_output::whole::discard_unfinished(|| _ = emulate_default_handler(signal));
        }
    })?;
    Ok(())
}
