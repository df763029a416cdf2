//! Sends the callers of a library's functions elsewhere.

use std::ffi::{CStr, c_void};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Release};

use wavelens_tracefile::format::PAGE_BYTES;

use super::{Library, for_each};

/// `R_X86_64_64`, `R_X86_64_GLOB_DAT` and `R_X86_64_JUMP_SLOT`, whose slots hold a whole address.
const ADDRESS_RELOCATIONS: [u32; 3] = [1, 6, 7];

/// Redirects each named function that `library` defines, unless that is already done.
///
/// The symbol table serves every later look-up, and the slots of all objects the earlier ones.
///
/// # Safety
/// Each replacement must be a function that can stand in for the named one for ever.
pub(crate) unsafe fn redirect(library: &Library, functions: &[(&CStr, usize)]) -> io::Result<()> {
    let mut moved = Vec::new();
    for &(name, replacement) in functions {
        if let (Some(entry), Some(original)) = (library.symbol(name), library.address_of(name))
            && original != replacement
        {
            // SAFETY: the word is the symbol's value, to which the loader adds the base.
            unsafe {
                let value = (&raw const (*entry).st_value) as usize;
                overwrite(library, value, replacement.wrapping_sub(library.base))?;
            }
            moved.push((original, replacement));
        }
    }
    let mut result = Ok(());
    if !moved.is_empty() {
        for_each(&mut |caller| {
            if let Err(cause) = rebind(caller, &moved) {
                result = Err(cause);
            }
        });
    }
    result
}

/// Goes by the address in a slot, since another library may define the same names.
fn rebind(caller: &Library, moved: &[(usize, usize)]) -> io::Result<()> {
    let relocations = caller.relocations();
    for relocation in relocations.filter(|it| ADDRESS_RELOCATIONS.contains(&(it.r_info as u32))) {
        let slot = caller.base.wrapping_add(relocation.r_offset as usize);
        if !slot.is_multiple_of(8) {
            continue;
        }
        // SAFETY: the loader wrote to this word, so it is mapped. One that holds the address of a
        // function can as well hold that of its replacement.
        unsafe {
            let bound = (slot as *const usize).read_volatile();
            if let Some(&(_, replacement)) = moved.iter().find(|(original, _)| *original == bound) {
                overwrite(caller, slot, replacement)?;
            }
        }
    }
    Ok(())
}

/// # Safety
/// `address` must be an aligned word of `library` for which `value` is valid.
unsafe fn overwrite(library: &Library, address: usize, value: usize) -> io::Result<()> {
    let protection = library.protection_at(address).ok_or(io::ErrorKind::InvalidInput)?;
    let page = (address - address % PAGE_BYTES) as *mut c_void;
    // SAFETY: the page only gains a permission, and then has its own again.
    let protect = |protection| match unsafe { libc::mprotect(page, PAGE_BYTES, protection) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    };
    protect(protection | libc::PROT_WRITE)?;
    // SAFETY: the caller's promise. Other threads see the old or the new value, and both work.
    unsafe { AtomicUsize::from_ptr(address as *mut usize) }.store(value, Release);
    protect(protection)
}
