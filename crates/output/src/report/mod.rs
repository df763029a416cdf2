//! The viewer: one page, with its data as named, compressed parts that are embedded or served.
//!
//! ```no_run
//! use wavelens_analysis::{Capture, OpenOptions};
//! use wavelens_output::report::{self, Options};
//!
//! let capture = Capture::open(&["capture"], &OpenOptions::default())?;
//! report::write(&mut std::io::stdout(), &capture, &Options::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Part | Content | Written by |
//! |---|---|---|
//! | `index` | JSON: the format version, the dispatches and their warnings | `index` |
//! | `diff` | JSON: the comparison with a baseline | `diff` |
//! | `ranking` | JSON: the table of `compare` | `ranking` |
//! | `diff-A-B` | JSON: the comparison of two of its rows | `diff` |
//! | `D` | JSON: dispatch D's code, costs, explanation, curves and list of waves | `dispatch` |
//! | `D-overview` | Numbers: all its waves, in coarse blocks | `waves` |
//! | `D-E-N` | Numbers: the instructions of some waves of engine E | `instructions` |
//!
//! `viewer/src/data` reads them, with types that `typescript` derives from those here.

mod budget;
mod code;
mod data;
mod diff;
mod dispatch;
mod explanation;
mod flow;
mod html;
mod index;
mod instructions;
mod main_loop;
mod part;
mod pipes;
mod ranking;
mod sources;
#[cfg(test)]
mod typescript;
mod verdict;
mod waves;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use wavelens_analysis::compare::{Variant, ranked};
use wavelens_analysis::{Capture, Dispatch, Health, Issue, diff as compare};

use index::Index;
use part::Part;

/// A file has the diffs among so many variants, since the pairs grow with the square.
const VARIANTS_WITH_DIFFS: usize = 12;

/// The default of [`Options::max_instructions`], which makes a file of some tens of megabytes.
pub const DEFAULT_MAX_INSTRUCTIONS: u64 = 20_000_000;

/// What a report holds besides its capture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The capture to compare with, as the state before.
    pub baseline: Option<&'a Capture>,
    /// Where to look for source files of which the capture has no snapshot.
    pub source_root: Option<PathBuf>,
    /// A file stops taking the instructions of further waves at about so many. A [`Site`] has all.
    pub max_instructions: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options { baseline: None, source_root: None, max_instructions: DEFAULT_MAX_INSTRUCTIONS }
    }
}

/// What became of the waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The waves whose instructions the file lacks. They still count in every total.
    pub waves_left_out: u64,
    /// The waves that it shows only in groups, since a dispatch has too many. Those count too.
    pub waves_summarised: u64,
}

/// What the page warns of on its first screen.
#[doc(hidden)]
pub fn warnings<'a>(captures: impl IntoIterator<Item = &'a Capture>) -> Vec<Issue> {
    let mut health = Health::default();
    for capture in captures {
        health.merge(capture.health().clone());
        capture.dispatches().iter().for_each(|it| health.merge(it.profile().health.clone()));
    }
    health.issues().iter().filter(|issue| index::is_warning(issue)).cloned().collect()
}

/// Writes a page that needs no other file.
pub fn write(out: &mut dyn Write, capture: &Capture, options: &Options<'_>) -> io::Result<Written> {
    let contents = Contents::new(capture, options);
    html::start(out, html::Parts::Embedded)?;
    let shared = [Some(contents.index()), contents.diff(), contents.ranking(VARIANTS_WITH_DIFFS)];
    shared.iter().flatten().try_for_each(|part| html::embed(out, part))?;
    // The page can paint as soon as the browser has read the dispatch that it opens on.
    let first = contents.index.first;
    let others = (0..contents.dispatches.len()).filter(|number| *number != first);
    let budgets = budget::share(&contents.dispatches, options.max_instructions);
    let mut written = Written::default();
    for number in std::iter::once(first).chain(others).take(budgets.len()) {
        let built = contents.dispatch(number, Some(&budgets[number]));
        built.parts.iter().try_for_each(|part| html::embed(out, part))?;
        written.waves_left_out += built.waves_left_out;
        written.waves_summarised += built.waves_summarised;
    }
    for slower in 1..contents.variants().len() {
        let faster = 0..if slower < VARIANTS_WITH_DIFFS { slower } else { 1 };
        let mut parts = faster.filter_map(|faster| contents.diff_of_variants(slower, faster));
        parts.try_for_each(|part| html::embed(out, &part))?;
    }
    html::end(out).map(|()| written)
}

