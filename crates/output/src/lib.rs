//! Writes what [`wavelens_analysis`] computed, to a writer that it is given.
//!
//! - [`stats`], [`explain`], [`diff`] and [`info`] are the outputs of the commands of those names.
//! - [`report`] is the viewer, as one file or as a site.
//! - [`Page`], [`Table`] and [`text`] lay out text for a terminal, and keep users' text harmless.
//! - [`json`] has the parts that all JSON outputs share.
//! - [`whole`] makes files and folders that appear whole or not at all.

pub mod diff;
pub mod disasm;
pub mod explain;
pub mod info;
pub mod json;
mod page;
pub mod report;
pub mod stats;
mod table;
pub mod text;
pub mod whole;

pub use page::{Look, Page};
pub use table::{Column, Table};
