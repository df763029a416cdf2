//! ROCTx, through the callback of a library that has one and by redirecting one that has not.

mod events;
mod wrappers;

use std::ffi::{c_char, c_int, c_void};
use std::sync::OnceLock;

use wavelens_tracefile::format::Moment;

use crate::attach::{self, MAX_COPIES};
use crate::hip::{Callback, Register};
use crate::loader::{self, Library};
use crate::warn;
use wrappers::Originals;

const ROCTX_DOMAIN: u32 = 6;

/// Each library has its own stacks and ids, so events carry its index here.
static LIBRARIES: [OnceLock<(usize, Originals)>; MAX_COPIES] = [const { OnceLock::new() }; _];
const CALLBACKS: [Callback; MAX_COPIES] = [report::<0>, report::<1>, report::<2>, report::<3>];

pub(crate) fn set_callback(library: &Library, enabled: bool) {
    let Some(slot) = attach::slot_of(&LIBRARIES, library, || Originals::of(library)) else {
        return;
    };
    // SAFETY: the function has had this type since it appeared.
    if let Some(register) = unsafe { library.function::<Register>(c"roctxRegisterTracerCallback") }
    {
        // SAFETY: this is one atomic store.
        unsafe { register(enabled.then_some(CALLBACKS[slot])) };
    } else if enabled {
        // SAFETY: each wrapper has its function's type and calls it. They stay after a stop.
        if let Err(cause) = unsafe { loader::redirect(library, &wrappers::for_slot(slot)) } {
            warn(format_args!("cannot trace {}: {cause}", library.file_name()));
        }
    }
}

#[repr(C)]
struct Data {
    message: *const c_char,
    range_id: u64,
}

unsafe extern "C" fn report<const SLOT: usize>(domain: u32, op: u32, data: *mut c_void) -> c_int {
    if domain == ROCTX_DOMAIN {
        let data = data.cast::<Data>();
        // SAFETY: libroctx64 fills in the fields that an operation has, with the caller's message.
        unsafe {
            match op {
                0 => events::moment(Moment::Mark, (*data).message),
                1 => events::push(SLOT, (*data).message),
                2 => events::pop(SLOT),
                3 => events::start(SLOT, (*data).range_id, (*data).message),
                4 => events::stop(SLOT, (*data).range_id),
                _ => {}
            }
        }
    }
    0
}
