//! Real builds before and after a change, against what was foretold from the earlier one.

use std::path::Path;

use wavelens_analysis::Capture;
use wavelens_analysis::explain::{self, EditKind, Finding, KernelExplanation, Modelling};
use wavelens_analysis::predict::{Like, Options};

use super::open;

/// The steps that authors took, under `shared`.
const STEPS: [[&str; 2]; 5] = [
    ["tuning/hoist-small/before", "tuning/hoist-small/after"],
    ["corpus/gfx950-triton", "tuning/hoist-large/after"],
    ["tuning/ping-pong/0", "tuning/ping-pong/1"],
    ["tuning/ping-pong/1", "tuning/ping-pong/2"],
    ["tuning/tiles/256x128.tar.gz", "tuning/tiles/256x256.tar.gz"],
];

/// The builds of each kernel.
const SERIES: [&[&str]; 3] = [
    &[STEPS[0][0], STEPS[0][1], STEPS[1][0], STEPS[1][1], "corpus/gfx950-triton-tuned"],
    &[STEPS[2][0], STEPS[2][1], STEPS[3][1]],
    &STEPS[4],
];

/// The edit of each step, with how the first instruction that it concerns begins.
const CHANGES: [Option<(EditKind, &str)>; 5] = [
    Some((EditKind::MoveUp, "buffer_load")),
    Some((EditKind::MoveUp, "buffer_load")),
    Some((EditKind::TakeTurns, "s_barrier")),
    Some((EditKind::MoveUp, "ds_read")),
    None,
];

/// One change. A negative share is a gain.
#[derive(Debug)]
pub struct Step {
    /// The earlier and the later build.
    pub builds: [&'static str; 2],
    /// The change in the main loop's cycles per iteration.
    pub real_change: f64,
    /// The same for the later build, predicted like the earlier.
    pub predicted_change: f64,
    /// The change in elapsed cycles.
    pub elapsed_change: f64,
    /// What `explain` says of the earlier build.
    pub earlier: KernelExplanation,
    change: Option<(EditKind, &'static str)>,
}

impl Step {
    /// The rank, from 1, and the finding on the earlier build that names the author's change.
    pub fn foretelling(&self) -> Option<(usize, &Finding)> {
        let names_it = |finding: &Finding| {
            let edit = finding.edit.as_ref();
            edit.zip(self.change).is_some_and(|(edit, (kind, moved))| {
                edit.kind == kind && edit.sites[0].instruction.starts_with(moved)
            })
        };
        (1..).zip(&self.earlier.findings).find(|(_, finding)| names_it(finding))
    }
}

/// Each step, in order.
pub fn steps(shared: &Path) -> Vec<Step> {
    let step = |(builds, change): ([&'static str; 2], _)| {
        let captures = builds.map(|build| open(&shared.join(build)));
        let [earlier, later] = [0, 1].map(|side| {
            captures[side].dispatches()[0].explain(&Default::default()).kernels.remove(0)
        });
        let predicted = predicted_iteration(&captures[1], &like(&captures[0]));
        let iteration =
            |kernel: &KernelExplanation| kernel.main_loop().expect("a loop").mean_iteration_cycles;
        let elapsed =
            |kernel: &KernelExplanation| kernel.elapsed.as_ref().expect("a span").cycles as f64;
        Step {
            builds,
            real_change: iteration(&later) / iteration(&earlier) - 1.0,
            predicted_change: predicted / iteration(&earlier) - 1.0,
            elapsed_change: elapsed(&later) / elapsed(&earlier) - 1.0,
            earlier,
            change,
        }
    };
    STEPS.into_iter().zip(CHANGES).map(step).collect()
}

/// Each build of a kernel, predicted like each other one: the two, and by what share the
/// predicted iteration is too long.
pub fn pairs(shared: &Path) -> Vec<([&'static str; 2], f64)> {
    let mut all = Vec::new();
    for builds in SERIES {
        let captures: Vec<_> = builds.iter().map(|build| open(&shared.join(build))).collect();
        let likes: Vec<_> = captures.iter().map(like).collect();
        for (later, capture) in builds.iter().zip(&captures) {
            let options = explain::Options::modelled(Modelling::None);
            let kernel = capture.dispatches()[0].explain(&options).kernels.remove(0);
            let real = kernel.main_loop().expect("a loop").mean_iteration_cycles;
            for (earlier, like) in builds.iter().zip(&likes).filter(|(build, _)| *build != later) {
                all.push(([*earlier, *later], predicted_iteration(capture, like) / real - 1.0));
            }
        }
    }
    all
}

fn like(capture: &Capture) -> Options {
    let mut options = Options::default();
    options.like = Like::of(capture.dispatches());
    options
}

fn predicted_iteration(capture: &Capture, like: &Options) -> f64 {
    let kernel = capture.dispatches()[0].predict(like).remove(0).expect("code");
    kernel.main_loop().expect("a loop").mean_iteration_cycles
}
