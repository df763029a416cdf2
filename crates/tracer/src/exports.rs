//! The ways in from C and from the dynamic loader.

use std::ffi::c_int;
use std::panic::{self, UnwindSafe};

use crate::{Error, attach, control, state, warn};

#[unsafe(no_mangle)]
extern "C" fn late_start_init() {
    status(control::start);
}

#[unsafe(no_mangle)]
extern "C" fn late_start_stop() -> c_int {
    status(control::stop)
}

#[unsafe(no_mangle)]
extern "C" fn late_start_flush() -> c_int {
    status(control::flush)
}

/// The profiling hook that every shared library calls as it loads, once it is relocated. Wrapping
/// `dlopen` instead would change whose `RUNPATH` it searches.
#[unsafe(no_mangle)]
extern "C" fn __gmon_start__() {
    if state::is_started() {
        attach::to_new_libraries();
    }
}

extern "C" fn on_load() {
    status(control::start_if_launched);
}

extern "C" fn on_exit() {
    status(control::finish);
}

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = on_load;

/// Unlike an `atexit` handler, this runs after the program's static destructors, which often free
/// GPU memory.
#[used]
#[unsafe(link_section = ".fini_array")]
static ON_EXIT: extern "C" fn() = on_exit;

fn status<T>(action: impl FnOnce() -> Result<T, Error> + UnwindSafe) -> c_int {
    match panic::catch_unwind(action).map(|result| result.map_err(warn)) {
        Ok(Ok(_)) => 0,
        _ => -1,
    }
}
