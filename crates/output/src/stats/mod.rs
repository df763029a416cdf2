//! The output of `wavelens stats`.

mod csv;
mod json;
mod table;

use wavelens_analysis::{Breakdown, Dispatch, Grouping, Health, KernelProfile};

pub use self::csv::{listed_blocks, write_csv, write_stats_file};
pub use self::json::write_json;
pub use self::table::write_table;

/// What was selected for output.
#[derive(Debug)]
pub struct Stats<'a> {
    /// How every breakdown is grouped, apart from those of kernels that have no code.
    pub grouping: Grouping,
    /// The dispatches.
    pub dispatches: Vec<DispatchStats<'a>>,
    /// The health of the capture outside its dispatches.
    pub health: &'a Health,
}

/// A dispatch with its selected kernels.
#[derive(Debug)]
pub struct DispatchStats<'a> {
    /// The dispatch.
    pub dispatch: &'a Dispatch,
    /// The kernels, each with the rows to show.
    pub kernels: Vec<(&'a KernelProfile, Breakdown)>,
}

fn noun(grouping: Grouping) -> &'static str {
    match grouping {
        Grouping::Instruction => "instruction",
        Grouping::Line => "line",
        Grouping::Function => "function",
        Grouping::Category => "category",
        _ => "kernel",
    }
}
