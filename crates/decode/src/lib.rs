//! Decodes AMD GPU thread traces (the `.att` files of `rocprofv3 --att`) into waves whose
//! instructions have times and addresses.
//!
//! ```no_run
//! use wavelens_decode::{Decoder, NoCode, Record};
//!
//! let trace = std::fs::read("1234_5678_shader_engine_0_1.att")?;
//! let mut stalled_cycles = 0;
//! Decoder::default().decode(&trace, &mut NoCode, &mut |record| {
//!     if let Record::Wave(wave) = record {
//!         stalled_cycles += wave.instructions.iter().map(|i| u64::from(i.stall())).sum::<u64>();
//!     }
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`Decoder`] streams borrowed [`Record`]s, so memory follows the waves in flight. No input
//!   makes it panic or hang.
//! - [`Code`] supplies the program, from which instructions get their addresses.
//! - [`Scanner`] finds dispatches in a live stream, and cuts them out.
//! - [`tokens`] gives the raw tokens, and [`write`](mod@write) makes traces.

mod cpu;
mod decoder;
mod header;
#[cfg(any(test, fuzzing))]
pub mod path;
// For `wavelens-analysis`, which has the threads.
#[doc(hidden)]
pub mod pieces;
mod record;
mod registers;
mod scan;
mod stitch;
mod stops;
#[cfg(test)]
mod tests;
pub mod tokens;
mod wave;
mod waves;
pub mod write;

pub use decoder::{Decoder, Options, Timing};
pub use header::{Error, Family, Header};
pub use record::{
    CounterSample, Dispatch, Event, EventKind, Occupancy, OtherSimd, RealTime, Record, ShaderData,
    Warning,
};
pub use registers::code_map::CodeRange;
pub use scan::{Scanner, announced_code};
pub use stitch::{Code, Line, NoCode, branch_target, classify};
pub use wave::{Category, Instruction, Launch, Pc, Place, State, StateSpan, Wave};
pub use waves::MAX_WAVE_INSTRUCTIONS;
