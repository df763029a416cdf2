//! `wavelens stats`.

use std::cmp::Reverse;

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rayon::prelude::*;
use wavelens_analysis::explain::RowFigures;
use wavelens_analysis::{
    Breakdown, Dispatch, Grouping, Health, KernelProfile, Listing, RowId, SortKey,
};
use wavelens_output::stats::{self, DispatchStats, Stats};
use wavelens_output::text::{counted, dispatch_label};
use wavelens_output::{Overview, Page};

use crate::exit::{self, Exit};
use crate::input::{Address, CaptureArgs, KernelFilter};
use crate::output::{self, OutputArgs};

/// By default, a table has at most this many dispatches, and its kernels share this many rows.
const DISPATCHES_SHOWN: usize = 6;
const ROWS_SHOWN: usize = 40;
const ROWS_FOR_A_KERNEL: std::ops::RangeInclusive<usize> = 5..=25;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    capture: CaptureArgs,

    #[command(flatten)]
    pub(crate) filter: KernelFilter,

    /// What to add costs up by
    #[arg(long, value_parser = one_of(stats::GROUPINGS), default_value = "instruction")]
    by: Grouping,

    /// What to rank rows by
    #[arg(long, value_parser = one_of(stats::SORT_KEYS), default_value = "latency", conflicts_with = "around")]
    sort: SortKey,

    /// Add the exposed cycles also to a large capture, where they take a second pass
    #[arg(long)]
    exposed: bool,

    /// Rows for each kernel, or 0 for all [default: a screenful in a table, otherwise all]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Show the instructions around this address, in program order
    #[arg(long, value_name = "[OBJECT:]ADDRESS", value_parser = Address::parse)]
    around: Option<Address>,

    /// The form of the output; csv by instruction is rocprofv3's stats file
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,

    #[command(flatten)]
    output: OutputArgs,
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(|given| {
        choices
            .iter()
            .find(move |(name, _)| *name == given)
            .map(|(_, value)| *value)
            .ok_or("unknown")
    })
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Table,
    Csv,
    Json,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    args.check()?;
    let capture = args.capture.profile()?;
    exit::ensure_readable(&capture)?;
    let selected = args.filter.select(capture.dispatches())?;
    let judged: Vec<_> = selected.iter().map(|(dispatch, _)| *dispatch).collect();
    let overview = Overview::of(
        selected.iter().map(|(dispatch, kernels)| (*dispatch, kernels.iter().copied())),
    );
    let (stats, left_out) = args.answer(selected, capture.health())?;
    args.output.write(|out, look| match args.format {
        Format::Csv => stats::write_csv(out, &stats),
        Format::Json => stats::write_json(out, &stats),
        Format::Table => {
            let mut page = Page::new(out, look);
            overview.write(&mut page)?;
            stats::write_table(&mut page, &stats)?;
            left_out.iter().try_for_each(|remark| page.paragraph(remark))
        }
    })?;
    if args.format == Format::Csv {
        args.comment_on_csv(&stats);
    }
    Ok(Exit::of(&capture, judged))
}

type Selection<'a> = Vec<(&'a Dispatch, Vec<&'a KernelProfile>)>;

