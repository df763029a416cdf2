//! Edits that are worth trying on the model. Each file finds one kind, from the code alone.

pub(super) mod earlier;
pub(super) mod reorder;
pub(super) mod turns;
pub(super) mod waits;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use wavelens_machine::model::Edit;

use super::Site;
use super::rows::Table;

/// A block with less of the waves' time is not worth an edit.
const HOT_BLOCK_SHARE: f64 = 0.03;

/// A change to the code, as it was tried on the model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProposedEdit {
    /// What kind it is.
    pub kind: EditKind,
    /// The instructions that it moves or changes.
    pub sites: Vec<Site>,
    /// The instruction in front of which the first of them goes.
    pub before: Option<Site>,
    /// What a trace cannot show, and has to hold for the edit to be right.
    pub must_hold: Option<&'static str>,
}

/// The kinds of [`ProposedEdit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EditKind {
    /// Loads are issued earlier.
    MoveUp,
    /// Loads are issued an iteration earlier, into one more buffer.
    LoadAhead,
    /// Waits leave more in flight.
    LoosenWait,
    /// Each load is waited for just before its first use.
    WaitLater,
    /// The halves of a workgroup take turns.
    TakeTurns,
    /// The kernel takes less of a resource, so that more waves fit.
    MoreWaves,
    /// Loads read whole cache lines.
    WholeLines,
    /// Instructions change places, so that fewer are delayed.
    Reorder,
}

#[derive(Clone, Debug)]
pub(super) struct Proposal {
    /// In the order in which they are made.
    pub edits: Vec<Edit>,
    pub advice: String,
    pub shown: ProposedEdit,
}

impl ProposedEdit {
    fn new(
        kind: EditKind,
        table: &Table<'_>,
        rows: &[usize],
        before: Option<usize>,
    ) -> ProposedEdit {
        let sites = rows.iter().map(|row| table.site(*row)).collect();
        ProposedEdit { kind, sites, before: before.map(|row| table.site(row)), must_hold: None }
    }

    pub(super) fn more_waves() -> ProposedEdit {
        let edit = ProposedEdit {
            kind: EditKind::MoreWaves,
            sites: Vec::new(),
            before: None,
            must_hold: None,
        };
        edit.given("the cut adds no work, such as spills or more loads for smaller tiles")
    }

    pub(super) fn whole_lines(table: &Table<'_>, loads: &[usize]) -> ProposedEdit {
        ProposedEdit::new(EditKind::WholeLines, table, loads, None)
            .given("the deeper tile fits the LDS and the registers")
    }

    fn given(self, must_hold: &'static str) -> ProposedEdit {
        ProposedEdit { must_hold: Some(must_hold), ..self }
    }
}

/// The basic blocks in which the waves spend much of their time, in order.
fn hot_blocks(table: &Table<'_>) -> Vec<Range<usize>> {
    let (code, mut cycles) = (&table.program.code.machine, BTreeMap::<usize, u64>::new());
    for (row, _, slot) in table.rows() {
        *cycles.entry(code.block_of(row)).or_default() += slot.all().cycles;
    }
    let least = HOT_BLOCK_SHARE * cycles.values().sum::<u64>() as f64;
    let hot = cycles.into_iter().filter(|(_, cycles)| *cycles as f64 >= least);
    hot.map(|(block, _)| code.blocks()[block].instructions.clone()).collect()
}

fn address(table: &Table<'_>, row: usize) -> String {
    format!("{:#x}", table.program.code.machine.pc(row).address)
}

/// `the load at 0x10`, or `the 6 loads from 0x10 to 0x50`.
fn those(table: &Table<'_>, noun: &str, rows: &[usize]) -> String {
    match rows {
        [] => format!("the {noun}s"),
        [only] => format!("the {noun} at {}", address(table, *only)),
        [first, last] => {
            format!("the {noun}s at {} and {}", address(table, *first), address(table, *last))
        }
        [first, .., last] => {
            format!(
                "the {} {noun}s from {} to {}",
                rows.len(),
                address(table, *first),
                address(table, *last)
            )
        }
    }
}
