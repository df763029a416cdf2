//! The model, through its public interface.

mod diff;
mod explain;
mod fold;
mod tally;
