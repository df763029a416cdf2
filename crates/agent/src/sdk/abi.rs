//! The part of rocprofiler-sdk 1's C interface that the agent uses, bound at run time.
//!
//! Ids and user data are structs of one word, and pass like one. Records are declared only as far
//! as they are read.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::PathBuf;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

pub type Status = u32;
pub const CONFIGURATION_LOCKED: Status = 16;

pub const CODE_OBJECT_TRACING: u32 = 10;
pub const OPERATION_LOAD: u32 = 1;
pub const OPERATION_KERNEL_SYMBOL: u32 = 2;
pub const PHASE_LOAD: u32 = 1;
pub const STORAGE_MEMORY: u32 = 2;
pub const AGENT_GPU: u32 = 2;
/// The size of an agent record in the first SDK with thread trace. Later ones accept it.
pub const AGENT_BYTES: usize = 304;
pub const TRACE_THIS_DISPATCH: u32 = 3;

#[repr(C)]
pub struct ClientId {
    pub size: usize,
    pub name: *const c_char,
}

#[repr(C)]
pub struct ConfigureResult {
    pub size: usize,
    pub initialize: extern "C" fn(*const c_void, *mut c_void) -> c_int,
    pub finalize: extern "C" fn(*mut c_void),
    pub tool_data: usize,
}

#[repr(C)]
pub struct Correlation([u64; 2]);

#[repr(C)]
pub struct Parameter {
    pub kind: u32,
    pub value: u64,
    pub counter_simd_mask: u64,
}

#[repr(C)]
pub struct TracingRecord {
    context_thread_and_correlation: [u64; 5],
    pub kind: u32,
    pub operation: u32,
    pub phase: u32,
    pub payload: *const c_void,
}

#[repr(C)]
pub struct CodeObjectLoad {
    size: u64,
    pub id: u64,
    agents: [u64; 2],
    pub uri: *const c_char,
    load_base: u64,
    load_size: u64,
    load_delta: u64,
    pub storage: u32,
    /// With `memory_size`, valid for memory storage only.
    pub memory_base: *const u8,
    pub memory_size: usize,
}

#[repr(C)]
pub struct KernelSymbol {
    size: u64,
    pub kernel_id: u64,
    code_object_id: u64,
    pub name: *const c_char,
}

#[repr(C)]
pub struct Agent {
    size: u64,
    pub id: u64,
    pub kind: u32,
    counts: [u32; 20],
    /// 90500 for gfx950.
    pub gfx_version: u32,
}

pub type Configure =
    unsafe extern "C" fn(u32, *const c_char, u32, *mut ClientId) -> *const ConfigureResult;
type AgentsCallback = unsafe extern "C" fn(u32, *const *const Agent, usize, *mut c_void) -> Status;
type TracingCallback = unsafe extern "C" fn(TracingRecord, *mut u64, *mut c_void);
type DispatchCallback =
    unsafe extern "C" fn(u64, u64, Correlation, u64, u64, *mut c_void, *mut u64) -> u32;

/// The SDK's functions. The library stays loaded for good.
pub struct Functions {
    get_version: unsafe extern "C" fn(*mut u32, *mut u32, *mut u32) -> Status,
    get_status_string: unsafe extern "C" fn(Status) -> *const c_char,
    pub force_configure: unsafe extern "C" fn(Configure) -> Status,
    pub create_context: unsafe extern "C" fn(*mut u64) -> Status,
    pub start_context: unsafe extern "C" fn(u64) -> Status,
    pub query_agents: unsafe extern "C" fn(u32, AgentsCallback, usize, *mut c_void) -> Status,
    pub configure_tracing:
        unsafe extern "C" fn(u64, u32, *const i32, usize, TracingCallback, *mut c_void) -> Status,
    pub configure_thread_trace: unsafe extern "C" fn(
        u64,
        u64,
        *const Parameter,
        usize,
        DispatchCallback,
        *const c_void,
        *mut c_void,
    ) -> Status,
}

const SONAME: &str = "librocprofiler-sdk.so.1";

impl Functions {
    /// Binds the SDK that is loaded, else the one on the library path, else ROCm's.
    pub fn bind() -> Result<Functions, String> {
        let rocm = PathBuf::from(std::env::var_os("ROCM_PATH").unwrap_or("/opt/rocm".into()));
        // SAFETY: it is the SDK. The global scope is where the ROCm runtimes look for it.
        let open = |path: PathBuf| unsafe { Library::open(Some(&path), RTLD_NOW | RTLD_GLOBAL) };
        let library = open(SONAME.into()).or_else(|_| open(rocm.join("lib").join(SONAME)));
        let library = library.map_err(|_| {
            format!("{SONAME} could not be loaded; it comes with ROCm 7.0 and later")
        })?;
        let library = std::mem::ManuallyDrop::new(library);

        macro_rules! function {
            ($name:literal) => {
                // SAFETY: each field has the signature of the function that it is given.
                *unsafe { library.get(concat!("rocprofiler_", $name)) }
                    .map_err(|_| format!("{SONAME} lacks rocprofiler_{}", $name))?
            };
        }
        let functions = Functions {
            get_version: function!("get_version"),
            get_status_string: function!("get_status_string"),
            force_configure: function!("force_configure"),
            create_context: function!("create_context"),
            start_context: function!("start_context"),
            query_agents: function!("query_available_agents"),
            configure_tracing: function!("configure_callback_tracing_service"),
            configure_thread_trace: function!("configure_dispatch_thread_trace_service"),
        };
        let [mut major, mut minor, mut patch] = [0; 3];
        // SAFETY: it writes the three numbers.
        unsafe { (functions.get_version)(&mut major, &mut minor, &mut patch) };
        if major == 0 {
            return Err(format!("rocprofiler-sdk 0.{minor}.{patch} is too old; ROCm 7.0 has 1.0"));
        }
        Ok(functions)
    }

    /// Puts a failure of `step` into words.
    pub fn check(&self, step: &str, status: Status) -> Result<(), String> {
        if status == 0 {
            return Ok(());
        }
        // SAFETY: it returns a static string, or null.
        let text = unsafe { text((self.get_status_string)(status)) };
        Err(format!("rocprofiler-sdk refused {step}: {text} (status {status})"))
    }
}

/// Copies a C string; null is empty.
///
/// # Safety
///
/// `string` is null or ends in a NUL.
pub unsafe fn text(string: *const c_char) -> String {
    if string.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned()
}
