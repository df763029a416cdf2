//! What each instruction of a dispatch cost, kernel by kernel.

mod breakdown;
mod diagnose;
mod from_totals;
mod from_waves;
mod survey;
mod tally;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use wavelens_decode::{self as decode, Category, Pc};

pub use breakdown::{Breakdown, Entry, Grouping, SortKey, Subject};
pub(crate) use diagnose::unmatched_issue;
pub use tally::{Cost, Tally};

use crate::horizon::Horizon;
use crate::{Dispatch, Health, IssueKind, Listing, Origin, RowId, Symbol};

/// The costs of one dispatch.
#[derive(Debug)]
#[non_exhaustive]
pub struct Profile {
    /// What the figures were computed from. Where engines differ, it is [`Origin::Traces`].
    pub origin: Origin,
    /// The code that [`RowId`]s refer to. It equals [`Dispatch::listing`].
    pub listing: Arc<Listing>,
    /// The kernels that ran an instruction, in order of address.
    pub kernels: Vec<KernelProfile>,
    /// What each of [`Dispatch::engines`] holds.
    pub engines: Vec<EngineSummary>,
    /// False for totals of early 2025, whose stall and idle cycles are unknown and read as 0.
    pub has_stall_and_idle: bool,
    /// What is wrong with the figures.
    pub health: Health,
}

/// The costs of the waves of one kernel, the functions that they called included.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelProfile {
    /// Its demangled name, or else the best description that there is.
    pub name: Arc<str>,
    /// Its symbol, if there is code for it.
    pub symbol: Option<Symbol>,
    /// The values of [`Wave::entry`](decode::Wave::entry) that its waves have.
    pub entries: Vec<Pc>,
    /// Its first launch, if the trace records one.
    pub launch: Option<decode::Dispatch>,
    /// Its waves that have instructions. Totals do not always tell.
    pub waves: Option<u64>,
    /// How many of those the trace ends in.
    pub cut_off_waves: u64,
    /// How many compute units those ran on. Totals do not tell.
    pub compute_units: Option<u64>,
    /// All its instructions.
    pub total: Cost,
    /// Those that were not matched to code.
    pub unmatched: Cost,
    /// The rows that were hit, in order.
    pub rows: Vec<(RowId, Cost)>,
    /// All its instructions by category.
    pub categories: Vec<(Category, Cost)>,
}

/// What one shader engine's trace holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineSummary {
    /// Its number.
    pub number: u32,
    /// Its records.
    pub counts: RecordCounts,
    /// The waves that started on each compute unit and SIMD, traced or not.
    pub wave_starts: BTreeMap<(u8, u8), u64>,
    pub(crate) horizon: Horizon,
}

/// How many records there are of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RecordCounts {
    /// Traced waves.
    pub waves: u64,
    /// Their instructions.
    pub instructions: u64,
    /// Starts of waves on any compute unit.
    pub wave_starts: u64,
    /// Ends of waves on any compute unit.
    pub wave_ends: u64,
    /// Samples of four counters.
    pub counter_samples: u64,
    /// Words of shader data.
    pub shader_data: u64,
    /// Readings of the real-time clock.
    pub real_time: u64,
    /// Instructions of the neighbouring SIMD.
    pub other_simd: u64,
    /// Kernel launches.
    pub launches: u64,
    /// Other events.
    pub events: u64,
}

pub(crate) fn of(dispatch: &Dispatch) -> Profile {
    let waves = from_waves::profile(dispatch);
    let lacks_waves = waves.kernels.iter().all(|kernel| kernel.rows.is_empty())
        || [IssueKind::MissingWaves, IssueKind::UnreadableTrace]
            .iter()
            .any(|kind| waves.health.has(*kind));
    let mut profile = match waves.origin {
        Origin::Traces => waves,
        _ if lacks_waves && !dispatch.saved().totals.is_empty() => {
            from_totals::profile(dispatch, waves)
        }
        _ => waves,
    };
    profile.health.merge(dispatch.saved_health());
    diagnose::add_issues(dispatch, &mut profile);
    profile
}

impl Profile {
    /// The cost of every row of the listing over some of its [`kernels`](Self::kernels). Over all
    /// of them, these are the figures of rocprofv3's stats file.
    pub fn row_costs<'a>(&self, kernels: impl IntoIterator<Item = &'a KernelProfile>) -> Vec<Cost> {
        let mut costs = vec![Cost::default(); self.listing.rows().len()];
        for (row, cost) in kernels.into_iter().flat_map(|kernel| &kernel.rows) {
            costs[row.index()] += *cost;
        }
        costs
    }
}

impl KernelProfile {
    /// The share of its executed instructions that were matched to code, from 0 to 1.
    pub fn matched_share(&self) -> f64 {
        tally::ratio(self.total.hits.wrapping_sub(self.unmatched.hits), self.total.hits)
            .unwrap_or(0.0)
    }

    /// The share of its executed instructions that have a source line, from 0 to 1.
    pub fn source_share(&self, listing: &Listing) -> f64 {
        let with_line = self.rows.iter().filter(|(row, _)| listing[*row].source.line().is_some());
        tally::ratio(with_line.map(|(_, cost)| *cost).sum::<Cost>().hits, self.total.hits)
            .unwrap_or(0.0)
    }
}
