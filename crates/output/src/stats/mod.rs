//! The output of `wavelens stats`.

pub(crate) mod csv;
mod json;
mod table;

use wavelens_analysis::explain::{self, RowFigures};
use wavelens_analysis::{Breakdown, Dispatch, Grouping, Health, KernelProfile, Listing, SortKey};

pub use self::csv::{listed_blocks, write_csv, write_stats_file};
pub use self::json::write_json;
pub use self::table::write_table;

/// The groupings, by the names that users give and JSON shows.
pub const GROUPINGS: &[(&str, Grouping)] = &[
    ("instruction", Grouping::Instruction),
    ("line", Grouping::Line),
    ("function", Grouping::Function),
    ("mnemonic", Grouping::Mnemonic),
    ("category", Grouping::Category),
    ("kernel", Grouping::Kernel),
];

/// The sort keys, by the names that users give.
pub const SORT_KEYS: &[(&str, SortKey)] = &[
    ("latency", SortKey::Latency),
    ("inclusive", SortKey::Inclusive),
    ("mean", SortKey::Mean),
    ("stall", SortKey::Stall),
    ("idle", SortKey::Idle),
    ("hits", SortKey::Hits),
    ("exposed", SortKey::Exposed),
];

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

/// The costs of `kernel` by `grouping`, or by category if that needs code and it has none.
pub fn breakdown(
    kernel: &KernelProfile,
    listing: &Listing,
    figures: &[RowFigures],
    grouping: Grouping,
) -> Breakdown {
    if kernel.rows.is_empty() && grouping != Grouping::Kernel {
        return Breakdown::new(kernel, listing, Grouping::Category);
    }
    Breakdown::new(kernel, listing, grouping).with_exposed(kernel, listing, figures)
}

/// Whether the rows of this grouping have exposed cycles.
pub fn has_exposed(grouping: Grouping) -> bool {
    !matches!(grouping, Grouping::Category | Grouping::Kernel)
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
        let mut options = explain::Options::modelled(explain::Modelling::None);
        options.all_waves = true;
        let explained = exposed.then(|| dispatch.explain(&options).kernels);
        let with_rows = |kernel: &'a KernelProfile| {
            let mut all = dispatch.profile().kernels.iter().zip(explained.iter().flatten());
            let own = all.find(|(other, _)| std::ptr::eq(*other, kernel));
            (kernel, breakdown(kernel, own.map_or(&[], |(_, own)| &own.rows)))
        };
        DispatchStats { dispatch, kernels: kernels.into_iter().map(with_rows).collect() }
    }
}

fn noun(grouping: Grouping) -> &'static str {
    GROUPINGS.iter().find(|(_, known)| *known == grouping).map_or("row", |(name, _)| name)
}
