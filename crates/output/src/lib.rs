//! Writes what [`wavelens_analysis`] computed, to a writer that it is given.
//!
//! [`report`] is the viewer, as one file or as a site. The hidden modules are the text, CSV and JSON
//! of the commands. They serve the other crates of Wavelens, and may change in any release.

#[doc(hidden)]
pub mod compare;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod disasm;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod info;
#[doc(hidden)]
pub mod json;
mod overview;
mod page;
#[doc(hidden)]
pub mod predict;
pub mod report;
#[doc(hidden)]
pub mod stats;
mod table;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod whole;

#[doc(hidden)]
#[doc(hidden)]
pub use overview::Overview;
pub use page::{Look, Page};
use table::{Column, Table};
