//! Recognises HIP and ROCTx among the loaded libraries.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Once, OnceLock};

use crate::loader::{self, Library};
use crate::{hip, roctx, warn};

/// How many copies of HIP, and of ROCTx, can be traced at once. Wheels bring their own.
pub(crate) const MAX_COPIES: usize = 4;

/// How many loads the last scan covered. One `dlopen` calls the hook for each library it brings.
static SCANNED_LOADS: AtomicU64 = AtomicU64::new(0);

pub(crate) fn to_new_libraries() {
    if loader::load_count() != SCANNED_LOADS.load(Relaxed) {
        to_all_libraries();
    }
}

pub(crate) fn to_all_libraries() {
    SCANNED_LOADS.store(set_callbacks(true), Relaxed);
}

pub(crate) fn detach() {
    set_callbacks(false);
}

fn set_callbacks(enabled: bool) -> u64 {
    loader::for_each_relocated(&mut |library| {
        let name = library.file_name();
        if name.starts_with("libamdhip64") {
            hip::set_callback(library, enabled);
        } else if name.starts_with("libroctx64") || name.starts_with("librocprofiler-sdk-roctx") {
            roctx::set_callback(library, enabled);
        } else if name.starts_with("libroctracer64") || name.starts_with("librocprofiler64") {
            static WARNED: Once = Once::new();
            WARNED.call_once(|| {
                warn(format_args!(
                    "{name} is loaded. If it traces too, only the last of the two to start is told \
                     of HIP and ROCTx calls"
                ));
            });
        }
    })
}

/// The index of a library's entry, which `describe` makes the first time.
///
/// The loader's lock is held, so two threads never race for a slot.
pub(crate) fn slot_of<T>(
    slots: &[OnceLock<(usize, T)>; MAX_COPIES],
    library: &Library,
    describe: impl FnOnce() -> T,
) -> Option<usize> {
    let fits = |slot: &OnceLock<(usize, T)>| slot.get().is_none_or(|it| it.0 == library.base);
    let Some(index) = slots.iter().position(fits) else {
        static WARNED: Once = Once::new();
        let name = library.file_name();
        WARNED.call_once(|| warn(format_args!("only {MAX_COPIES} copies of {name} are traced")));
        return None;
    };
    slots[index].get_or_init(|| (library.base, describe()));
    Some(index)
}
