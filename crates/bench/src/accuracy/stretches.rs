//! Straight runs of instructions that a wave had its SIMD to itself for.

use std::collections::BTreeMap;
use std::path::Path;

use wavelens_analysis::machine::{Action, Code, Unit};
use wavelens_analysis::predict::{self, Options};

use super::{Wave, Waves, open};

const LEAST_INSTRUCTIONS: usize = 16;
const LEAST_RUNS: usize = 8;
/// A longer gap is a miss in the instruction cache.
const LONGEST_GAP_CYCLES: i64 = 40;

/// Instructions with no wait, barrier, branch or scalar load among them.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// The GPU that ran them.
    pub gpu: &'static str,
    /// One on each line.
    pub text: String,
    /// The least time seen from the first issue to the last.
    pub real_cycles: u64,
}

impl Stretch {
    /// What the model makes of its text alone.
    pub fn predicted_cycles(&self) -> u64 {
        let file = tempfile::NamedTempFile::new().expect("a temporary file");
        std::fs::write(&file, &self.text).expect("room for it");
        let mut options = Options::default();
        (options.gpu, options.waves_per_simd) = (Some(self.gpu.into()), Some(1));
        let kernels =
            predict::file(file.path(), &options, |_| true).expect("instructions that ran");
        let issues: Vec<_> =
            kernels[0].instructions.iter().filter_map(|each| each.issue_cycle).collect();
        issues[issues.len() - 1] - issues[0]
    }

    /// By what share `cycles` are too many.
    pub fn error(&self, cycles: u64) -> f64 {
        cycles as f64 / self.real_cycles as f64 - 1.0
    }
}

/// The stretches of a capture.
pub fn stretches(capture: &Path) -> Vec<Stretch> {
    let mut all = Vec::new();
    for dispatch in open(capture).dispatches() {
        let (listing, target) = (dispatch.listing(), dispatch.target().target);
        let (code, mut runs) = (listing.code(target), BTreeMap::<_, Vec<i64>>::new());
        for waves in dispatch.fold(|_| Waves::new(listing), |waves| waves.all).value {
            for (rows, cycles) in waves.iter().flat_map(|wave| runs_alone(wave, &waves, &code)) {
                runs.entry(rows).or_default().push(cycles);
            }
        }
        for (rows, times) in runs.into_iter().filter(|(_, times)| times.len() >= LEAST_RUNS) {
            let lines: Vec<_> = rows.iter().map(|row| &*listing.rows()[*row].text).collect();
            let real_cycles = times.into_iter().min().unwrap_or(0) as u64;
            all.push(Stretch { gpu: target.name, text: lines.join("\n"), real_cycles });
        }
    }
    all
}

fn runs_alone(wave: &Wave, all: &[Wave], code: &Code) -> Vec<(Vec<usize>, i64)> {
    let ends_run = |(row, _): &(Option<usize>, i64)| {
        row.is_none_or(|row| {
            matches!(code[row].unit, Unit::Branch | Unit::ScalarMemory | Unit::Message)
                || matches!(code[row].action, Action::Wait(_) | Action::Barrier)
        })
    };
    let neighbours =
        all.iter().filter(|other| other.simd == wave.simd && !std::ptr::eq(*other, wave));
    let beside: Vec<_> =
        neighbours.filter(|it| it.life[0] < wave.life[1] && it.life[1] > wave.life[0]).collect();
    let runs = wave.issues.split(ends_run).filter(|run| run.len() >= LEAST_INSTRUCTIONS);
    let timed = runs.filter_map(|run| {
        let (first, last) = (run[0].1, run[run.len() - 1].1);
        let is_nop =
            |row: Option<usize>| row.is_some_and(|row| matches!(code[row].action, Action::Nop(_)));
        let missed = run
            .windows(2)
            .any(|pair| pair[1].1 - pair[0].1 > LONGEST_GAP_CYCLES && !is_nop(pair[0].0));
        let is_alone = beside.iter().all(|other| other.life[0] >= last || other.life[1] <= first);
        (is_alone && !missed)
            .then(|| (run.iter().filter_map(|(row, _)| *row).collect(), last - first))
    });
    timed.collect()
}
