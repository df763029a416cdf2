//! The picture of a kernel's main loop.

use wavelens_analysis::explain::timeline::{self, MeanIteration};

use super::data::page_data;

page_data! {
    pub(super) struct MainLoop {
        kernel: usize,
        number: u32,
        /// The SIMD that it shows.
        place: String,
        lanes: Vec<LoopLane>,
        /// Of all lanes, as steps: from this share of the iteration on, so many.
        bytes_in_flight: Vec<(f32, f32)>,
    }

    /// The mean iteration of the waves of one slot.
    struct LoopLane {
        slot: u8,
        iterations: u64,
        cycles: f64,
        /// How far the first lane is through an iteration when one starts here, if they keep step.
        phase: Option<f64>,
        /// In the order in which they run. They add up to `cycles`.
        turns: Vec<LoopTurn>,
    }

    struct LoopTurn {
        row: usize,
        /// Idle, stall and busy.
        cycles: [f32; 3],
        pipe_cycles: f32,
    }
}

pub(super) fn describe(kernel: usize, number: u32, engine: u32, mean: &MeanIteration) -> MainLoop {
    let turn = |turn: &timeline::MeanTurn| LoopTurn {
        row: turn.row.index(),
        cycles: turn.cycles.map(|cycles| cycles as f32),
        pipe_cycles: turn.pipe_cycles as f32,
    };
    let lanes = mean.lanes.iter().map(|lane| LoopLane {
        slot: lane.slot,
        iterations: lane.iterations,
        cycles: lane.cycles,
        phase: lane.phase,
        turns: lane.turns.iter().map(turn).collect(),
    });
    let place = format!("engine {engine}, CU {}, SIMD {}", mean.cu, mean.simd);
    let steps = mean.bytes_in_flight().into_iter();
    let bytes_in_flight = steps.map(|(share, bytes)| (share as f32, bytes as f32)).collect();
    MainLoop { kernel, number, place, lanes: lanes.collect(), bytes_in_flight }
}