/// The same page for a server. Parts are made when they are first asked for.
#[derive(Debug)]
pub struct Site<'a> {
    contents: Contents<'a>,
    parts: HashMap<String, Vec<u8>>,
}

impl<'a> Site<'a> {
    /// The site of a capture, with the dispatch that it opens on ready.
    pub fn new(capture: &'a Capture, options: &'a Options<'a>) -> Site<'a> {
        let mut site = Site { contents: Contents::new(capture, options), parts: HashMap::new() };
        site.prepare(&site.contents.index.first.to_string());
        site
    }

    fn prepare(&mut self, name: &str) -> Option<()> {
        let contents = &self.contents;
        let parts = match name.split('-').collect::<Vec<_>>()[..] {
            ["index"] => vec![contents.index()],
            ["diff"] => vec![contents.diff()?],
            ["ranking"] => vec![contents.ranking(contents.variants().len())?],
            ["diff", a, b] => vec![contents.diff_of_variants(a.parse().ok()?, b.parse().ok()?)?],
            [number, ..] => {
                let is_new = |number: &usize| {
                    *number < contents.dispatches.len()
                        && !self.parts.contains_key(&number.to_string())
                };
                contents.dispatch(number.parse().ok().filter(is_new)?, None).parts
            }
            [] => return None,
        };
        self.parts.extend(parts);
        Some(())
    }

    /// The media type and the content at a path below the site's own, which is the empty one.
    /// No path is ever taken for the name of a file.
    pub fn get(&mut self, path: &str) -> Option<(&'static str, Vec<u8>)> {
        if path.is_empty() {
            let mut page = Vec::new();
            html::start(&mut page, html::Parts::Served).and_then(|()| html::end(&mut page)).ok()?;
            return Some(("text/html; charset=utf-8", page));
        }
        let name = path.strip_prefix("part/")?;
        if !self.parts.contains_key(name) {
            self.prepare(name)?;
        }
        Some(("application/gzip", self.parts.get(name)?.clone()))
    }
}

#[derive(Debug)]
struct Contents<'a> {
    capture: &'a Capture,
    options: &'a Options<'a>,
    /// The capture's, then the baseline's.
    dispatches: Vec<&'a Dispatch>,
    index: Index,
    variants: OnceLock<Vec<Variant>>,
}

impl<'a> Contents<'a> {
    fn new(capture: &'a Capture, options: &'a Options<'a>) -> Contents<'a> {
        let captures = || std::iter::once(capture).chain(options.baseline);
        captures().for_each(|capture| _ = capture.profiles());
        Contents {
            capture,
            options,
            dispatches: captures().flat_map(Capture::dispatches).collect(),
            index: Index::new(capture, options.baseline),
            variants: OnceLock::new(),
        }
    }

    fn index(&self) -> Part {
        part::json("index", &self.index)
    }

    fn dispatch(&self, number: usize, budgets: Option<&[u64]>) -> dispatch::Built {
        dispatch::build(
            number,
            self.dispatches[number],
            self.options.source_root.as_deref(),
            budgets,
        )
    }

    fn diff(&self) -> Option<Part> {
        let (before, after) = (self.options.baseline?, self.capture);
        let [a, b] = [before, after].map(|capture| capture.map(compare::all_kernels));
        let comparison = compare::of_selected(&a, &b, Default::default());
        let sides = [(before.dispatches(), after.dispatches().len()), (after.dispatches(), 0)];
        Some(part::json("diff", &diff::describe(&comparison, sides)))
    }

    fn variants(&self) -> &[Variant] {
        let find = || ranked(Variant::with_runs(self.capture));
        if self.index.has_ranking { self.variants.get_or_init(find) } else { &[] }
    }

    fn ranking(&self, with_diffs: usize) -> Option<Part> {
        let ranking = ranking::describe(self.variants(), self.capture.dispatches(), with_diffs);
        self.index.has_ranking.then(|| part::json("ranking", &ranking))
    }

    fn diff_of_variants(&self, a: usize, b: usize) -> Option<Part> {
        let variants = self.variants();
        let comparison = compare::compare(&variants.get(a)?.runs, &variants.get(b)?.runs);
        let diff = diff::describe(&comparison, [(self.capture.dispatches(), 0); 2]);
        Some(part::json(&format!("diff-{a}-{b}"), &diff))
    }
}
