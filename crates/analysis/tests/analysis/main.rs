//! The model, through its public interface.

mod fold;
mod tally;
