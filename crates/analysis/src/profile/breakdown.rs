//! A kernel's costs, grouped and ranked for display.

use std::collections::BTreeMap;
use std::sync::Arc;

use wavelens_decode::Category;

use super::KernelProfile;
use crate::{Cost, Listing, RowId};

/// What to add costs up by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// Each instruction.
    Instruction,
    /// Each source line.
    Line,
    /// Each function, inlined ones included.
    Function,
    /// Each kind of instruction.
    Category,
    /// The whole kernel.
    Kernel,
    /// Each mnemonic, such as `v_fma_f32`.
    Mnemonic,
}

impl Grouping {
    /// What a row's own cost counts towards, where that follows from the row.
    pub(crate) fn subject_of(
        self,
        kernel: &KernelProfile,
        listing: &Listing,
        row: RowId,
    ) -> Option<Subject> {
        match self {
            Grouping::Instruction => Some(Subject::Instruction(row)),
            Grouping::Line => lines(listing, row).into_iter().next(),
            Grouping::Function => functions(kernel, listing, row).into_iter().next(),
            Grouping::Mnemonic => Some(mnemonic(listing, row)),
            Grouping::Category | Grouping::Kernel => None,
        }
    }
}

/// What to rank by, largest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SortKey {
    /// Total latency.
    Latency,
    /// Total latency with that of inlined callees.
    Inclusive,
    /// Latency for each hit.
    Mean,
    /// Total stall.
    Stall,
    /// Total idle time.
    Idle,
    /// Executions.
    Hits,
    /// [`Entry::exposed`]. Bare costs, which lack it, rank by latency.
    Exposed,
}

impl SortKey {
    /// A value that orders costs by this key.
    pub fn rank(self, cost: &Cost, inclusive: &Cost) -> impl Ord + use<> {
        match self {
            SortKey::Latency | SortKey::Exposed => (cost.latency, inclusive.latency),
            SortKey::Inclusive => (inclusive.latency, cost.latency),
            // The bits of floats that are not negative order as the floats do.
            SortKey::Mean => (cost.mean_latency().unwrap_or(0.0).to_bits(), cost.latency),
            SortKey::Stall => (cost.stall, cost.latency),
            SortKey::Idle => (cost.idle, cost.latency),
            SortKey::Hits => (cost.hits, cost.latency),
        }
    }
}

/// What an [`Entry`] is the cost of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Subject {
    /// An instruction.
    Instruction(RowId),
    /// A source file and a line.
    Line(Arc<str>, u32),
    /// The instructions that have no source line.
    NoLine,
    /// A function, by its demangled name.
    Function(Arc<str>),
    /// A kind of instruction.
    Category(Category),
    /// A kernel, by its name.
    Kernel(Arc<str>),
    /// The instructions with this mnemonic.
    Mnemonic(Arc<str>),
}

/// One row of a [`Breakdown`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What it is about.
    pub subject: Subject,
    /// Its own cost. No instruction counts in two entries.
    pub cost: Cost,
    /// The same with everything that was inlined into it.
    pub inclusive: Cost,
    /// The latency and idle cycles of its own cost in which the SIMD did no other work, after
    /// [`Breakdown::with_exposed`].
    pub exposed: Option<u64>,
}

/// The costs of one kernel under one [`Grouping`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breakdown {
    /// How it is grouped.
    pub grouping: Grouping,
    /// The entries.
    pub entries: Vec<Entry>,
    /// How many entries were left out.
    pub left_out: usize,
    /// Their own cost.
    pub left_out_cost: Cost,
}

impl Breakdown {
    /// Groups everything that was hit, in order of subject.
    pub fn new(kernel: &KernelProfile, listing: &Listing, grouping: Grouping) -> Breakdown {
        let flat = |subject, cost| Entry { subject, cost, inclusive: cost, exposed: None };
        let entries = match grouping {
            Grouping::Instruction => kernel
                .rows
                .iter()
                .map(|(row, cost)| flat(Subject::Instruction(*row), *cost))
                .collect(),
            Grouping::Category => kernel
                .categories
                .iter()
                .map(|(kind, cost)| flat(Subject::Category(*kind), *cost))
                .collect(),
            Grouping::Kernel => vec![flat(Subject::Kernel(kernel.name.clone()), kernel.total)],
            Grouping::Mnemonic => over_stacks(kernel, |row| vec![mnemonic(listing, row)]),
            Grouping::Line => over_stacks(kernel, |row| lines(listing, row)),
            Grouping::Function => over_stacks(kernel, |row| functions(kernel, listing, row)),
        };
        Breakdown { grouping, entries, left_out: 0, left_out_cost: Cost::default() }
    }

