//! From paths to what was kept of each dispatch: `archive` unpacks, `inventory` sorts files by
//! their `names`, `copies` thins them out, and `discover` joins them into `Recording`s.

mod archive;
mod att;
mod code;
mod context;
mod copies;
mod counter_files;
mod discover;
mod files;
mod foreign;
mod inventory;
mod layout;
mod mapped;
mod names;
mod objects;
mod options;
mod paths;
mod placement;
mod process;
mod recording;
mod saved;
mod search;
mod shared;
mod side_files;
mod spares;
mod spreadsheet;
mod stats_csv;
mod text;
mod ui;

pub(crate) use att::Part;
pub(crate) use code::Program;
pub(crate) use counter_files::CountedLaunch;
pub use mapped::TraceBytes;
pub use options::{ExtraCode, OpenOptions};
pub use recording::Engine;
pub(crate) use recording::Recording;
pub(crate) use saved::SavedCount;
pub(crate) use search::{Found, search, would_read};
pub(crate) use side_files::Launch;
pub(crate) use text::read_json;
