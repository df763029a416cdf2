//! The Rust API of release b5696d7, as a client: each item, field, variant, signature and trait.
//!
//! `scripts/freeze_api.py` wrote the modules. If one stops compiling, mend the library, not the
//! module.
// Nothing here runs, and it is spelled as a generator spells.
#![allow(dead_code, unused_imports, unused_variables, clippy::all)]

mod agent;
mod analysis;
mod codeobj;
mod decode;
mod export;
mod output;
mod tracefile;
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
mod tracer;
mod wavelens;
