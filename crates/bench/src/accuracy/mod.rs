//! The timing model against real captures. The benchmark prints these, and the tests bound them.

mod builds;
mod gaps;
mod loops;
mod stretches;

use std::path::{Path, PathBuf};

pub use builds::{Step, pairs, steps};
pub use gaps::{Gap, gaps};
pub use loops::{RealLoop, loops};
pub use stretches::{Stretch, stretches};
use wavelens_analysis::machine::Target;
use wavelens_analysis::machine::text::mnemonic;
use wavelens_analysis::{Capture, Fold, ListedWave, Listing, OpenOptions};

/// Every capture from hardware under `shared`.
pub fn real_captures(shared: &Path) -> Vec<PathBuf> {
    let folders =
        ["corpus", "tuning/hoist-small", "tuning/hoist-large", "tuning/ping-pong", "tuning/tiles"];
    let entries =
        folders.iter().flat_map(|folder| shared.join(folder).read_dir().into_iter().flatten());
    let mut all: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    all.retain(|path| !["generated", "README"].iter().any(|word| name(path).contains(word)));
    all.sort();
    all
}

/// Its last two parts.
pub fn name(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts[parts.len().saturating_sub(2)..].join("/").trim_end_matches(".tar.gz").to_owned()
}

/// The mean of the sizes of `errors`.
pub fn mean_error(errors: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        errors.into_iter().fold((0.0, 0.0), |(sum, count), error| (sum + error.abs(), count + 1.0));
    sum / count
}

fn open(path: &Path) -> Capture {
    // Not every capture names its GPU, but its folder does.
    let mut options = OpenOptions::default();
    options.gpu = name(path).split(['/', '-']).find_map(Target::named);
    Capture::open(&[path], &options).unwrap_or_else(|error| panic!("{error}"))
}

/// Keeps the waves of one engine, real or predicted.
struct Waves<'a> {
    listing: &'a Listing,
    all: Vec<Wave>,
}

struct Wave {
    simd: u8,
    life: [i64; 2],
    /// The row and the cycle of issue of each instruction.
    issues: Vec<(Option<usize>, i64)>,
}

impl<'a> Waves<'a> {
    fn new(listing: &'a Listing) -> Waves<'a> {
        Waves { listing, all: Vec::new() }
    }
}

impl Fold for Waves<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        let issues = wave.steps().map(|(instruction, row)| {
            let is_nop = row.is_some_and(|row| mnemonic(&self.listing[row].text) == "s_nop");
            let stall = if is_nop { 0 } else { instruction.stall() };
            (row.map(|row| row.index()), instruction.time + i64::from(stall))
        });
        self.all.push(Wave {
            simd: wave.place.simd,
            life: [wave.begin, wave.end],
            issues: issues.collect(),
        });
    }
}
