//! The model, through its public interface.

mod account;
mod diff;
mod elapsed;
mod explain;
mod fold;
mod layers;
mod tally;
