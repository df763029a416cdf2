//! Code objects placed at addresses, alone and as a set.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::{AddressRange, CodeObject, Instruction, RangeTable};

/// A code object at the place where the GPU runs it. Clones share the object.
#[derive(Clone, Debug)]
pub struct LoadedCodeObject {
    object: Arc<CodeObject>,
    load_address: u64,
    load_size: u64,
}

impl LoadedCodeObject {
    /// Places `object` so that its ELF address 0 is at `load_address`. Where the loader's size is
    /// not known, [`CodeObject::load_size`] gives one.
    pub fn new(object: impl Into<Arc<CodeObject>>, load_address: u64, load_size: u64) -> Self {
        Self { object: object.into(), load_address, load_size }
    }

    /// The object, which takes ELF addresses.
    pub fn object(&self) -> &Arc<CodeObject> {
        &self.object
    }

    /// The absolute address of ELF address 0.
    pub fn load_address(&self) -> u64 {
        self.load_address
    }

    /// The size of the loaded range in bytes.
    pub fn load_size(&self) -> u64 {
        self.load_size
    }

    /// The instruction at an absolute address. Its own `address` is the ELF address.
    pub fn instruction_at(&self, absolute_address: u64) -> Result<Instruction> {
        let address = absolute_address.checked_sub(self.load_address);
        let outside = || Error::no_code(absolute_address).about(self.object.name());
        self.object.instruction_at(address.ok_or_else(outside)?)
    }

    fn range(&self, id: u64) -> AddressRange {
        AddressRange { start: self.load_address, size: self.load_size, id }
    }
}

/// The code objects of one process, by id. A clone is a cheap snapshot that shares the objects.
#[derive(Clone, Debug, Default)]
pub struct CodeObjectSet {
    objects: BTreeMap<u64, LoadedCodeObject>,
    ranges: RangeTable,
}

impl CodeObjectSet {
    /// Adds an object, and returns the one that had the id before. Ranges may overlap.
    pub fn insert(&mut self, id: u64, loaded: LoadedCodeObject) -> Option<LoadedCodeObject> {
        let replaced = self.remove(id);
        self.ranges.insert(loaded.range(id));
        self.objects.insert(id, loaded);
        replaced
    }

    /// Takes out the object with the id.
    pub fn remove(&mut self, id: u64) -> Option<LoadedCodeObject> {
        let loaded = self.objects.remove(&id)?;
        self.ranges.remove(loaded.range(id));
        Some(loaded)
    }

    /// The object with the id.
    pub fn get(&self, id: u64) -> Option<&LoadedCodeObject> {
        self.objects.get(&id)
    }

    /// The objects in order of id.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &LoadedCodeObject)> {
        self.objects.iter().map(|(&id, loaded)| (id, loaded))
    }

    /// The id of the object that holds an absolute address, and the ELF address within it.
    pub fn translate(&self, absolute_address: u64) -> Option<(u64, u64)> {
        self.ranges.find(absolute_address).map(|range| (range.id, absolute_address - range.start))
    }

    /// The object and ELF address that a trace's program counter means: with id 0 the address is
    /// absolute, and with any other it is an ELF address in that object.
    pub fn resolve(&self, id: u64, address: u64) -> Option<(&Arc<CodeObject>, u64)> {
        let (id, address) = if id == 0 { self.translate(address)? } else { (id, address) };
        Some((self.get(id)?.object(), address))
    }

    /// The instruction at a program counter, taken as in [`resolve`](Self::resolve).
    pub fn instruction_at(&self, id: u64, address: u64) -> Result<Instruction> {
        let (object, address) = self.resolve(id, address).ok_or_else(|| match id {
            0 => Error::no_code(address),
            _ => Error::new(ErrorKind::NoCode, format_args!("code object {id} is not loaded")),
        })?;
        object.instruction_at(address)
    }
}
