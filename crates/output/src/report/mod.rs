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
//! | `index` | JSON: the format version and the dispatches | `mod` |
//! | `diff` | JSON: the comparison with a baseline | `diff` |
//! | `D` | JSON: dispatch D's code, costs, explanation, curves and list of waves | `dispatch` |
//! | `D-overview` | Numbers: all its waves, in coarse blocks | `waves` |
//! | `D-E-N` | Numbers: the instructions of some waves of engine E | `waves` |
//!
//! `viewer/src/data` reads them.

mod budget;
mod code;
mod diff;
mod dispatch;
mod explanation;
mod html;
mod part;
mod sources;
mod waves;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use wavelens_analysis::{Capture, Dispatch, Health};

use crate::text;
use part::Part;

/// Changes with any part. `viewer/src/data/format.ts` has the same number.
const FORMAT_VERSION: u32 = 1;
const NAME_WIDTH: usize = 70;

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
}

/// Writes a page that needs no other file.
pub fn write(out: &mut dyn Write, capture: &Capture, options: &Options<'_>) -> io::Result<Written> {
    let contents = Contents::new(capture, options);
    html::start(out, html::Parts::Embedded)?;
    contents.shared_parts().iter().try_for_each(|part| html::embed(out, part))?;
    // The page can paint as soon as the browser has read the dispatch that it opens on.
    let first = contents.first();
    let others = (0..contents.dispatches.len()).filter(|number| *number != first);
    let budgets = budget::share(&contents.dispatches, options.max_instructions);
    let mut written = Written::default();
    for number in std::iter::once(first).chain(others).take(budgets.len()) {
        let built =
            dispatch::build(number, contents.dispatches[number], options, Some(&budgets[number]));
        built.parts.iter().try_for_each(|part| html::embed(out, part))?;
        written.waves_left_out += built.waves_left_out;
    }
    html::end(out).map(|()| written)
}

/// The same page for a server. The parts of a dispatch are made when the first is asked for.
#[derive(Debug)]
pub struct Site<'a> {
    contents: Contents<'a>,
    parts: HashMap<String, Vec<u8>>,
}

impl<'a> Site<'a> {
    /// The site of a capture, with the dispatch that it opens on ready.
    pub fn new(capture: &'a Capture, options: &'a Options<'a>) -> Site<'a> {
        let contents = Contents::new(capture, options);
        let mut site = Site { parts: contents.shared_parts().into_iter().collect(), contents };
        site.prepare(site.contents.first());
        site
    }

    fn prepare(&mut self, number: usize) {
        let Contents { dispatches, options, .. } = &self.contents;
        if let Some(dispatch) = dispatches.get(number)
            && !self.parts.contains_key(&number.to_string())
        {
            self.parts.extend(dispatch::build(number, dispatch, options, None).parts);
        }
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
        if let Ok(number) = name.split('-').next()?.parse() {
            self.prepare(number);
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
}

impl<'a> Contents<'a> {
    fn new(capture: &'a Capture, options: &'a Options<'a>) -> Contents<'a> {
        let captures = || std::iter::once(capture).chain(options.baseline);
        captures().for_each(|capture| _ = capture.profiles());
        Contents {
            capture,
            options,
            dispatches: captures().flat_map(Capture::dispatches).collect(),
        }
    }

    /// The capture's costliest dispatch among those with waves, if there are any.
    fn first(&self) -> usize {
        let rank = |dispatch: &Dispatch| {
            (budget::instructions(dispatch).sum::<u64>() > 0, latency(dispatch))
        };
        let own = self.capture.dispatches().iter().enumerate().rev();
        own.max_by_key(|(_, dispatch)| rank(dispatch)).map_or(0, |(number, _)| number)
    }

    fn shared_parts(&self) -> Vec<Part> {
        let baseline = self.options.baseline;
        let entry = |(number, dispatch): (usize, &&Dispatch)| {
            let costliest =
                dispatch.profile().kernels.iter().max_by_key(|kernel| kernel.total.latency);
            let side = match baseline {
                None => "",
                Some(_) if number < self.capture.dispatches().len() => ", after",
                Some(_) => ", before",
            };
            json!({
                "label": format!("{}{side}", text::dispatch_label(dispatch)),
                "kernel": costliest.map(|kernel| text::short_name(&kernel.name, NAME_WIDTH)),
                "latency": latency(dispatch),
            })
        };
        let mut health = self.capture.health().clone();
        baseline.into_iter().for_each(|baseline| health.merge(baseline.health().clone()));
        let index = json!({
            "formatVersion": FORMAT_VERSION,
            "dispatches": self.dispatches.iter().enumerate().map(entry).collect::<Value>(),
            "first": self.first(),
            "hasDiff": baseline.is_some(),
            "issues": issues(&health),
        });
        let diff =
            baseline.map(|baseline| part::json("diff", &diff::describe(baseline, self.capture)));
        std::iter::once(part::json("index", &index)).chain(diff).collect()
    }
}

fn latency(dispatch: &Dispatch) -> u64 {
    dispatch::total(dispatch).latency
}

fn issues(health: &Health) -> Value {
    let issues = health.issues().iter();
    issues.map(|issue| json!({"isNote": issue.kind.is_note(), "text": issue.to_string()})).collect()
}
