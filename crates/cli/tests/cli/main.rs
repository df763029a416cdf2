//! Runs the command as a user does.

mod builds;
mod code_objects;
mod corpus;
mod damage;
mod examples;
mod explain;
mod export;
mod faults;
mod install_decoder;
mod kept;
mod options;
mod record;
mod support;
mod trace;
mod trouble;
