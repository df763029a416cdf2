//! Builds the C and C++ programs of `tests/clients`, and runs them on the shared library.

mod clients;
mod contract;
mod lab;
mod lifetime;
mod log;
mod records;
mod streams;
