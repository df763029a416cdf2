//! Builds small C and C++ programs, runs them with the shared library and checks their traces.
#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]

mod doubles;
mod durability;
mod lab;
mod real_hip;
mod roctx;
mod rust_api;
mod trace;
