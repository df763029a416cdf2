//! What the SDK's callbacks and the profiling thread share. No lock is held across a dispatch.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use wavelens_analysis::codeobj::CodeObject;

use crate::Error;

/// The kernel that an attempt traces.
#[derive(Clone, Copy)]
pub struct Traced {
    pub agent: u64,
    pub dispatch_id: u64,
}

/// The data of the one traced shader engine.
pub struct Delivery {
    pub engine: u64,
    pub bytes: Vec<u8>,
    pub overflowed: bool,
}

pub enum Phase {
    Idle,
    Armed,
    Tracing(Traced),
    Delivered(Traced, Result<Delivery, Error>),
}

pub struct State {
    /// `None` until the SDK has been asked; then whether the tool is in, or why not.
    pub registration: Option<Result<(), String>>,
    /// The compute unit and the SIMD, where the agent and not the SDK began the registration.
    pub watched: Option<(u32, Option<u32>)>,
    /// By id; an error is why the object could not be read.
    pub objects: BTreeMap<u64, Result<Arc<CodeObject>, String>>,
    /// Objects that a trace under way may still refer to.
    pub unloaded: Vec<u64>,
    pub runtime_kernels: BTreeSet<u64>,
    /// Rises with each attempt and reset, so that late data is recognised.
    pub attempt: u32,
    pub phase: Phase,
}

static STATE: Mutex<State> = Mutex::new(State {
    registration: None,
    watched: None,
    objects: BTreeMap::new(),
    unloaded: Vec::new(),
    runtime_kernels: BTreeSet::new(),
    attempt: 0,
    phase: Phase::Idle,
});
static CHANGED: Condvar = Condvar::new();

pub fn lock() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Locks the state once `waiting` no longer holds for `attempt`, or the time is up.
pub fn wait(
    attempt: u32,
    timeout: Duration,
    waiting: fn(&Phase) -> bool,
) -> Result<MutexGuard<'static, State>, Error> {
    let woken = CHANGED.wait_timeout_while(lock(), timeout, |state| {
        state.attempt == attempt && waiting(&state.phase)
    });
    let (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
    if state.attempt == attempt { Ok(state) } else { Err(Error::Interrupted) }
}

impl State {
    pub fn enter(&mut self, phase: Phase) -> Phase {
        CHANGED.notify_all();
        std::mem::replace(&mut self.phase, phase)
    }

    /// Abandons any attempt, and returns the number of the next.
    pub fn restart(&mut self, phase: Phase) -> u32 {
        self.enter(phase);
        self.forget_unloaded();
        self.attempt = (self.attempt + 1) % (1 << 31);
        self.attempt
    }

    pub fn forget_unloaded(&mut self) {
        for id in std::mem::take(&mut self.unloaded) {
            self.objects.remove(&id);
        }
    }
}
