//! Shared libraries that stay loaded for the life of the process.

use std::error::Error;
use std::ffi::{CStr, c_int};
use std::path::Path;

use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL};

use super::Refusal;

/// LLVM does not survive being unloaded and loaded again. The flag also keeps function pointers
/// valid once the handle is closed, so nothing needs to hold one.
const RTLD_NODELETE: c_int = if cfg!(target_os = "macos") { 0x80 } else { 0x1000 };

pub(crate) struct SharedLibrary(Library);

impl SharedLibrary {
    pub fn open(path: &Path) -> Result<Self, Refusal> {
        // SAFETY: loading runs the library's initialisers. It is one that the system or the user
        // installed, never one that an input file names.
        unsafe { Library::open(Some(path), RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE) }
            .map(Self)
            .map_err(|error| error.source().unwrap_or(&error).to_string())
    }

    /// # Safety
    /// `F` must be a function pointer with the function's signature.
    pub unsafe fn function<F: Copy>(&self, name: &CStr) -> Result<F, Refusal> {
        // SAFETY: the caller vouches for the type.
        let symbol = unsafe { self.0.get::<F>(name) };
        symbol.map(|symbol| *symbol).map_err(|_| format!("it lacks {}", name.to_string_lossy()))
    }
}
