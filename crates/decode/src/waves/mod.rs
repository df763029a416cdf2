//! Turns tokens into waves and the other records.

mod body;
mod delivery;
pub(crate) mod gfx9;
pub(crate) mod rdna;

pub use body::MAX_WAVE_INSTRUCTIONS;
pub(crate) use body::WaveBody;
pub(crate) use delivery::{Buffers, Delivery};
