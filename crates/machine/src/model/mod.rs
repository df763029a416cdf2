//! A compute unit, turn by turn.
//!
//! A [`Workload`] is the paths of some waves through their code, grouped into workgroups. Its
//! [`run`](Workload::run) gives each instruction the cycle at which it issues, and each delay a
//! [`Cause`]. Nothing here is learnt from the code but through its descriptors, and every number
//! comes from the target's [`Timing`](crate::Timing) or from the [`Conditions`].

mod agenda;
mod cause;
mod check;
mod conditions;
mod edit;
mod floors;
mod gates;
mod issue;
mod likely_path;
mod memory;
mod op;
mod records;
mod recount;
mod run;
mod simd;
mod simulate;
#[cfg(test)]
mod tests;
mod traffic;
mod wave;
mod workload;

pub use cause::{Cause, Delays};
pub use check::Refusal;
pub use conditions::{Conditions, DramLimit, DramTraffic};
pub use edit::Edit;
pub use floors::{Body, Floor, Floors};
pub use likely_path::{BranchChoice, LikelyPaths, Way};
pub use run::{Issued, LoopTime, RowTime, Run};
pub use workload::{Launch, Workload};
