//! Property tests that need the crate's insides.

mod paths;
mod round_trip;
