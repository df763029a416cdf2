//! The libraries of this process, read from their own dynamic sections.
//!
//! `dlopen` and `dlsym` would be shorter. But the load hook runs before constructors, and opening a
//! library then, even with `RTLD_NOLOAD`, runs its constructors ahead of those that it depends on.

mod library;
mod redirect;

use std::ffi::{c_int, c_void};
use std::ops::ControlFlow;

pub(crate) use library::Library;
pub(crate) use redirect::redirect;

type Visit<'a> = &'a mut dyn FnMut(&libc::dl_phdr_info) -> ControlFlow<()>;

/// No library is added or removed during the visits, and no other thread makes any.
fn iterate(mut visit: Visit) {
    unsafe extern "C" fn step(
        info: *mut libc::dl_phdr_info,
        _: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: glibc passes a valid description, and the pointer given below.
        unsafe { (*visit.cast::<Visit>())(&*info) }.is_break().into()
    }
    // SAFETY: `visit` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(step), (&raw mut visit).cast()) };
}

fn for_each(visit: &mut dyn FnMut(&Library)) {
    iterate(&mut |info| {
        visit(&Library::new(info));
        ControlFlow::Continue(())
    });
}

/// How many libraries have ever been loaded.
pub(crate) fn load_count() -> u64 {
    let mut count = 0;
    iterate(&mut |info| {
        count = info.dlpi_adds;
        ControlFlow::Break(())
    });
    count
}

/// Visits the libraries at a moment when all are relocated, so that their functions can be called.
/// Returns the [`load_count`] of that moment.
pub(crate) fn for_each_relocated(visit: &mut dyn FnMut(&Library)) -> u64 {
    loop {
        let count = load_count();
        // `dladdr` waits for another thread's `dlopen` to finish.
        own_file();
        let mut settled = true;
        iterate(&mut |info| {
            settled = info.dlpi_adds == count;
            if !settled {
                return ControlFlow::Break(());
            }
            visit(&Library::new(info));
            ControlFlow::Continue(())
        });
        if settled {
            return count;
        }
    }
}

fn own_file() -> Option<*const libc::c_char> {
    let mut info = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` fills `info` when it succeeds.
    unsafe {
        let found = libc::dladdr(own_file as *const c_void, info.as_mut_ptr()) != 0;
        found.then(|| info.assume_init().dli_fname)
    }
}

/// Lets libraries that load later find our load hook, even if we were loaded with `RTLD_LOCAL`.
pub(crate) fn join_global_scope() {
    let Some(path) = own_file() else { return };
    // SAFETY: the path is the loader's own string, and nothing new is loaded. When we are part of
    // the program itself this fails, and the error is cleared.
    unsafe {
        if libc::dlopen(path, libc::RTLD_NOLOAD | libc::RTLD_GLOBAL | libc::RTLD_LAZY).is_null() {
            libc::dlerror();
        }
    }
}
