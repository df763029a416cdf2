//! Turns tokens into waves and the other records.

mod body;
mod columns;
mod delivery;
pub(crate) mod gfx9;
pub(crate) mod rdna;
mod residents;

pub use body::MAX_WAVE_INSTRUCTIONS;
pub(crate) use body::WaveBody;
pub(crate) use delivery::{Buffers, Delivery};

/// Builds a large array on the heap, since a client's thread may have a small stack.
fn boxed_array<T, const N: usize>(element: impl FnMut() -> T) -> Box<[T; N]> {
    let elements: Box<[T]> = std::iter::repeat_with(element).take(N).collect();
    elements.try_into().unwrap_or_else(|_| unreachable!("there are N elements"))
}
