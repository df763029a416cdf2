//! What each instruction of a dispatch cost, kernel by kernel.

mod breakdown;
mod diagnose;
mod from_totals;
mod from_waves;
mod shortfall;
mod survey;
mod tally;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use wavelens_decode::{self as decode, Category, Pc};

pub use breakdown::{Breakdown, Entry, Grouping, SortKey, Subject};
pub(crate) use diagnose::unmatched_issue;
pub use tally::Tally;

use crate::capture::{Launch, Recording};
use crate::cost::ratio;
use crate::horizon::Horizon;
use crate::{Cost, Health, IssueKind, Listing, RowId, Symbol};

/// What figures are computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Origin {
    /// Raw `.att` files.
    Traces,
    /// The wave files of a `ui_output_*` folder.
    Json,
    /// The totals of a stats CSV or `code.json`. There are no waves.
    Totals,
}

/// The costs of one dispatch.
#[derive(Debug)]
#[non_exhaustive]
pub struct Profile {
    /// What the figures were computed from. Where engines differ, it is [`Origin::Traces`].
    pub origin: Origin,
    /// The code that [`RowId`]s refer to. It equals [`Dispatch::listing`](crate::Dispatch::listing).
    pub listing: Arc<Listing>,
    /// The kernels that ran an instruction, in order of address.
    pub kernels: Vec<KernelProfile>,
    /// What each of [`Dispatch::engines`](crate::Dispatch::engines) holds.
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
    /// The fewest and the most of a wave that the trace holds whole.
    pub(crate) whole_wave_instructions: Option<[usize; 2]>,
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

pub(crate) fn of(recording: &Recording) -> Profile {
    let waves = from_waves::profile(recording);
    let lost = [IssueKind::MissingWaves, IssueKind::UnreadableTrace];
    let lacks_waves = match waves.origin {
        // Traces that were named by themselves are all that is wanted.
        Origin::Traces => waves.kernels.is_empty() && recording.wants_decoded(),
        _ => {
            waves.kernels.iter().all(|kernel| kernel.rows.is_empty())
                || lost.iter().any(|kind| waves.health.has(*kind))
        }
    };
    let mut profile = match lacks_waves && recording.saved().count.instructions > 0 {
        true => from_totals::profile(recording, waves),
        false => waves,
    };
    shortfall::add_issues(recording, &mut profile);
    profile.health.merge(recording.health());
    diagnose::add_issues(recording, &mut profile);
    profile
}

impl Profile {
    /// The kernel trace's record for a kernel. It describes only the launch that the files are
    /// named after, and without traces only its name shows that it is of the same run.
    pub(crate) fn launch_of<'a>(
        &self,
        recording: &'a Recording,
        kernel: &KernelProfile,
    ) -> Option<&'a Launch> {
        let launch = recording.launch().filter(|_| self.kernels.len() == 1)?;
        (recording.has_traces() || kernel.goes_by(&launch.kernel)).then_some(launch)
    }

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
    /// Whether a profiler's CSV file could call it `name`.
    pub(crate) fn goes_by(&self, name: &str) -> bool {
        let name = name.trim_end_matches(" [clone .kd]").trim_end_matches(".kd");
        let squeezed = |text: &str| text.replace(' ', "");
        // With --truncate-kernels, only the last identifier before any brackets is left.
        let outer = self.name.replace("(anonymous namespace)", "");
        let bare = outer.split(['<', '(']).next().and_then(|it| it.rsplit([' ', ':']).next());
        self.symbol.as_ref().is_some_and(|symbol| *symbol.mangled == *name)
            || squeezed(&self.name) == squeezed(name)
            || bare.is_some_and(|bare| !bare.is_empty() && bare == name)
    }

    /// The share of its executed instructions that were matched to code, from 0 to 1.
    pub fn matched_share(&self) -> f64 {
        ratio(self.total.hits.wrapping_sub(self.unmatched.hits), self.total.hits).unwrap_or(0.0)
    }

    /// The share of its executed instructions that have a source line, from 0 to 1.
    pub fn source_share(&self, listing: &Listing) -> f64 {
        let with_line = self.rows.iter().filter(|(row, _)| listing[*row].source.line().is_some());
        ratio(with_line.map(|(_, cost)| *cost).sum::<Cost>().hits, self.total.hits).unwrap_or(0.0)
    }
}
