//! What a kernel will take, from its code alone.
//!
//! ```no_run
//! use wavelens_analysis::predict::{self, Options};
//!
//! for kernel in predict::file("gemm.s".as_ref(), &Options::default(), |_| true)? {
//!     for each in &kernel.loops {
//!         println!("loop {}: {:.0} cycles", each.number, each.mean_iteration_cycles);
//!     }
//! }
//! # Ok::<(), predict::Error>(())
//! ```
//!
//! `input` reads assembly and code objects, `launch` makes up waves for them with `occupancy` and
//! `trips`, and `traced` takes the waves of a capture instead. Either way `summary` runs them on the model.

mod error;
mod input;
mod launch;
mod like;
mod occupancy;
mod summary;
mod traced;
mod trips;
mod workgroups;

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
pub use wavelens_machine::model::{Cause, Conditions, DramLimit, DramTraffic, Floor, Floors, Way};

pub use error::Error;
pub use input::holds_code;
pub use like::Like;

use crate::Source;

/// What to assume.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The GPU, for assembly that does not name it, or to choose among those of a bundle.
    pub gpu: Option<String>,
    /// In place of what the kernel's resources allow, or of what a capture had.
    pub waves_per_simd: Option<u32>,
    /// The cycles from a vector load to the end of the wait for it, in place of a cache hit's.
    pub memory_latency_cycles: Option<u32>,
    /// A capture of an earlier build.
    pub like: Option<Like>,
}

/// What the model expects of one kernel.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KernelPrediction {
    /// Its name.
    pub name: Arc<str>,
    /// The GPU that was modelled.
    pub gpu: &'static str,
    /// Whether the model has been held against traces of that GPU.
    pub is_calibrated: bool,
    /// All that the code does not say, in whole sentences.
    pub assumptions: Vec<String>,
    /// The waves that share a SIMD.
    pub waves_per_simd: f64,
    /// How memory behaves.
    pub memory: Conditions,
    /// The mean life of a wave.
    pub cycles_per_wave: f64,
    /// Where that goes, costliest first. Iterations that were left out of the run are not in it.
    pub causes: Vec<CauseCycles>,
    /// Its loops, in order of address.
    pub loops: Vec<Loop>,
    /// Its instructions, in order of address.
    pub instructions: Vec<Instruction>,
}

/// The mean cycles that are put down to one cause.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CauseCycles {
    /// The cause.
    pub cause: Cause,
    /// The cycles.
    pub cycles: f64,
}

/// What the model expects of a loop.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Loop {
    /// Its number, from 1 in order of address.
    pub number: u32,
    /// The number of the loop around it.
    pub parent: Option<u32>,
    /// Whether it is the loop in whose own instructions the waves spend most time.
    pub is_main: bool,
    /// The lowest and the highest address of its instructions.
    pub addresses: [u64; 2],
    /// The lines of those two in the assembly.
    pub lines: Option<[usize; 2]>,
    /// The iterations of each visit.
    pub trips: f64,
    /// The cycles of a wave's iteration, once the loop is under way.
    pub mean_iteration_cycles: f64,
    /// The highest of `floors`.
    pub floor_cycles: f64,
    /// Which one that is.
    pub binding_floor: Floor,
    /// The least that an iteration could take, by each limit of the machine alone.
    pub floors: Floors,
    /// Where an iteration's cycles go, costliest first.
    pub causes: Vec<CauseCycles>,
    /// A mean iteration, in the order in which its instructions first run.
    pub schedule: Vec<Scheduled>,
}

/// An instruction within a mean iteration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scheduled {
    /// Its place in [`KernelPrediction::instructions`].
    pub instruction: usize,
    /// When it issues, from the turn after the previous iteration's last.
    pub cycle: f64,
}

/// What the model expects of an instruction.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Instruction {
    /// Its address. In assembly, addresses are worked out from the lengths of the instructions.
    pub address: u64,
    /// Its text.
    pub instruction: Arc<str>,
    /// Its line in the assembly.
    pub line: Option<usize>,
    /// Its place in the source.
    pub source: Source,
    /// The number of the innermost loop around it.
    #[serde(rename = "loop")]
    pub in_loop: Option<u32>,
    /// When the first wave first issues it. For a wait or a barrier, when that lets it pass.
    pub issue_cycle: Option<u64>,
    /// How long after the turn of its predecessor that is, with the cause of most of it.
    pub issue_delay: Option<CauseCycles>,
    /// The same delay on average.
    pub mean_delay_cycles: f64,
    /// The cause of most of that.
    pub cause: Option<Cause>,
    /// The way that is assumed, for a branch that neither closes nor leaves a loop.
    pub branch: Option<Way>,
}

/// Predicts the kernels of assembly text, a code object, a bundle or a program, as far as `wanted`
/// accepts their names, mangled or not.
pub fn file(
    path: &Path,
    options: &Options,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<KernelPrediction>, Error> {
    let kernels = input::read(path, options, &wanted).map_err(|failure| failure.in_file(path))?;
    Ok(crate::parallel::map(&kernels, |kernel| launch::predict(kernel, options)))
}

impl KernelPrediction {
    /// The loop in whose own instructions the waves spend most time.
    pub fn main_loop(&self) -> Option<&Loop> {
        self.loops.iter().find(|each| each.is_main)
    }
}
