//! The functions of `include/wavelens/agent.h`, over one agent for the process.

use std::ffi::{CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::sdk::{self, abi};
use crate::{Agent, Error, InstructionProfile, Options};

/// Keeps a panic from reaching a caller in C.
pub(crate) fn contain<T>(body: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(body)).ok()
}

/// The agent between calls. A call takes it out, so that none that hangs or jumps away blocks another.
fn idle_agent() -> MutexGuard<'static, Option<Agent>> {
    static IDLE: Mutex<Option<Agent>> = Mutex::new(None);
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn with_agent<T>(body: impl FnOnce(&mut Agent) -> Result<T, Error>) -> Result<T, Error> {
    let result = contain(|| {
        let idle = idle_agent().take();
        let mut agent = idle.map_or_else(|| Agent::new(Options::from_env()?), Ok)?;
        let result = body(&mut agent);
        *idle_agent() = Some(agent);
        result
    });
    result
        .unwrap_or_else(|| Err(Error::Setup("the agent failed; this is a bug in Wavelens".into())))
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

#[repr(C)]
struct CProfile {
    code_object_id: u64,
    address: u64,
    hitcount: u64,
    total_latency: u64,
    total_latency_with_preceding_none: u64,
    instruction: *const c_char,
}

/// Opaque to C. Each profile points into the text beside it.
struct CResult(Result<Vec<(CProfile, CString)>, CString>);

fn c_profile(profile: &InstructionProfile) -> (CProfile, CString) {
    let text = c_string(&profile.instruction);
    let converted = CProfile {
        code_object_id: profile.pc.code_object,
        address: profile.pc.address,
        hitcount: profile.hit_count,
        total_latency: profile.total_latency,
        total_latency_with_preceding_none: profile.total_latency_with_preceding_none,
        instruction: text.as_ptr(),
    };
    (converted, text)
}

#[unsafe(no_mangle)]
extern "C" fn wavelens_agent_start() -> *const c_char {
    static REASON: OnceLock<CString> = OnceLock::new();
    let reason = with_agent(|agent| Ok(agent.disabled_reason()))
        .unwrap_or_else(|error| Some(error.to_string()));
    reason.map_or(std::ptr::null(), |reason| REASON.get_or_init(|| c_string(&reason)).as_ptr())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn wavelens_agent_configure(
    version: u32,
    version_text: *const c_char,
    priority: u32,
    client: *mut abi::ClientId,
) -> *const abi::ConfigureResult {
    if !Options::from_env().is_ok_and(|options| options.enabled && options.replay.is_none()) {
        return std::ptr::null();
    }
    // SAFETY: the header asks for the SDK's own arguments.
    unsafe { sdk::tool::configure(version, version_text, priority, client) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn wavelens_agent_profile(
    dispatch: Option<unsafe extern "C" fn(*mut c_void) -> c_int>,
    userdata: *mut c_void,
) -> Box<CResult> {
    // SAFETY: the header asks for a function that takes `userdata`.
    let mut dispatch = || match dispatch.map(|dispatch| unsafe { dispatch(userdata) }) {
        Some(0) => Ok(()),
        _ => Err(Error::Setup("the dispatch function failed, or is null".into())),
    };
    let profiles = with_agent(|agent| agent.try_loop(&mut dispatch));
    let profiles = profiles.map(|profiles| profiles.iter().map(c_profile).collect());
    Box::new(CResult(profiles.map_err(|error| c_string(&error.to_string()))))
}

#[unsafe(no_mangle)]
extern "C" fn wavelens_agent_result_error(result: Option<&CResult>) -> *const c_char {
    result.and_then(|result| result.0.as_ref().err()).map_or(std::ptr::null(), |text| text.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn wavelens_agent_result_at(
    result: Option<&CResult>,
    index: usize,
) -> Option<&CProfile> {
    Some(&result?.0.as_ref().ok()?.get(index)?.0)
}

#[unsafe(no_mangle)]
extern "C" fn wavelens_agent_result_free(_: Option<Box<CResult>>) {}

#[unsafe(no_mangle)]
extern "C" fn wavelens_agent_reset() {
    sdk::reset();
    // The next call reads the environment again, and a replay starts over.
    *idle_agent() = None;
}