impl Args {
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        if self.around.is_some() && (self.by != Grouping::Instruction || self.format == Format::Csv)
        {
            return Err(exit::usage("--around needs --by instruction, as a table or as JSON"));
        }
        if self.asks_for_exposed() && !self.can_show_exposed() {
            return Err(exit::usage(
                "exposed cycles need --by instruction, line, function or mnemonic, as a table or as JSON",
            ));
        }
        Ok(())
    }

    /// The ranked rows, and a remark on what they leave out.
    pub(crate) fn answer<'a>(
        &self,
        mut selected: Selection<'a>,
        health: &'a Health,
    ) -> anyhow::Result<(Stats<'a>, Option<String>)> {
        for (_, kernels) in &mut selected {
            kernels.sort_by_key(|kernel| Reverse(self.sort.rank(&kernel.total, &kernel.total)));
        }
        let (selected, left_out) = self.narrow(selected)?;

        let rows = self.rows(selected.iter().map(|(_, kernels)| kernels.len()).sum());
        let is_cheap = || stats::exposed_is_cheap(selected.iter().map(|(dispatch, _)| *dispatch));
        let shows_exposed = self.can_show_exposed() && (self.asks_for_exposed() || is_cheap());
        let with_rows = |(dispatch, kernels)| {
            DispatchStats::new(dispatch, kernels, shows_exposed, |kernel, figures| {
                self.breakdown(dispatch, kernel, figures, rows)
            })
        };
        let dispatches = selected.into_par_iter().map(with_rows).collect();
        Ok((Stats { grouping: self.by, dispatches, health }, left_out))
    }

    fn asks_for_exposed(&self) -> bool {
        self.exposed || self.sort == SortKey::Exposed
    }

    fn can_show_exposed(&self) -> bool {
        self.format != Format::Csv && stats::has_exposed(self.by)
    }

    /// How many rows each of `kernels` kernels gets.
    fn rows(&self, kernels: usize) -> usize {
        let is_for_a_screen = self.format == Format::Table && self.by != Grouping::Category;
        match self.top {
            Some(rows @ 1..) => rows,
            None if is_for_a_screen || self.around.is_some() => (ROWS_SHOWN / kernels.max(1))
                .clamp(*ROWS_FOR_A_KERNEL.start(), *ROWS_FOR_A_KERNEL.end()),
            _ => usize::MAX,
        }
    }

    /// Keeps the kernels that have `--around`'s address, or the costliest dispatches of a long
    /// table. Also gives a remark on what that left out.
    fn narrow<'a>(
        &self,
        mut selected: Selection<'a>,
    ) -> anyhow::Result<(Selection<'a>, Option<String>)> {
        if self.around.is_some() && selected.iter().any(|(_, kernels)| !kernels.is_empty()) {
            for (dispatch, kernels) in &mut selected {
                kernels.retain(|kernel| self.centre(dispatch.listing(), kernel).is_some());
            }
            selected.retain(|(_, kernels)| !kernels.is_empty());
            ensure!(!selected.is_empty(), "--around: no traced kernel has code at that address");
        }
        let limit = match (self.by, self.top) {
            (Grouping::Kernel, Some(limit @ 1..)) => limit,
            (Grouping::Kernel, None) if self.format == Format::Table => ROWS_SHOWN,
            (_, None) if self.format == Format::Table => DISPATCHES_SHOWN,
            _ => usize::MAX,
        };
        if selected.len() <= limit && self.by != Grouping::Kernel {
            return Ok((selected, None));
        }
        selected.sort_by_cached_key(|(_, kernels)| {
            let cost = kernels.iter().map(|kernel| kernel.total).sum();
            Reverse(self.sort.rank(&cost, &cost))
        });
        let rest = selected.split_off(limit.min(selected.len()));
        let has_warning = |dispatch: &Dispatch| {
            dispatch.profile().health.issues().iter().any(|issue| !issue.kind.is_note())
        };
        let remark = format!(
            "Left out: {}, {} with warnings. --by kernel lists them, --dispatch and --kernel pick some, and --top 0 shows all.",
            counted(rest.len() as u64, "cheaper dispatch"),
            rest.iter().filter(|(dispatch, _)| has_warning(dispatch)).count(),
        );
        Ok((selected, (!rest.is_empty()).then_some(remark)))
    }

    /// The row of `--around`, if it is in a symbol that the kernel ran.
    fn centre(&self, listing: &Listing, kernel: &KernelProfile) -> Option<RowId> {
        let address = self.around?;
        kernel.rows.iter().find_map(|(ran, _)| {
            let row = listing.row_containing(address.in_object(listing[*ran].pc.code_object))?;
            (listing.symbol_of(row) == listing.symbol_of(*ran)).then_some(row)
        })
    }

    fn breakdown(
        &self,
        dispatch: &Dispatch,
        kernel: &KernelProfile,
        figures: &[RowFigures],
        rows: usize,
    ) -> Breakdown {
        let listing = &dispatch.profile().listing;
        if let Some(centre) = self.centre(listing, kernel) {
            return Breakdown::around(kernel, listing, centre, rows)
                .with_exposed(kernel, listing, figures);
        }
        // Without code the rows are categories, which are few.
        let rows = if kernel.rows.is_empty() && self.top.is_none() { usize::MAX } else { rows };
        stats::breakdown(kernel, listing, figures, self.by).top(self.sort, rows)
    }

    /// Says on standard error what a CSV file has no place for.
    fn comment_on_csv(&self, stats: &Stats<'_>) {
        output::issues_to_stderr(stats.health.issues());
        for DispatchStats { dispatch, kernels } in &stats.dispatches {
            let health = &dispatch.profile().health;
            let worth_saying = |issue: &&wavelens_analysis::Issue| {
                issue.kind != wavelens_analysis::IssueKind::NoSourceLines
            };
            if stats.dispatches.len() > 1
                && health.issues().iter().any(|issue| worth_saying(&issue))
            {
                exit::say(&format!("{}:", dispatch_label(dispatch)));
            }
            output::issues_to_stderr(health.issues().iter().filter(worth_saying));
            if kernels.iter().any(|(_, rows)| rows.grouping != stats.grouping) {
                exit::say(
                    "warning: PARTIAL RESULT: kernels without code have no rows; use --by category",
                );
            }
        }
        if self.by == Grouping::Instruction && stats.dispatches.len() > 1 {
            let dispatches = counted(stats.dispatches.len() as u64, "dispatch");
            exit::say(&format!(
                "note: the rows of {dispatches} follow each other; --dispatch picks one"
            ));
        }
        if self.by == Grouping::Instruction && self.top.is_some_and(|rows| rows > 0) {
            exit::say("note: the stats file always has all its rows, so --top does not apply");
        }
    }
}
