//! Property tests that need the crate's insides.

mod paths;
mod pieces;
mod round_trip;
