//! Where the code of a dispatch was loaded.

use std::collections::BTreeMap;

use wavelens_decode::CodeRange;

use super::att;
use super::objects::{Object, SuppliedObject};
use super::placement::{self, Clues};
use super::process::Process;
use crate::Health;

/// Where a dispatch's code objects were loaded, and the ones that the user added.
#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) ranges: Vec<CodeRange>,
    pub(super) supplied: Vec<Object>,
    pub(super) health: Health,
}

impl Layout {
    pub(super) fn of(
        clues: &Clues<'_>,
        process: &Process,
        agent: Option<u64>,
        supplied: &[SuppliedObject],
    ) -> Layout {
        // Some engines' files lack the word that enables announcements, so all share one map.
        let announced = clues.traces.iter().flat_map(|file| att::announcements(file));
        let by_id: BTreeMap<_, _> = announced.map(|range| (range.id, range)).collect();
        let mut layout = Layout { ranges: by_id.into_values().collect(), ..Layout::default() };
        if layout.ranges.is_empty() {
            // A listing by raw address matches only as long as addresses stay raw.
            let is_raw = || {
                (clues.saved)()
                    .blocks
                    .first()
                    .is_some_and(|block| block.rows[0].pc.code_object == 0)
            };
            if !process.objects.is_empty() || !is_raw() {
                layout.ranges = process.unannounced_ranges(agent);
            }
        }
        for supplied in supplied {
            let placed = placement::place(supplied, clues, &mut layout.ranges);
            layout.supplied.extend(layout.health.keep(placed));
        }
        layout
    }
}
