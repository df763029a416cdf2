//! The disassembler of ROCm's code-object manager, which rocprofv3 itself uses.

use std::ffi::{CStr, CString, c_char, c_int, c_void};

use super::{Backend, Refusal, SharedLibrary, unknown_gpu};
use crate::gpu::Gpu;

const CREATE: &CStr = c"amd_comgr_create_disassembly_info";
const SUCCESS: c_int = 0;

#[repr(C)]
#[derive(Clone, Copy)]
struct Handle(u64);

type Create = unsafe extern "C" fn(
    target: *const c_char,
    read_memory: unsafe extern "C" fn(u64, *mut u8, u64, *mut c_void) -> u64,
    print_instruction: unsafe extern "C" fn(*const c_char, *mut c_void),
    print_address: extern "C" fn(u64, *mut c_void),
    handle: *mut Handle,
) -> c_int;
type Decode = unsafe extern "C" fn(Handle, u64, *mut c_void, *mut u64) -> c_int;
type Destroy = unsafe extern "C" fn(Handle) -> c_int;

pub(super) struct Comgr {
    handle: Handle,
    decode: Decode,
    destroy: Destroy,
}

/// What the callbacks of one call share.
struct Exchange<'code> {
    code: &'code [u8],
    text: String,
}

impl Comgr {
    pub fn is_in(library: &SharedLibrary) -> bool {
        // SAFETY: the signature is that of amd_comgr.h.
        unsafe { library.function::<Create>(CREATE) }.is_ok()
    }

    /// comgr checks the GPU's name against its own table before LLVM sees it.
    pub fn new(library: &SharedLibrary, gpu: &Gpu) -> Result<Self, Refusal> {
        let target = format!("amdgcn-amd-amdhsa--{}", gpu.name);
        let target = CString::new(target).map_err(|_| unknown_gpu(gpu))?;
        let mut handle = Handle(0);
        // SAFETY: the signatures are those of amd_comgr.h, and the arguments outlive the call.
        unsafe {
            let create: Create = library.function(CREATE)?;
            let decode = library.function(c"amd_comgr_disassemble_instruction")?;
            let destroy = library.function(c"amd_comgr_destroy_disassembly_info")?;
            match create(target.as_ptr(), read_memory, keep_text, ignore_address, &mut handle) {
                SUCCESS => Ok(Self { handle, decode, destroy }),
                _ => Err(unknown_gpu(gpu)),
            }
        }
    }
}

impl Backend for Comgr {
    fn decode(&mut self, code: &[u8]) -> Option<(String, usize)> {
        let (mut exchange, mut size) = (Exchange { code, text: String::new() }, 0);
        // SAFETY: the handle is live, and the callbacks use `exchange` only during the call.
        let status =
            unsafe { (self.decode)(self.handle, 0, (&raw mut exchange).cast(), &mut size) };
        (status == SUCCESS).then_some((exchange.text, size as usize))
    }
}

impl Drop for Comgr {
    fn drop(&mut self) {
        // SAFETY: the handle is live and is not used again.
        unsafe { (self.destroy)(self.handle) };
    }
}

unsafe extern "C" fn read_memory(from: u64, to: *mut u8, size: u64, exchange: *mut c_void) -> u64 {
    // SAFETY: `exchange` is the one that `decode` passed, and `to` has room for `size` bytes.
    unsafe {
        let exchange = &*exchange.cast::<Exchange>();
        let code = exchange.code.get(from as usize..).unwrap_or_default();
        let count = code.len().min(size as usize);
        to.copy_from_nonoverlapping(code.as_ptr(), count);
        count as u64
    }
}

unsafe extern "C" fn keep_text(text: *const c_char, exchange: *mut c_void) {
    // SAFETY: `exchange` is the one that `decode` passed, and `text` is a C string.
    unsafe {
        let text = CStr::from_ptr(text).to_string_lossy();
        (*exchange.cast::<Exchange>()).text = text.trim_start().to_owned();
    }
}

extern "C" fn ignore_address(_: u64, _: *mut c_void) {}
