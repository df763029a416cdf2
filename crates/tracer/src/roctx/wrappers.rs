//! Stand-ins for the twelve functions of librocprofiler-sdk-roctx, which has no callback.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null;

use wavelens_tracefile::format::Moment;

use super::{LIBRARIES, events};
use crate::attach::MAX_COPIES;
use crate::loader::Library;
use crate::state;

type Text = *const c_char;

/// Defines, for each function, a field of `Originals` and a wrapper that calls it and then runs the
/// given expression on its result.
macro_rules! wrap {
    ($($symbol:literal $name:ident($($argument:ident: $type:ty),*) -> $result:ty,
        |$value:pat_param, $slot:pat_param| $record:expr;)*) => {
        pub(super) struct Originals {
            $($name: Option<unsafe extern "C" fn($($type),*) -> $result>,)*
        }

        impl Originals {
            pub(super) fn of(library: &Library) -> Self {
                // SAFETY: the types are those of ROCTx's header.
                unsafe { Self { $($name: library.function($symbol),)* } }
            }
        }

        $(unsafe extern "C" fn $name<const SLOT: usize>($($argument: $type),*) -> $result {
            let original = LIBRARIES[SLOT].get().and_then(|(_, originals)| originals.$name);
            // SAFETY: the arguments are the program's own for this function.
            unsafe {
                let result = original.map_or_else(Default::default, |call| call($($argument),*));
                let ($value, $slot) = (result, SLOT);
                $record;
                result
            }
        })*

        fn wrappers<const SLOT: usize>() -> Vec<(&'static CStr, usize)> {
            vec![$(($symbol, $name::<SLOT> as *const () as usize)),*]
        }
    };
}

wrap! {
    c"roctxMarkA" mark(text: Text) -> (), |_, _| events::moment(Moment::Mark, text);
    c"roctxRangePushA" push(text: Text) -> c_int, |_, slot| events::push(slot, text);
    c"roctxRangePop" pop() -> c_int, |_, slot| events::pop(slot);
    c"roctxRangeStartA" start(text: Text) -> u64, |id, slot| events::start(slot, id, text);
    c"roctxRangeStop" stop(id: u64) -> (), |_, slot| events::stop(slot, id);
    c"roctxGetThreadId" get_thread_id(id: *mut u64) -> c_int,
        |_, _| events::moment(Moment::GetThreadId, null());
    // As under rocprofv3, these two act on every thread, whichever one they name.
    c"roctxProfilerPause" pause(thread: u64) -> c_int, |_, _| {
        state::set_paused(true);
        events::moment(Moment::ProfilerPause, null())
    };
    c"roctxProfilerResume" resume(thread: u64) -> c_int, |_, _| {
        events::moment(Moment::ProfilerResume, null());
        state::set_paused(false)
    };
    c"roctxNameOsThread" name_thread(name: Text) -> c_int,
        |_, _| events::moment(Moment::NameOsThread, name);
    c"roctxNameHsaAgent" name_agent(name: Text, agent: *const c_void) -> c_int,
        |_, _| events::moment(Moment::NameHsaAgent, name);
    c"roctxNameHipDevice" name_device(name: Text, device: c_int) -> c_int,
        |_, _| events::moment(Moment::NameHipDevice, name);
    c"roctxNameHipStream" name_stream(name: Text, stream: *const c_void) -> c_int,
        |_, _| events::moment(Moment::NameHipStream, name);
}

/// Each function's name, with its wrapper for the library in `slot`.
pub(super) fn for_slot(slot: usize) -> Vec<(&'static CStr, usize)> {
    let tables: [fn() -> _; MAX_COPIES] =
        [wrappers::<0>, wrappers::<1>, wrappers::<2>, wrappers::<3>];
    tables[slot]()
}
