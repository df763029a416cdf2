//! The callbacks that register the agent with the SDK, and follow code objects and dispatches.

use std::ffi::{c_char, c_int, c_void};
use std::sync::Arc;

use wavelens_analysis::codeobj::CodeObject;

use super::abi::{self, ClientId, ConfigureResult, Correlation, Functions, Parameter, Status};
use super::data;
use super::state::{self, Phase, Traced};
use crate::Options;
use crate::backend::RUNTIME_KERNEL_PREFIX;

/// What to trace on a GPU with this version: a unit of the first shader engine, into a buffer that
/// every SDK accepts, with kernels one at a time.
fn parameters((unit, simd): (u32, Option<u32>), gfx_version: u32) -> [Parameter; 5] {
    // gfx9 takes a mask. Later GPUs take a number, whose default is 3, which small kernels miss.
    let simds = match gfx_version {
        ..100_000 => simd.map_or(0xf, |simd| 1 << simd),
        _ => simd.unwrap_or(0),
    };
    [(0, unit), (1, 0x1), (2, 256 << 20), (3, simds), (6, 1)].map(|(kind, value)| Parameter {
        kind,
        value: value.into(),
        counter_simd_mask: 0,
    })
}

static TOOL: ConfigureResult =
    ConfigureResult { size: size_of::<ConfigureResult>(), initialize, finalize, tool_data: 0 };

/// The SDK's first call. Null declines.
pub unsafe extern "C" fn configure(
    _: u32,
    _: *const c_char,
    priority: u32,
    client: *mut ClientId,
) -> *const ConfigureResult {
    if priority > 0 {
        state::lock().registration =
            Some(Err("another tool, such as rocprofv3, came first".into()));
        return std::ptr::null();
    }
    // SAFETY: the SDK passes its record of this client.
    if let Some(client) = unsafe { client.as_mut() } {
        client.name = c"wavelens-agent".as_ptr();
    }
    &TOOL
}

extern "C" fn initialize(_: *const c_void, _: *mut c_void) -> c_int {
    // Some versions ignore the result, so the state keeps it.
    let registration = Functions::bind().and_then(|sdk| start_context(&sdk));
    let result = c_int::from(registration.is_err());
    state::lock().registration = Some(registration);
    result
}

extern "C" fn finalize(_: *mut c_void) {
    let mut state = state::lock();
    state.registration = Some(Err("rocprofiler-sdk has shut down".into()));
    state.restart(Phase::Idle);
}

fn start_context(sdk: &Functions) -> Result<(), String> {
    let (mut context, mut gpus, none) = (0, Vec::<(u64, u32)>::new(), std::ptr::null_mut());
    let chosen = state::lock().watched;
    let watched = chosen
        .map_or_else(|| Options::from_env()?.watched(), Ok)
        .map_err(|error| error.to_string())?;
    // SAFETY: each call gets what its declaration asks for, and `gpus` outlives its callback.
    unsafe {
        sdk.check("a context", (sdk.create_context)(&mut context))?;
        let status = (sdk.configure_tracing)(
            context,
            abi::CODE_OBJECT_TRACING,
            std::ptr::null(),
            0,
            on_code,
            none,
        );
        sdk.check("code-object tracing", status)?;
        sdk.check(
            "the list of GPUs",
            (sdk.query_agents)(1, on_agents, abi::AGENT_BYTES, (&raw mut gpus).cast()),
        )?;
        if gpus.is_empty() {
            return Err("rocprofiler-sdk sees no GPU".into());
        }
        for &(gpu, gfx_version) in &gpus {
            let parameters = parameters(watched, gfx_version);
            let (list, count, on_data) =
                (parameters.as_ptr(), parameters.len(), data::on_data as *const c_void);
            let status =
                (sdk.configure_thread_trace)(context, gpu, list, count, on_dispatch, on_data, none);
            sdk.check("thread trace", status)?;
        }
        sdk.check("to start", (sdk.start_context)(context))
    }
}

unsafe extern "C" fn on_agents(
    _: u32,
    agents: *const *const abi::Agent,
    count: usize,
    gpus: *mut c_void,
) -> Status {
    // SAFETY: the SDK passes `count` agents, and the vector that it was given.
    unsafe {
        let agents = (0..count).map(|index| &**agents.add(index));
        (*gpus.cast::<Vec<(u64, u32)>>()).extend(
            agents
                .filter(|agent| agent.kind == abi::AGENT_GPU)
                .map(|agent| (agent.id, agent.gfx_version)),
        );
    }
    0
}

unsafe extern "C" fn on_code(record: abi::TracingRecord, _: *mut u64, _: *mut c_void) {
    if record.kind != abi::CODE_OBJECT_TRACING || record.payload.is_null() {
        return;
    }
    // SAFETY: the operation tells the payload's type, and all of it is valid during the call.
    crate::exports::contain(|| unsafe {
        match (record.operation, record.phase == abi::PHASE_LOAD) {
            (abi::OPERATION_LOAD, true) => on_load(&*record.payload.cast()),
            (abi::OPERATION_LOAD, false) => on_unload(&*record.payload.cast()),
            (abi::OPERATION_KERNEL_SYMBOL, true) => {
                let symbol: &abi::KernelSymbol = &*record.payload.cast();
                if abi::text(symbol.name).starts_with(RUNTIME_KERNEL_PREFIX) {
                    state::lock().runtime_kernels.insert(symbol.kernel_id);
                }
            }
            _ => {}
        }
    });
}

/// # Safety
///
/// `load` is a record of the SDK's, during its callback.
unsafe fn on_load(load: &abi::CodeObjectLoad) {
    // SAFETY: the caller's promise.
    let uri = unsafe { abi::text(load.uri) };
    let object = if load.storage == abi::STORAGE_MEMORY && !load.memory_base.is_null() {
        // SAFETY: for memory storage these are the image's bytes.
        CodeObject::from_bytes(
            uri,
            unsafe { std::slice::from_raw_parts(load.memory_base, load.memory_size) }.to_vec(),
        )
    } else {
        // A copy, since programs overwrite the files of kernels that they generate.
        CodeObject::from_uri(&uri)
            .and_then(|mapped| CodeObject::from_bytes(uri, mapped.image().to_vec()))
    };
    state::lock().objects.insert(load.id, object.map(Arc::new).map_err(|error| error.to_string()));
}

fn on_unload(load: &abi::CodeObjectLoad) {
    let mut state = state::lock();
    state.unloaded.push(load.id);
    if matches!(state.phase, Phase::Idle) {
        state.forget_unloaded();
    }
}

unsafe extern "C" fn on_dispatch(
    agent: u64,
    _queue: u64,
    _: Correlation,
    kernel_id: u64,
    dispatch_id: u64,
    _: *mut c_void,
    user_data: *mut u64,
) -> u32 {
    let mut state = state::lock();
    if !matches!(state.phase, Phase::Armed) || state.runtime_kernels.contains(&kernel_id) {
        return 0;
    }
    state.enter(Phase::Tracing(Traced { agent, dispatch_id }));
    // SAFETY: the SDK passes the word that it will hand to the data callback.
    unsafe { user_data.write(data::token(state.attempt)) };
    abi::TRACE_THIS_DISPATCH
}
