//! A dispatch as tables, streamed in batches of columns. Parquet and Python share them.

mod batch;
mod relay;
mod rows;

use std::io;

use wavelens_analysis::Dispatch;
use wavelens_analysis::explain::account::Accounts;

pub use batch::{Batch, Column, Field, Kind};

/// The tables of a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// One row, with the dispatch's health.
    Dispatches,
    /// The code, with the totals of each instruction.
    Listing,
    /// The traced waves.
    Waves,
    /// Every instruction that those executed.
    Instructions,
    /// Starts and ends of waves on all compute units.
    Occupancy,
    /// Each executed access to memory that a wait proved finished, with that wait.
    Waits,
}

macro_rules! fields {
    ($($name:ident: $kind:ident),* $(,)?) => {
        &[$(Field { name: stringify!($name), kind: Kind::$kind }),*]
    };
}

impl Table {
    /// Every table.
    pub const ALL: &[Table] = &[
        Table::Dispatches,
        Table::Listing,
        Table::Waves,
        Table::Instructions,
        Table::Occupancy,
        Table::Waits,
    ];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["dispatches", "listing", "waves", "instructions", "occupancy", "waits"][self as usize]
    }

    /// Its columns.
    pub fn fields(self) -> &'static [Field] {
        match self {
            Table::Dispatches => fields![
                agent: Int64, gpu: Text, gfxip: Int32, timing: Text, partial: Bool, issues: Text,
            ],
            Table::Listing => fields![
                row_id: Int32, code_object: Int64, address: Int64, symbol: Text, instruction: Text,
                source: Text, file: Text, line: Int32, hits: Int64, total_latency_cycles: Int64,
                total_stall_cycles: Int64, total_idle_cycles: Int64,
            ],
            Table::Waves => fields![
                wave_id: Int32, engine: Int32, cu: Int32, simd: Int32, slot: Int32, kernel: Text,
                begin_cycle: Int64, end_cycle: Int64, complete: Bool, instructions: Int32,
            ],
            Table::Instructions => fields![
                wave_id: Int32, step: Int32, row_id: Int32, category: Text, cycle: Int64,
                latency_cycles: Int32, stall_cycles: Int32, idle_cycles: Int64, loop: Int32,
                iteration: Int32,
            ],
            Table::Occupancy => fields![
                engine: Int32, cu: Int32, simd: Int32, slot: Int32, kernel: Text, cycle: Int64,
                is_start: Bool,
            ],
            Table::Waits => fields![
                wave_id: Int32, step: Int32, row_id: Int32, wait_step: Int32, wait_row_id: Int32,
                wait_cycles: Int32, is_charged: Bool, is_estimate: Bool,
            ],
        }
    }
}

/// Takes a batch that is about to be cleared, and so may keep its memory.
type TakeFull<'a> = dyn FnMut(&mut Batch) -> io::Result<()> + 'a;

/// Gives `take` the rows of the `wanted` tables, in one pass besides the profile's and any that
/// [`Accounts::of`] takes. No batch is empty, and the first error of `take` is the result.
pub fn read(
    dispatch: &Dispatch,
    wanted: &[Table],
    take: &mut dyn FnMut(&Batch) -> io::Result<()>,
) -> io::Result<()> {
    let follows_waves = wanted.contains(&Table::Instructions) || wanted.contains(&Table::Waits);
    let accounts = follows_waves.then(|| Accounts::of(dispatch));
    let fill = |take: &mut TakeFull<'_>| {
        let reader = accounts.as_ref().map(Accounts::reader);
        rows::Rows::new(dispatch.profile(), reader, wanted, &mut |batch| take(batch)).read(dispatch)
    };
    let relayed = dispatch.spare_thread().and_then(|_claim| relay::run(&fill, take));
    relayed.unwrap_or_else(|| fill(&mut |batch| take(batch)))
}
