//! Profiles a GPU kernel instruction by instruction, from inside its own program.
//!
//! ```no_run
//! # fn launch_kernel() {}
//! use wavelens_agent::{Agent, Options};
//!
//! // Before the first HIP call.
//! let mut agent = Agent::new(Options::from_env()?)?;
//! for profile in agent.loop_until_dispatch_data(launch_kernel)? {
//!     println!("{profile}");
//! }
//! # Ok::<(), wavelens_agent::Error>(())
//! ```
//!
//! Only one compute unit is watched, so a trace may be empty, and the kernel is dispatched again
//! until one is good. `include/wavelens/agent.hpp` offers the same to C++.

mod backend;
mod error;
mod exports;
mod options;
mod profile;
mod replay;
mod sdk;

use backend::{Backend, Shortfall};
pub use error::Error;
pub use options::Options;
pub use profile::{InstructionProfile, to_text};
pub use wavelens_analysis::decode::Pc;

/// Waiting out more silences than this would look like a hang.
const MOST_TIMEOUTS: u32 = 3;

/// The profiler, over rocprofiler-sdk or over a recorded capture.
pub struct Agent {
    backend: Box<dyn Backend + Send>,
    options: Options,
}

impl Agent {
    /// Opens the capture to replay, or else registers with rocprofiler-sdk. The SDK sees only
    /// queues that are created afterwards, so call this before the program's first HIP call.
    ///
    /// Without a usable SDK the agent is [disabled](Self::disabled_reason), which is no error.
    pub fn new(options: Options) -> Result<Agent, Error> {
        let backend: Box<dyn Backend + Send> = match &options.replay {
            Some(capture) if options.enabled => Box::new(replay::Replay::open(capture)?),
            _ => Box::new(sdk::Sdk::start(options.enabled, options.watched()?)),
        };
        Ok(Agent { backend, options })
    }

    /// Why it profiles nothing, if it does not.
    pub fn disabled_reason(&self) -> Option<String> {
        self.backend.disabled_reason()
    }

    /// Calls `dispatch` until the first kernel that it launches gives a good trace, and returns a
    /// profile for each instruction that ran, in order of address.
    ///
    /// `dispatch` must be safe to repeat. A disabled agent calls it once and returns no profile.
    pub fn loop_until_dispatch_data(
        &mut self,
        mut dispatch: impl FnMut(),
    ) -> Result<Vec<InstructionProfile>, Error> {
        self.try_loop(&mut || {
            dispatch();
            Ok(())
        })
    }

    /// Forgets any trace that is under way, in any thread. Code objects and registration stay.
    pub fn reset(&mut self) {
        self.backend.reset();
    }

    fn try_loop(
        &mut self,
        dispatch: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<Vec<InstructionProfile>, Error> {
        if self.disabled_reason().is_some() {
            self.backend.synchronize()?;
            return dispatch().map(|()| Vec::new());
        }
        let (mut shortfalls, mut timeouts) = (Vec::new(), 0);
        for _ in 0..self.options.attempts.min(self.backend.distinct_attempts()).max(1) {
            self.backend.synchronize()?;
            match self.backend.attempt(dispatch, &self.options)? {
                Ok(profiles) => return Ok(profiles),
                Err(shortfall) => {
                    timeouts += u32::from(shortfall == Shortfall::NoData);
                    shortfalls.push(shortfall);
                }
            }
            if timeouts == MOST_TIMEOUTS {
                break;
            }
        }
        Err(Error::no_good_trace(&shortfalls))
    }
}
