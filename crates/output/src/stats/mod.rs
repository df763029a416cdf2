//! The output of `wavelens stats`.

mod csv;
mod json;
mod table;

use wavelens_analysis::explain::RowFigures;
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

/// Whether the second pass that exposed cycles need is too short to notice on these dispatches.
pub fn exposed_is_cheap<'a>(dispatches: impl IntoIterator<Item = &'a Dispatch>) -> bool {
    dispatches.into_iter().map(Dispatch::input_bytes).sum::<u64>() <= 16 << 20
}

impl<'a> DispatchStats<'a> {
    /// `breakdown` is given each kernel with its explained rows, which are none without `exposed`.
    pub fn new(
        dispatch: &'a Dispatch,
        kernels: Vec<&'a KernelProfile>,
        exposed: bool,
        breakdown: impl Fn(&KernelProfile, &[RowFigures]) -> Breakdown,
    ) -> Self {
        let explained = exposed.then(|| dispatch.explain(&Default::default()).kernels);
        let with_rows = |kernel: &'a KernelProfile| {
            let mut all = dispatch.profile().kernels.iter().zip(explained.iter().flatten());
            let own = all.find(|(other, _)| std::ptr::eq(*other, kernel));
            (kernel, breakdown(kernel, own.map_or(&[], |(_, own)| &own.rows)))
        };
        DispatchStats { dispatch, kernels: kernels.into_iter().map(with_rows).collect() }
    }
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
