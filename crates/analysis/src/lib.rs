//! Opens whatever was kept of a thread-trace capture as one model, and profiles it.
//!
//! ```no_run
//! use wavelens_analysis::{Capture, OpenOptions};
//!
//! let capture = Capture::open(&["capture"], &OpenOptions::default())?;
//! for dispatch in capture.dispatches() {
//!     let profile = dispatch.profile();
//!     for kernel in &profile.kernels {
//!         println!("{}: {} cycles", kernel.name, kernel.total.latency);
//!     }
//!     println!("partial: {}", profile.health.is_partial());
//! }
//! # Ok::<(), wavelens_analysis::Error>(())
//! ```
//!
//! - A [`Capture`] is a list of [`Dispatch`]es. Opening one reads little more than file names.
//! - [`Dispatch::profile`] makes one pass over the waves and keeps a [`Profile`].
//! - [`Dispatch::listing`] is the code that ran, as dense [`Row`]s in order of address.
//! - [`Dispatch::fold`] streams waves and all other records to a [`Fold`], from raw traces and
//!   from rocprofv3's JSON alike.
//! - [`Dispatch::explain`] says why its kernels are slow, [`diff`] what changed, and [`compare`]
//!   which of many builds is fastest.
//! - [`predict`] says what code will take without running it.
//! - [`Health`] says what is wrong with a result, and travels with it.
//! - [`Tally`] adds up waves per instruction with no file or thread involved.

mod capture;
mod clock;
pub mod compare;
mod cost;
mod counters;
pub mod diff;
mod dispatch;
mod error;
pub mod explain;
mod fold;
mod health;
mod horizon;
mod kernel_index;
mod listing;
mod open;
mod parallel;
mod pc_table;
pub mod predict;
mod profile;
mod progress;
mod replay;
mod resources;
mod scratch;
mod source;

pub use capture::{Engine, ExtraCode, OpenOptions};
// For the viewer and the exports.
#[doc(hidden)]
pub use clock::{ClockReadings, Clocks};
pub use cost::Cost;
pub use counters::Counters;
pub use dispatch::Dispatch;
pub use error::Error;
pub use fold::{Fold, Folded, ListedWave};
pub use health::{Health, Issue, IssueKind};
use kernel_index::KernelIndex;
pub use listing::{CodeOrigin, Listing, Row, RowId, Symbol};
pub use open::Capture;
pub use profile::{
    Breakdown, EngineSummary, Entry, Grouping, KernelProfile, Origin, Profile, RecordCounts,
    SortKey, Subject, Tally,
};
pub use progress::Progress;
pub use resources::Resources;
pub use source::{Frame, Source};
// For the command.
pub use wavelens_codeobj as codeobj;
pub use wavelens_decode as decode;
pub use wavelens_machine as machine;
#[doc(hidden)]
pub use {capture::TraceBytes, scratch::Scratch};
