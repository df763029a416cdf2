//! Traces as JSON in rocprofv3's layout.

mod kinds;
mod read;
mod save;
mod schema;
mod write;

pub use read::read_json;
pub use save::{Saved, save_json, write_json};
