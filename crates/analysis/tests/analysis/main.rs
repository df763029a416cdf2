//! The model, through its public interface.

mod account;
mod closeup;
mod diff;
mod elapsed;
mod explain;
mod fold;
mod layers;
mod paths;
mod real_code;
mod tally;
