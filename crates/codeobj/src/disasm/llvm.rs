//! LLVM's disassembler, through its C interface.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{NonNull, null_mut};

use super::{Backend, Refusal, SharedLibrary, unknown_gpu};
use crate::gpu::Gpu;

type Context = NonNull<c_void>;
type Create = unsafe extern "C" fn(
    triple: *const c_char,
    gpu: *const c_char,
    callback_data: *mut c_void,
    tag_type: c_int,
    operand_callback: *mut c_void,
    symbol_callback: *mut c_void,
) -> Option<Context>;
type Decode = unsafe extern "C" fn(Context, *const u8, u64, u64, *mut u8, usize) -> usize;
type Dispose = unsafe extern "C" fn(Context);

/// `llvm::StringRef`.
#[repr(C)]
struct StringRef(*const u8, usize);

pub(super) struct Llvm {
    context: Context,
    decode: Decode,
    dispose: Dispose,
}

// SAFETY: a context is tied to no thread, and `&mut self` keeps its use exclusive.
unsafe impl Send for Llvm {}

impl Llvm {
    pub fn new(library: &SharedLibrary, gpu: &Gpu) -> Result<Self, Refusal> {
        let name = CString::new(gpu.name.as_str()).map_err(|_| unknown_gpu(gpu))?;
        // SAFETY: the signatures are those of llvm-c/Disassembler.h and llvm-c/Target.h, the
        // strings outlive the call, and the callbacks may be null.
        unsafe {
            let create: Create = library.function(c"LLVMCreateDisasmCPU")?;
            let decode = library.function(c"LLVMDisasmInstruction")?;
            let dispose = library.function(c"LLVMDisasmDispose")?;
            if !knows(library, gpu)? {
                return Err(unknown_gpu(gpu));
            }
            for initialize in [
                c"LLVMInitializeAMDGPUTargetInfo",
                c"LLVMInitializeAMDGPUTargetMC",
                c"LLVMInitializeAMDGPUDisassembler",
            ] {
                library.function::<unsafe extern "C" fn()>(initialize)?();
            }
            let triple = c"amdgcn-amd-amdhsa".as_ptr();
            let context = create(triple, name.as_ptr(), null_mut(), 0, null_mut(), null_mut());
            Ok(Self { context: context.ok_or_else(|| unknown_gpu(gpu))?, decode, dispose })
        }
    }
}

/// Asks the library's own table of GPUs. Every route through the C interface prints a complaint
/// or ends the process when the name is unknown, and a version number says nothing of a fork.
fn knows(library: &SharedLibrary, gpu: &Gpu) -> Result<bool, Refusal> {
    // SAFETY: this is `llvm::AMDGPU::parseArchAMDGCN(StringRef)`, whose mangled name fixes its
    // parameter. It returns a 32-bit enum in which 0 means no GPU.
    unsafe {
        let parse: unsafe extern "C" fn(StringRef) -> u32 =
            library.function(c"_ZN4llvm6AMDGPU15parseArchAMDGCNENS_9StringRefE")?;
        Ok(parse(StringRef(gpu.name.as_ptr(), gpu.name.len())) != 0)
    }
}

impl Backend for Llvm {
    fn decode(&mut self, code: &[u8]) -> Option<(String, usize)> {
        let mut text = [0; 512];
        // SAFETY: the context is live, LLVM only reads the code, and both lengths are true.
        let size = unsafe {
            (self.decode)(
                self.context,
                code.as_ptr(),
                code.len() as u64,
                0,
                text.as_mut_ptr(),
                text.len(),
            )
        };
        let text = CStr::from_bytes_until_nul(&text).ok().filter(|_| size > 0)?;
        Some((text.to_string_lossy().trim_start().to_owned(), size))
    }
}

impl Drop for Llvm {
    fn drop(&mut self) {
        // SAFETY: the context is live and is not used again.
        unsafe { (self.dispose)(self.context) }
    }
}
