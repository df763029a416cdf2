//! Reads buffer files that are built here, whole and damaged, and the JSON made from them.

mod buffers;
mod builder;
mod json;
