//! Runs the command as a user does.

mod corpus;
mod kept;
mod options;
mod support;
mod trace;
mod trouble;
