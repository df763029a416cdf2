//! The profile for people.

use std::collections::BTreeSet;
use std::io;

use wavelens_analysis::{
    Breakdown, CodeOrigin, Cost, Dispatch, Entry, Grouping, Health, KernelProfile, Listing,
    Profile, Subject,
};

use super::{DispatchStats, Stats, noun};
use crate::Column::{self, Figure, Label, Name, Text};
use crate::text::{self, count, counted, percent};
use crate::{Page, Table, info};

const COST_COLUMNS: [Column; 6] = [
    Figure("latency\nshare"),
    Figure("hits"),
    Figure("total\nlatency"),
    Figure("mean\nper hit"),
    Figure("total\nstall"),
    Figure("total\nidle"),
];

/// Writes each kernel's coverage and rows, with warnings before the figures that they concern.
pub fn write_table(page: &mut Page<'_>, stats: &Stats<'_>) -> io::Result<()> {
    stats.health.issues().iter().try_for_each(|issue| page.issue(issue))?;
    if stats.grouping == Grouping::Kernel {
        write_kernels(page, stats)?;
    } else {
        stats.dispatches.iter().try_for_each(|dispatch| write_dispatch(page, dispatch))?;
    }
    let mut all = Health::default();
    stats.dispatches.iter().for_each(|each| all.merge(each.dispatch.profile().health.clone()));
    let mut notes = all.issues().iter().filter(|issue| issue.kind.is_note());
    notes.try_for_each(|note| page.issue(note))?;
    if stats.dispatches.iter().any(|dispatch| !dispatch.kernels.is_empty()) {
        page.remark("Figures are cycles, summed over the traced waves. Latency includes stall; idle is the gap before an instruction; exposed is what the SIMD's other work does not hide of both.")?;
    }
    Ok(())
}

fn write_warnings(page: &mut Page<'_>, profile: &Profile) -> io::Result<()> {
    let mut warnings = profile.health.issues().iter().filter(|issue| !issue.kind.is_note());
    warnings.try_for_each(|issue| page.issue(issue))
}

fn write_dispatch(
    page: &mut Page<'_>,
    DispatchStats { dispatch, kernels }: &DispatchStats<'_>,
) -> io::Result<()> {
    let profile = dispatch.profile();
    page.heading(&info::title(dispatch))?;
    write_warnings(page, profile)?;
    for (kernel, breakdown) in kernels {
        let mark = if profile.health.is_partial() { "[PARTIAL] " } else { "" };
        page.heading(&format!(
            "{mark}{}",
            text::short_name(&kernel.name, page.width() - mark.len())
        ))?;
        page.paragraph(&info::coverage(profile, kernel))?;
        page.line("")?;
        rows(profile, kernel, breakdown).write(page)?;
        write_left_out(page, &profile.listing, kernel, breakdown)?;
        page.line("")?;
    }
    if kernels.is_empty() { page.line("") } else { Ok(()) }
}

fn write_left_out(
    page: &mut Page<'_>,
    listing: &Listing,
    kernel: &KernelProfile,
    breakdown: &Breakdown,
) -> io::Result<()> {
    let share = |cost: &Cost| percent(cost.latency_share(&kernel.total).unwrap_or(0.0));
    if breakdown.left_out > 0 {
        let rows =
            counted(breakdown.left_out as u64, &format!("more {}", noun(breakdown.grouping)));
        let share = share(&breakdown.left_out_cost);
        page.remark(&format!(
            "Left out: {rows}, with {share} of the latency. --top N shows more, --top 0 all."
        ))?;
    }
    if breakdown.grouping == Grouping::Function && listing.origin() != CodeOrigin::CodeObjects {
        page.remark(
            "A saved listing does not name inlined functions; that takes the code object.",
        )?;
    }
    if kernel.unmatched.hits > 0 && breakdown.grouping != Grouping::Category {
        let (hits, share) =
            (counted(kernel.unmatched.hits, "unmatched execution"), share(&kernel.unmatched));
        page.paragraph(&format!(
            "In no row: {hits}, with {share} of the latency. --by category counts them."
        ))?;
    }
    Ok(())
}

fn cost_cells(cost: &Cost, whole: &Cost, profile: &Profile) -> [String; 6] {
    let if_known = |cycles| if profile.has_stall_and_idle { count(cycles) } else { "?".into() };
    [
        cost.latency_share(whole).map_or("-".into(), percent),
        count(cost.hits),
        count(cost.latency),
        cost.mean_latency().map_or("-".into(), text::mean),
        if_known(cost.stall),
        if_known(cost.idle),
    ]
}

