//! AMD GPUs and their code, described without a trace.
//!
//! ```
//! use wavelens_machine::{Descriptor, Target, Unit};
//!
//! let target = Target::named("gfx950").unwrap();
//! let load = Descriptor::parse("global_load_dwordx4 v[4:7], v0, s[2:3] offset:16", target);
//! assert_eq!((load.unit, load.lane_bytes), (Unit::VectorMemory, 16));
//! assert_eq!(load.writes[0].to_string(), "v[4:7]");
//! ```
//!
//! - A [`Target`] holds the facts about one GPU. Ask it for a fact, never for its name.
//! - A [`Descriptor`] holds all that an instruction's text says. Nothing later reads the text.
//! - [`Code`] gives descriptors their addresses, and finds blocks, loops and dependences.

mod code;
mod instruction;
#[doc(hidden)]
pub mod model;
mod register;
mod target;
#[doc(hidden)]
pub mod text;

#[doc(hidden)]
pub use code::values;
pub use code::{Block, Code, Link, Liveness, Loop, Reach, Row, Sources};
pub use instruction::{
    Access, AccessKind, Action, AluWait, Conflict, Counter, Delay, Descriptor, Flaw, Format, Hold,
    Limits, Matrix, Order, Parser, Queue, Traits, Unit,
};
pub use register::{File, Operand, Register, RegisterSet, Use};
pub use target::{
    Assumption, Basis, Chip, Choice, CounterNames, Demand, Fact, Interlocks, Limit, Pool, Possible,
    Resource, Target, Timing, ValuCycles,
};
