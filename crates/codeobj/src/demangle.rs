//! C++ names, spelled as rocprofv3 spells them.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;

use crate::disasm::SharedLibrary;

type Demangler =
    unsafe extern "C" fn(*const c_char, *mut c_char, *mut usize, *mut c_int) -> *mut c_char;

unsafe extern "C" {
    fn free(pointer: *mut c_void);
}

/// Demangles a C++ name. Gives `None` for any other name, and on a machine without libstdc++.
///
/// Demanglers disagree on lambdas and nested templates, so this calls the one that rocprofv3 does.
pub fn demangle(name: &str) -> Option<String> {
    static DEMANGLER: OnceLock<Option<Demangler>> = OnceLock::new();
    // Without the prefix, a kernel named `f` would be read as the type `float`.
    if !name.starts_with("_Z") {
        return None;
    }
    let demangler = (*DEMANGLER.get_or_init(|| {
        let library = SharedLibrary::open("libstdc++.so.6".as_ref()).ok()?;
        // SAFETY: the Itanium C++ ABI gives the function this signature.
        unsafe { library.function(c"__cxa_demangle") }.ok()
    }))?;
    let name = CString::new(name).ok()?;
    // SAFETY: with no buffer given, the result is null or a string from `malloc` that we own.
    unsafe {
        let result = demangler(name.as_ptr(), null_mut(), null_mut(), &mut 0);
        let text =
            (!result.is_null()).then(|| CStr::from_ptr(result).to_string_lossy().into_owned());
        free(result.cast());
        text
    }
}
