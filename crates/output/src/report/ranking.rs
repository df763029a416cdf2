//! The table of `wavelens compare`.

use wavelens_analysis::Dispatch;
use wavelens_analysis::compare::Variant;

use super::data::{NAME_WIDTH, page_data};
use super::diff::position;
use crate::Column;
use crate::compare::{COLUMNS, cells};
use crate::text::short_name;

page_data! {
    /// The part `diff-A-B` holds row A against row B, for A below B.
    pub(super) struct Ranking {
        columns: Vec<Heading>,
        /// Fastest first.
        rows: Vec<Ranked>,
        /// Only so many rows have a diff with each other. All have one with the first.
        rows_with_diffs: usize,
    }

    struct Heading {
        title: String,
        is_figure: bool,
    }

    struct Ranked {
        cells: Vec<String>,
        /// Its median dispatch.
        dispatch: Option<usize>,
        warnings: Vec<String>,
    }
}

pub(super) fn describe(
    variants: &[Variant],
    dispatches: &[Dispatch],
    rows_with_diffs: usize,
) -> Ranking {
    let cells = cells(variants);
    let is_used = |column: &usize| cells.iter().any(|row| !row[*column].is_empty());
    let used: Vec<_> = (0..COLUMNS.len()).filter(is_used).collect();
    let heading = |column: &usize| Heading {
        title: COLUMNS[*column].title().join(" ").trim().to_owned(),
        is_figure: matches!(COLUMNS[*column], Column::Figure(_)),
    };
    let row = |(variant, cells): (&Variant, &[String; COLUMNS.len()])| Ranked {
        cells: used.iter().map(|column| short_name(&cells[*column], NAME_WIDTH)).collect(),
        dispatch: position(dispatches, &variant.location, variant.median_dispatch),
        warnings: variant.warnings.clone(),
    };
    let rows = variants.iter().zip(&cells).map(row).collect();
    Ranking { columns: used.iter().map(heading).collect(), rows, rows_with_diffs }
}
