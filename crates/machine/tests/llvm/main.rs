//! Holds the crate's facts against answers that LLVM gives.

mod facts;
mod registers;
