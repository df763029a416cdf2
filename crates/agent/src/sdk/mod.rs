//! The real back end: a rocprofiler-sdk tool that traces one dispatch at a time.

pub(crate) mod abi;
mod data;
mod save;
mod state;
pub(crate) mod tool;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_int;
use std::sync::{Arc, Once};
use std::time::Duration;

use libloading::os::unix::{Library, RTLD_LAZY};
use wavelens_analysis::codeobj::{CodeObject, ErrorKind};
use wavelens_analysis::decode::{Code, Line, Pc};

use crate::backend::{Attempt, Backend, Shortfall};
use crate::{Error, Options, profile};
use state::Phase;

/// A launch normally reaches the SDK before it returns, so the wait for one is short.
const LAUNCH_PATIENCE: Duration = Duration::from_secs(2);
const RTLD_NOLOAD: c_int = 4;

pub(crate) struct Sdk {
    enabled: bool,
}

/// Forgets the attempt under way, whichever thread has it.
pub(crate) fn reset() {
    state::lock().restart(Phase::Idle);
}

impl Sdk {
    pub fn start(enabled: bool, watched: (u32, Option<u32>)) -> Sdk {
        static FORCED: Once = Once::new();
        if enabled && state::lock().registration.is_none() {
            FORCED.call_once(|| {
                state::lock().watched = Some(watched);
                let refusal = force_configure()
                    .err()
                    .unwrap_or("rocprofiler-sdk did not start the agent".into());
                state::lock().registration.get_or_insert(Err(refusal));
            });
        }
        Sdk { enabled }
    }
}

/// On success the SDK has run the tool's callbacks, which have stored the registration.
fn force_configure() -> Result<(), String> {
    if !cfg!(target_arch = "x86_64") {
        return Err("the agent knows rocprofiler-sdk's callbacks on x86-64 only".into());
    }
    let sdk = abi::Functions::bind()?;
    // SAFETY: `configure` has the signature that the SDK asks for.
    match unsafe { (sdk.force_configure)(tool::configure) } {
        abi::CONFIGURATION_LOCKED => {
            Err("rocprofiler-sdk was started already, by rocprofv3 or another tool".into())
        }
        status => sdk.check("the agent", status),
    }
}

/// Disarms the agent when an attempt ends, also by a panic in the dispatch function.
struct Armed(u32);

impl Drop for Armed {
    fn drop(&mut self) {
        let mut state = state::lock();
        if state.attempt == self.0 {
            state.restart(Phase::Idle);
        }
    }
}

struct LoadedCode {
    objects: BTreeMap<u64, Result<Arc<CodeObject>, String>>,
    text: String,
    /// Why some code that is there could not be read.
    failure: Option<String>,
}

impl Code for LoadedCode {
    fn line(&mut self, pc: Pc) -> Option<Line<'_>> {
        let object = self.objects.get(&pc.code_object)?.as_ref();
        let object = object.inspect_err(|&cause| self.failure = Some(cause.clone())).ok()?;
        let instruction = object.instruction_at(pc.address).inspect_err(|error| {
            if error.kind() == ErrorKind::NoDisassembler {
                self.failure = Some(error.to_string());
            }
        });
        let instruction = instruction.ok()?;
        self.text = instruction.text;
        Some(Line { text: &self.text, size: instruction.size.into() })
    }
}

impl Backend for Sdk {
    fn disabled_reason(&self) -> Option<String> {
        if !self.enabled {
            return Some("it is switched off".into());
        }
        state::lock().registration.clone()?.err()
    }

    fn distinct_attempts(&self) -> u32 {
        u32::MAX
    }

    /// Uses the HIP that the program has loaded, and does nothing without one.
    fn synchronize(&self) -> Result<(), Error> {
        let names = ["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so"];
        // SAFETY: with RTLD_NOLOAD no code is run.
        let loaded = names
            .into_iter()
            .filter_map(|name| unsafe { Library::open(Some(name), RTLD_LAZY | RTLD_NOLOAD) }.ok());
        for hip in [Library::this()].into_iter().chain(loaded) {
            // SAFETY: that is the function's signature, and `hip` keeps it loaded.
            match unsafe {
                hip.get::<unsafe extern "C" fn() -> c_int>("hipDeviceSynchronize")
                    .map(|call| call())
            } {
                Ok(0) => break,
                Ok(code) => return Err(Error::Hip(code)),
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn attempt(
        &mut self,
        dispatch: &mut dyn FnMut() -> Result<(), Error>,
        options: &Options,
    ) -> Result<Attempt, Error> {
        let armed = Armed(state::lock().restart(Phase::Armed));
        dispatch()?;
        let is_armed = |phase: &Phase| matches!(phase, Phase::Armed);
        if is_armed(&state::wait(armed.0, options.timeout.min(LAUNCH_PATIENCE), is_armed)?.phase) {
            return Err(Error::NoDispatch);
        }
        let mut state =
            state::wait(armed.0, options.timeout, |phase| matches!(phase, Phase::Tracing(_)))?;
        let (phase, objects) = (state.enter(Phase::Idle), state.objects.clone());
        drop(state);
        let Phase::Delivered(traced, delivery) = phase else { return Ok(Err(Shortfall::NoData)) };
        let delivery = delivery?;
        if delivery.overflowed {
            return Ok(Err(Shortfall::Incomplete));
        }

        let mut code = LoadedCode { objects, text: String::new(), failure: None };
        let attempt = profile::of(std::slice::from_ref(&delivery.bytes), &mut code);
        match (&attempt, code.failure, &options.save) {
            (Err(_), Some(failure), _) => return Err(Error::Code(failure)),
            (Ok(profiles), _, Some(folder)) => {
                let ids: BTreeSet<_> =
                    profiles.iter().map(|profile| profile.pc.code_object).collect();
                let used = ids
                    .into_iter()
                    .filter_map(|id| Some((id, &**code.objects.get(&id)?.as_ref().ok()?)));
                save::save(folder, used, traced, &delivery)?;
            }
            _ => {}
        }
        Ok(attempt)
    }

    fn reset(&mut self) {
        reset();
    }
}
