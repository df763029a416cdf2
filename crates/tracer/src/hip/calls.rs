//! The functions that HIP calls around each of its own. This is the hot path.

use std::ffi::{c_int, c_void};

use wavelens_tracefile::format::Tag;
use wavelens_tracefile::operation::PackedValues;

use super::signatures::{Effect, Signature};
use super::{Described, MAX_IDS, RUNTIMES, Runtime, c_text};
use crate::state;
use crate::thread_log::{LogHandle, ThreadLog};

const HIP_API_DOMAIN: u32 = 3;
/// Accepting any other domain would turn on HIP's timing of GPU commands.
const DECLINE: c_int = -1;

type Phase = unsafe extern "C" fn(u32, *mut c_void);

/// What follows `hip_api_data_t` in a call's block, on the caller's stack.
#[repr(C)]
struct Tail {
    /// Scratch: the log that has the call's entry, if it was stored.
    entered: Option<LogHandle>,
    unused: u64,
    enter: Option<Phase>,
    exit: Option<Phase>,
}

/// One call of one copy of HIP.
struct Call {
    runtime: &'static Runtime,
    signature: &'static Signature,
    /// The operation's number in the buffer file.
    code: u16,
    block: *mut c_void,
}

impl Call {
    #[inline(always)]
    fn new(slot: usize, id: u32, block: *mut c_void) -> Option<Self> {
        let (_, runtime) = RUNTIMES[slot].get()?;
        let code = (slot * MAX_IDS + id as usize) as u16;
        Some(Self { runtime, signature: runtime.signature(id)?, code, block })
    }

    #[inline(always)]
    fn tail(&self) -> Option<*mut Tail> {
        Some(self.block.wrapping_byte_add(self.runtime.data_bytes?).cast())
    }

    /// Returns the log, if the entry was stored.
    #[inline(always)]
    fn enter(&self, arguments: &[u8], kernel: Option<u64>) -> Option<LogHandle> {
        let handle = LogHandle::current();
        let log = &mut *handle.borrow()?;
        let mut time_ns = log.clock.now_ns();
        if !log.in_window(time_ns) {
            return None;
        }
        let is_new_operation = log.described.add_operation(self.code);
        let new_kernel = kernel.filter(|&kernel| kernel != 0 && log.described.add_kernel(kernel));
        if is_new_operation || new_kernel.is_some() {
            self.describe(log, time_ns, is_new_operation, new_kernel);
            time_ns = log.clock.now_ns();
        }
        log.append(time_ns, Tag::Enter, self.code, &[], arguments).then_some(handle)
    }

    #[cold]
    fn describe(&self, log: &mut ThreadLog, time_ns: u64, operation: bool, kernel: Option<u64>) {
        if operation {
            let json = self.signature.operation(self.runtime.data_bytes.is_none()).to_json();
            log.append(time_ns, Tag::Operation, self.code, &[], &json);
        }
        let Some(handle) = kernel else { return };
        // SAFETY: the handle is not null, and is the one that HIP is about to use itself. The name
        // lasts as long as the kernel.
        let name = unsafe {
            let name = match self.signature.effect {
                Effect::LaunchesFromModule => self.runtime.module_kernel_name.map(|it| it(handle)),
                _ => self.runtime.host_kernel_name.map(|it| it(handle, 0)),
            };
            name.map_or(&[][..], |name| c_text(name))
        };
        log.append(time_ns, Tag::KernelName, 0, &[handle], name);
    }
}

/// # Safety
/// To be called only by the copy of HIP in `SLOT`.
pub(super) unsafe extern "C" fn report<const SLOT: usize>(
    domain: u32,
    id: u32,
    block: *mut c_void,
) -> c_int {
    if domain != HIP_API_DOMAIN || !state::is_started() {
        return DECLINE;
    }
    let Some(call) = Call::new(SLOT, id, block) else { return DECLINE };
    if call.signature.effect == Effect::FreesKernels {
        Described::forget_kernels();
    }
    if !state::is_recording() {
        return DECLINE;
    }
    let Some(tail) = call.tail() else {
        call.enter(&[], None);
        return DECLINE;
    };
    // HIP copies the arguments only for a tracer that has an entry function.
    let has_arguments = call.signature.has_arguments();
    let entered = if has_arguments { None } else { call.enter(&[], None) };
    let enter = has_arguments.then_some(enter::<SLOT> as Phase);
    // SAFETY: the block has the layout that `data_bytes` found, and begins with a correlation id.
    unsafe {
        block.cast::<u64>().write(0);
        tail.write(Tail { entered, unused: 0, enter, exit: Some(exit::<SLOT>) });
    }
    0
}

unsafe extern "C" fn enter<const SLOT: usize>(id: u32, block: *mut c_void) {
    let Some(call) = Call::new(SLOT, id, block) else { return };
    let Some(tail) = call.tail() else { return };
    let mut arguments = PackedValues::default();
    // SAFETY: HIP has filled in the arguments, and `report` the tail.
    unsafe {
        let kernel = call.signature.read_arguments(block, &mut arguments);
        (*tail).entered = call.enter(arguments.bytes(), kernel);
    }
}

/// Runs even after a stop, so a call that was entered always ends.
unsafe extern "C" fn exit<const SLOT: usize>(id: u32, block: *mut c_void) {
    let Some(call) = Call::new(SLOT, id, block) else { return };
    // SAFETY: `report` has filled in the tail.
    let entered = call.tail().and_then(|tail| unsafe { (*tail).entered });
    let Some(mut log) = entered.and_then(LogHandle::borrow) else { return };
    let mut results = PackedValues::default();
    // SAFETY: a call with results has arguments, which are still in the block.
    unsafe { call.signature.read_results(block, &mut results) };
    let time_ns = log.clock.now_ns();
    log.append(time_ns, Tag::Exit, call.code, &[], results.bytes());
}
