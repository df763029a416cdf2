//! Real loops beside their floors and their prediction with ideal memory.

use std::path::Path;

use wavelens_analysis::explain::{Modelling, Options};

use super::open;

/// The cycles of one iteration of a traced loop.
#[derive(Clone, Copy, Debug)]
pub struct RealLoop {
    /// Its dispatch.
    pub dispatch: Option<u64>,
    /// Its number.
    pub number: u32,
    /// The least in the trace.
    pub fastest_cycles: f64,
    /// The mean in the trace.
    pub mean_cycles: f64,
    /// The highest of its floors.
    pub floor_cycles: f64,
    /// The model's mean when every load hits the first cache.
    pub ideal_cycles: f64,
}

/// The loops of a capture that repeated in whole waves.
pub fn loops(capture: &Path) -> Vec<RealLoop> {
    let mut all = Vec::new();
    for dispatch in open(capture).dispatches() {
        let explained = dispatch.explain(&Options::modelled(Modelling::None)).kernels;
        for (kernel, predicted) in explained.iter().zip(dispatch.predict(&Default::default())) {
            let ideal = predicted.iter().flat_map(|predicted| &predicted.loops);
            all.extend(ideal.filter_map(|ideal| {
                let real = kernel.loops.iter().find(|real| real.addresses == ideal.addresses)?;
                Some(RealLoop {
                    dispatch: dispatch.number(),
                    number: real.number,
                    fastest_cycles: real.iteration_cycles?.min as f64,
                    mean_cycles: real.mean_iteration_cycles,
                    floor_cycles: ideal.floor_cycles,
                    ideal_cycles: ideal.mean_iteration_cycles,
                })
            }));
        }
    }
    all
}
