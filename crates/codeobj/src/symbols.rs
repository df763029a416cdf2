//! The functions of a code object.

use std::collections::HashMap;

use object::{Object, ObjectSymbol, SymbolKind};

use crate::demangle;
use crate::elf::{Elf, Layout};

/// A kernel, or a function that kernels call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// The name in the symbol table, mangled if it is C++.
    pub name: String,
    /// The ELF virtual address of the first instruction.
    pub address: u64,
    /// Where that instruction is in the image.
    pub file_offset: u64,
    /// The stated size in bytes, which is 0 in assembly with no `.size` directive.
    pub size: u64,
    pub(crate) descriptor_address: Option<u64>,
}

impl Symbol {
    /// Whether the function can be dispatched, which is so if it has a kernel descriptor.
    pub fn is_kernel(&self) -> bool {
        self.descriptor_address.is_some()
    }

    /// The demangled name, if the name is mangled C++: the `Source` of rocprofv3's label row.
    pub fn demangled_name(&self) -> Option<String> {
        demangle(&self.name)
    }

    /// The demangled name, or else the name as it stands.
    pub fn display_name(&self) -> String {
        self.demangled_name().unwrap_or_else(|| self.name.clone())
    }
}

/// The function symbols in order of address, one for each address.
pub(crate) fn functions(file: &Elf, layout: &Layout) -> Vec<Symbol> {
    // A stripped object keeps only the dynamic table, and only the other has local functions.
    let defined = || {
        let all = file.dynamic_symbols().chain(file.symbols());
        all.filter(|symbol| !symbol.is_undefined())
    };
    let descriptors: HashMap<&[u8], u64> = defined()
        .filter_map(|symbol| {
            Some((symbol.name_bytes().ok()?.strip_suffix(b".kd")?, symbol.address()))
        })
        .collect();
    let mut symbols: Vec<_> = defined()
        .filter(|symbol| symbol.kind() == SymbolKind::Text)
        .filter_map(|symbol| {
            let name = symbol.name_bytes().ok()?;
            Some(Symbol {
                address: symbol.address(),
                file_offset: layout.code_from(symbol.address())?.start as u64,
                size: symbol.size(),
                descriptor_address: descriptors.get(name).copied(),
                name: String::from_utf8_lossy(name).into_owned(),
            })
        })
        .collect();
    // Of aliases, keep a kernel before a plain function, and a sized one before a label.
    symbols.sort_by_key(|symbol| (symbol.address, !symbol.is_kernel(), symbol.size == 0));
    symbols.dedup_by_key(|symbol| symbol.address);
    symbols
}