fn rows(profile: &Profile, kernel: &KernelProfile, breakdown: &Breakdown) -> Table {
    let inclusive = [Figure("inclusive\nshare"), Figure("inclusive\nlatency")];
    let subject_columns = match breakdown.grouping {
        Grouping::Instruction => {
            vec![Figure("address"), crate::Column::Instruction, Text("source")]
        }
        Grouping::Line => [&inclusive[..], &[Label("line"), Text("folder")]].concat(),
        Grouping::Function => [&inclusive[..], &[Name("function")]].concat(),
        Grouping::Mnemonic => vec![Label("mnemonic")],
        _ => vec![Label("category")],
    };
    let listing = &profile.listing;
    let has_inlining = breakdown.entries.iter().any(|entry| entry.inclusive != entry.cost);
    let inclusive = |entry: &Entry| {
        let [share, _, latency, ..] = cost_cells(&entry.inclusive, &kernel.total, profile);
        if has_inlining || breakdown.grouping == Grouping::Function {
            [share, latency]
        } else {
            Default::default()
        }
    };
    let mut table = Table::new(
        COST_COLUMNS.into_iter().chain([Figure("total\nexposed")]).chain(subject_columns),
    );
    for entry in &breakdown.entries {
        let subject = match &entry.subject {
            Subject::Instruction(id) => {
                let row = &listing[*id];
                vec![address(listing, row.pc), row.text.to_string(), text::place(&row.source)]
            }
            Subject::Line(file, line) => {
                let name = text::base_name(file);
                let folder = file[..file.len() - name.len()].to_owned();
                [&inclusive(entry)[..], &[format!("{name}:{line}"), folder]].concat()
            }
            Subject::NoLine => [&inclusive(entry)[..], &["(no source line)".to_owned()]].concat(),
            Subject::Function(name) => [&inclusive(entry)[..], &[name.to_string()]].concat(),
            Subject::Mnemonic(name) => vec![name.to_string()],
            Subject::Category(category) => vec![category.name().to_owned()],
            _ => Vec::new(),
        };
        let exposed = entry.exposed.map(count).unwrap_or_default();
        table.push(
            cost_cells(&entry.cost, &kernel.total, profile)
                .into_iter()
                .chain([exposed])
                .chain(subject),
        );
    }
    table
}

/// An address as `--around` takes it: with its code object only if there are several.
fn address(listing: &Listing, pc: wavelens_analysis::decode::Pc) -> String {
    let object = |row: Option<&wavelens_analysis::Row>| row.map(|row| row.pc.code_object);
    if object(listing.rows().first()) == object(listing.rows().last()) {
        format!("{:#x}", pc.address)
    } else {
        format!("{}:{:#x}", pc.code_object, pc.address)
    }
}

/// One table over all dispatches, in which shares are of the whole capture.
fn write_kernels(page: &mut Page<'_>, stats: &Stats<'_>) -> io::Result<()> {
    let dispatches = || stats.dispatches.iter().map(|each| each.dispatch);
    let mut troubled = dispatches()
        .filter(|each| each.profile().health.issues().iter().any(|issue| !issue.kind.is_note()));
    troubled.try_for_each(|dispatch: &Dispatch| {
        page.heading(&info::title(dispatch))?;
        write_warnings(page, dispatch.profile())?;
        page.line("")
    })?;

    let kernels = || {
        stats
            .dispatches
            .iter()
            .flat_map(|each| each.kernels.iter().map(|(kernel, _)| (each.dispatch, *kernel)))
    };
    let whole: Cost = kernels().map(|(_, kernel)| kernel.total).sum();
    let about = [Figure("waves"), Figure("dispatch"), Label(""), Name("kernel"), Text("capture")];
    let mut numbers = BTreeSet::new();
    let is_ambiguous =
        !dispatches().all(|each| each.number().is_some_and(|number| numbers.insert(number)));
    let mut table = Table::new(COST_COLUMNS.into_iter().chain(about));
    for (dispatch, kernel) in kernels() {
        let profile = dispatch.profile();
        let about = [
            kernel.waves.map_or("?".into(), count),
            dispatch.number().map_or("?".into(), |number| number.to_string()),
            if profile.health.is_partial() { "[PARTIAL]".into() } else { String::new() },
            kernel.name.to_string(),
            if is_ambiguous { text::location(dispatch) } else { String::new() },
        ];
        table.push(cost_cells(&kernel.total, &whole, profile).into_iter().chain(about));
    }
    table.write(page)?;
    page.line("")
}
