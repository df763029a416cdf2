//! Runs the command as a user does.

mod archives;
mod builds;
mod closeups;
mod code_objects;
mod corpus;
mod counters;
mod damage;
mod examples;
mod explain;
mod export;
mod faults;
mod install_decoder;
mod kept;
mod options;
mod outputs;
mod partly_copied;
mod predict;
mod predict_inputs;
mod record;
mod report;
mod side_files;
mod support;
mod trace;
mod trouble;
