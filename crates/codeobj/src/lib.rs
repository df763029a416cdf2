//! Reads AMD GPU code objects: symbols, instructions, source lines and kernel resources.
//!
//! ```no_run
//! use wavelens_codeobj::CodeObject;
//!
//! let object = CodeObject::open("kernels.hsaco")?;
//! for symbol in object.symbols() {
//!     println!("{}", symbol.display_name());
//!     for instruction in object.instructions(symbol)? {
//!         println!("  {}  ; {}", instruction.text, object.source_at(instruction.address)?);
//!     }
//! }
//! # Ok::<(), wavelens_codeobj::Error>(())
//! ```
//!
//! - [`CodeObject`] is one ELF image, addressed by ELF virtual address.
//! - [`Container`] finds the images in an offload bundle or a host binary.
//! - [`LoadedCodeObject`] places one at an address, and [`CodeObjectSet`] translates absolute
//!   addresses across many through a [`RangeTable`].
//!
//! Symbols, metadata, DWARF and the disassembler are each loaded on first use. Every type is
//! `Send` and `Sync`. The crate starts no thread or process, prints nothing and keeps no global
//! state on the heap, so it is safe inside a library that its host may unload.

mod bundle;
mod code_object;
mod demangle;
mod descriptor;
mod disasm;
mod elf;
mod error;
mod gpu;
mod lines;
mod loaded;
mod metadata;
mod ranges;
mod read;
mod symbols;
mod uri;

pub use bundle::Container;
pub use code_object::CodeObject;
pub use demangle::demangle;
pub use descriptor::KernelDescriptor;
pub use disasm::Instruction;
pub use error::{Error, ErrorKind, Result};
pub use lines::Frame;
pub use loaded::{CodeObjectSet, LoadedCodeObject};
pub use metadata::KernelMetadata;
pub use ranges::{AddressRange, RangeTable};
pub use symbols::Symbol;
pub use uri::Uri;
