//! The list of dispatches, and what is wrong with them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use wavelens_analysis::{Capture, Dispatch, Health, Issue, IssueKind, Origin};

use super::budget;
use super::data::{FORMAT_VERSION, NAME_WIDTH, page_data};
use crate::compare::telling_folders;
use crate::text::{self, counted};

page_data! {
    pub(super) struct Index {
        format_version: u32,
        /// The capture's, then the baseline's.
        dispatches: Vec<Listed>,
        /// The dispatch to open first.
        pub first: usize,
        has_diff: bool,
        /// Whether some dispatches may be builds of one kernel.
        pub has_ranking: bool,
        /// Whether they come from several captures, so that the page opens on their ranking.
        has_several_captures: bool,
        /// Gravest first.
        warnings: Vec<Warning>,
    }

    struct Listed {
        /// What a link calls it. It stays when dispatches are added.
        key: String,
        label: String,
        kernel: Option<String>,
        /// How much it holds.
        size: String,
        /// `partial`, `totals only` or the like.
        mark: Option<&'static str>,
    }

    /// The same warning of several dispatches is one.
    struct Warning {
        /// Whole sentences, with the remedy.
        text: String,
        files: Vec<String>,
        makes_partial: bool,
        /// None if it is about the capture as a whole.
        dispatches: Vec<usize>,
    }
}

/// Whether `report` and the page's first screen say it.
pub(super) fn is_warning(issue: &Issue) -> bool {
    !issue.kind.is_note()
        || matches!(issue.kind, IssueKind::TotalsOnly | IssueKind::ContextSwitches)
}

/// The message and the remedy, without the files.
pub(super) fn sentences(issue: &Issue) -> String {
    let (first, rest) = issue.message.split_at_checked(1).unwrap_or(("", &issue.message));
    // A message may start with the name of a file or an option, which must stay as it is.
    let is_word = rest.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    let first = if is_word { first.to_uppercase() } else { first.to_owned() };
    format!("{first}{rest}. {}", issue.advice.as_deref().unwrap_or_default()).trim_end().to_owned()
}

impl Index {
    pub(super) fn new(capture: &Capture, baseline: Option<&Capture>) -> Index {
        let sides = match baseline {
            Some(baseline) => vec![(capture, Some("after")), (baseline, Some("before"))],
            None => vec![(capture, None)],
        };
        let own = capture.dispatches();
        // One run can keep its raw traces a folder below the totals of another dispatch.
        let folders: BTreeSet<_> = own.iter().map(|it| it.location().with_file_name("")).collect();
        let has_several_captures =
            folders.iter().zip(folders.iter().skip(1)).any(|(one, next)| !next.starts_with(one));
        let mut names = BTreeSet::new();
        let mut kernels = own.iter().flat_map(|dispatch| &dispatch.profile().kernels);
        let repeats_a_name = kernels.any(|kernel| !names.insert(&kernel.name));
        Index {
            format_version: FORMAT_VERSION,
            dispatches: sides.iter().flat_map(|(capture, side)| list(capture, *side)).collect(),
            first: first(own),
            has_diff: baseline.is_some(),
            has_ranking: has_several_captures || repeats_a_name,
            has_several_captures,
            warnings: warnings(sides.iter().map(|(capture, _)| *capture)),
        }
    }
}

/// The costliest dispatch among those with waves, if there are any.
fn first(dispatches: &[Dispatch]) -> usize {
    let rank = |dispatch: &Dispatch| {
        let latency = super::code::total(dispatch).latency;
        (budget::instructions(dispatch).sum::<u64>() > 0, latency)
    };
    let all = dispatches.iter().enumerate().rev();
    all.max_by_key(|(_, dispatch)| rank(dispatch)).map_or(0, |(number, _)| number)
}

fn list(capture: &Capture, side: Option<&str>) -> Vec<Listed> {
    let dispatches = capture.dispatches();
    let locations: Vec<_> = dispatches.iter().map(Dispatch::location).collect();
    let mut namesakes = BTreeMap::<_, usize>::new();
    dispatches.iter().for_each(|it| *namesakes.entry(text::dispatch_label(it)).or_default() += 1);
    let mut keys = BTreeSet::new();
    let listed = |((dispatch, folder), location): ((&Dispatch, String), &PathBuf)| {
        let (name, profile) = (text::dispatch_label(dispatch), dispatch.profile());
        let run = || text::base_name(&location.to_string_lossy()).to_owned();
        let place = (namesakes[&name] > 1).then(|| if folder.is_empty() { run() } else { folder });
        let parts = [place.as_deref(), Some(&name), side].into_iter().flatten();
        let label = parts.collect::<Vec<_>>().join(", ");
        let mut key = label.replace("dispatch ", "").replace(", ", "-");
        if !keys.insert(key.clone()) {
            key = format!("{key}-{}", run());
        }
        let costliest = profile.kernels.iter().max_by_key(|kernel| kernel.total.latency);
        let marks = [
            ("partial", profile.health.is_partial()),
            ("totals only", profile.origin == Origin::Totals),
            ("warning", profile.health.issues().iter().any(is_warning)),
        ];
        Listed {
            key,
            label,
            kernel: costliest.map(|kernel| text::short_name(&kernel.name, NAME_WIDTH)),
            size: match super::code::total(dispatch).hits {
                0 => "no instructions".to_owned(),
                hits => counted(hits, "instruction"),
            },
            mark: marks.into_iter().find_map(|(mark, applies)| applies.then_some(mark)),
        }
    };
    dispatches.iter().zip(telling_folders(&locations)).zip(&locations).map(listed).collect()
}

fn warnings<'a>(captures: impl Iterator<Item = &'a Capture> + Clone) -> Vec<Warning> {
    let mut all = BTreeMap::<_, Warning>::new();
    let mut add = |health: &Health, dispatch: Option<usize>| {
        for issue in health.issues().iter().filter(|issue| is_warning(issue)) {
            let (text, makes_partial) = (sentences(issue), issue.kind.makes_partial());
            let warning =
                all.entry((!makes_partial, issue.kind, text.clone())).or_insert(Warning {
                    text,
                    files: Vec::new(),
                    makes_partial,
                    dispatches: Vec::new(),
                });
            warning.files.extend(issue.files.iter().map(|file| file.display().to_string()));
            warning.dispatches.extend(dispatch);
        }
    };
    captures.clone().for_each(|capture| add(capture.health(), None));
    for (number, dispatch) in captures.flat_map(Capture::dispatches).enumerate() {
        add(&dispatch.profile().health, Some(number));
    }
    all.into_values().collect()
}
