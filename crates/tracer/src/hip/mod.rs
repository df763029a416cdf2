//! HIP's tracer callback.

mod calls;
mod described;
mod layouts;
mod signatures;

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::{Once, OnceLock};

pub(crate) use described::Described;
use signatures::Signature;

use crate::attach::{self, MAX_COPIES};
use crate::loader::Library;
use crate::settings::Settings;
use crate::warn;

/// Above every id of a HIP function so far, which reach 444.
const MAX_IDS: usize = 1024;
const NEWEST_KNOWN_MAJOR: u32 = 7;

/// HIP's and libroctx64's callback: a domain, an operation and its data.
pub(crate) type Callback = unsafe extern "C" fn(u32, u32, *mut c_void) -> c_int;
pub(crate) type Register = unsafe extern "C" fn(Option<Callback>);

static RUNTIMES: [OnceLock<(usize, Runtime)>; MAX_COPIES] = [const { OnceLock::new() }; _];
const CALLBACKS: [Callback; MAX_COPIES] =
    [calls::report::<0>, calls::report::<1>, calls::report::<2>, calls::report::<3>];

/// One loaded copy of HIP. These three are the only functions of it that are free of side effects.
struct Runtime {
    /// `sizeof(hip_api_data_t)`, behind which our part of a call's block lies.
    data_bytes: Option<usize>,
    api_name: Option<unsafe extern "C" fn(u32) -> *const c_char>,
    module_kernel_name: Option<unsafe extern "C" fn(u64) -> *const c_char>,
    host_kernel_name: Option<unsafe extern "C" fn(u64, u64) -> *const c_char>,
    /// By id. Ids change between versions, so each is looked up by name at its first call.
    signatures: Box<[OnceLock<Signature>]>,
}

pub(crate) fn set_callback(library: &Library, enabled: bool) {
    // SAFETY: the function has had this type since it appeared.
    let Some(register) = (unsafe { library.function::<Register>(c"hipRegisterTracerCallback") })
    else {
        static WARNED: Once = Once::new();
        let name = library.file_name();
        return WARNED.call_once(|| {
            warn(format_args!(
                "{name} is too old to trace: HIP 5.3.1 or later is needed. Only ROCTx is recorded"
            ));
        });
    };
    if let Some(slot) = attach::slot_of(&RUNTIMES, library, || Runtime::new(library)) {
        // SAFETY: this is one atomic store, which works even before HIP's constructors.
        unsafe { register(enabled.then_some(CALLBACKS[slot])) };
    }
}

impl Runtime {
    fn new(library: &Library) -> Self {
        // SAFETY: the types of the fields are those of HIP's headers.
        unsafe {
            Self {
                data_bytes: data_bytes(library),
                api_name: library.function(c"hipApiName"),
                module_kernel_name: library.function(c"hipKernelNameRef"),
                host_kernel_name: library.function(c"hipKernelNameRefByPtr"),
                signatures: (0..MAX_IDS).map(|_| OnceLock::new()).collect(),
            }
        }
    }

    #[inline]
    fn signature(&self, id: u32) -> Option<&Signature> {
        Some(self.signatures.get(id as usize)?.get_or_init(|| {
            // SAFETY: it takes any id, and returns a static string.
            let name = self.api_name.map(|api_name| unsafe { c_text(api_name(id)) });
            let name = name.filter(|name| !matches!(*name, b"" | b"unknown"));
            Signature::of(name.map_or(format!("hip#{id}"), |it| String::from_utf8_lossy(it).into()))
        }))
    }
}

/// A wrong size would corrupt the caller's stack, so for a HIP from the future none is guessed.
fn data_bytes(library: &Library) -> Option<usize> {
    if library.major_version().is_none_or(|major| major <= NEWEST_KNOWN_MAJOR) {
        // The block grew with the device properties that it can hold.
        let has_large_properties = library.address_of(c"hipGetDevicePropertiesR0600").is_some();
        return Some(if has_large_properties { 1520 } else { 840 });
    }
    let given = Settings::get().hip_data_bytes;
    let given = given.filter(|bytes| (840..1 << 16).contains(bytes) && bytes.is_multiple_of(8));
    if given.is_none() {
        warn(format_args!(
            "{} is newer than this tracer, so its calls get no duration or arguments. To have \
             them, set WAVELENS_HIP_DATA_SIZE to its sizeof(hip_api_data_t), which is 1520 in HIP 7",
            library.file_name()
        ));
    }
    given
}

/// The bytes of a C string, and none for null.
///
/// # Safety
/// `text` must be null or a string that lasts for `'a`.
pub(crate) unsafe fn c_text<'a>(text: *const c_char) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}