    /// `count` instructions around `centre` in order of address, also ones that never ran.
    pub fn around(
        kernel: &KernelProfile,
        listing: &Listing,
        centre: RowId,
        count: usize,
    ) -> Breakdown {
        let within =
            listing.symbol_of(centre).map_or(0..listing.rows().len(), |symbol| symbol.rows.clone());
        let first = centre
            .index()
            .saturating_sub(count / 2)
            .min(within.end.saturating_sub(count))
            .max(within.start);
        let shown = first..first.saturating_add(count).min(within.end);
        let entry = |index| {
            let found = kernel.rows.binary_search_by_key(&RowId::new(index), |(row, _)| *row);
            let cost = found.map(|at| kernel.rows[at].1).unwrap_or_default();
            Entry {
                subject: Subject::Instruction(RowId::new(index)),
                cost,
                inclusive: cost,
                exposed: None,
            }
        };
        let others = kernel.rows.iter().filter(|(row, _)| !shown.contains(&row.index()));
        Breakdown {
            grouping: Grouping::Instruction,
            left_out: others.clone().count(),
            left_out_cost: others.map(|(_, cost)| *cost).sum(),
            entries: shown.map(entry).collect(),
        }
    }

    /// Ranks the entries and keeps the first `count`. Equal ones keep their order.
    pub fn top(mut self, key: SortKey, count: usize) -> Breakdown {
        self.entries.sort_by_key(|entry| {
            let exposed = entry.exposed.filter(|_| key == SortKey::Exposed);
            std::cmp::Reverse((exposed, key.rank(&entry.cost, &entry.inclusive)))
        });
        for entry in self.entries.drain(count.min(self.entries.len())..) {
            self.left_out += 1;
            self.left_out_cost += entry.cost;
        }
        self
    }
}

/// Charges each row to the first subject of its stack, and inclusively to each distinct one.
fn over_stacks(kernel: &KernelProfile, stack_of: impl Fn(RowId) -> Vec<Subject>) -> Vec<Entry> {
    let mut sums = BTreeMap::<Subject, (Cost, Cost)>::new();
    for (row, cost) in &kernel.rows {
        let mut stack = stack_of(*row);
        sums.entry(stack[0].clone()).or_default().0 += *cost;
        stack.sort();
        stack.dedup();
        stack.into_iter().for_each(|subject| sums.entry(subject).or_default().1 += *cost);
    }
    sums.into_iter()
        .map(|(subject, (cost, inclusive))| Entry { subject, cost, inclusive, exposed: None })
        .collect()
}

fn mnemonic(listing: &Listing, row: RowId) -> Subject {
    Subject::Mnemonic(wavelens_machine::text::mnemonic(&listing[row].text).into())
}

fn lines(listing: &Listing, row: RowId) -> Vec<Subject> {
    let frames = listing[row].source.frames().iter();
    let lines: Vec<_> =
        frames.filter_map(|frame| Some(Subject::Line(frame.file.clone(), frame.line?))).collect();
    if lines.is_empty() { vec![Subject::NoLine] } else { lines }
}

/// The inlined functions, the symbol that holds them, and the kernel that called it.
fn functions(kernel: &KernelProfile, listing: &Listing, row: RowId) -> Vec<Subject> {
    let (frames, symbol) = (listing[row].source.frames(), listing.symbol_of(row));
    // The outermost frame is the symbol, which debug information may spell differently.
    let inlined = &frames[..frames.len().saturating_sub(symbol.is_some().into())];
    let names = inlined.iter().filter_map(|frame| frame.function.as_ref());
    names
        .chain(symbol.map(|symbol| symbol.name()))
        .chain([&kernel.name])
        .cloned()
        .map(Subject::Function)
        .collect()
}
