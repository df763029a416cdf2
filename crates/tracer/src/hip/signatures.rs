//! Reads a call's arguments from its block.

use std::ffi::c_void;

use wavelens_tracefile::operation::{Operation, PackedValues, Parameter};

use super::layouts::{Field, Type, fields_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    /// The first argument is the host's stub of a kernel.
    LaunchesStub,
    /// The first argument is a `hipFunction_t`.
    LaunchesFromModule,
    /// Afterwards a kernel's handle may be given to another.
    FreesKernels,
}

pub(super) struct Signature {
    name: String,
    pub(super) effect: Effect,
    fields: Vec<Field>,
    /// For each value to store, its offset and the bits of the word there that are its own.
    reads: Vec<(u8, u64)>,
    /// The offsets of the pointers through which the call stores a word.
    results: Vec<u8>,
}

impl Signature {
    pub(super) fn of(name: String) -> Self {
        let fields = fields_of(&name);
        let effect = match fields.first() {
            Some((_, Type::Stub, _)) => Effect::LaunchesStub,
            Some((_, Type::Function, _)) => Effect::LaunchesFromModule,
            _ if name.ends_with("Unload") || name == "hipDeviceReset" => Effect::FreesKernels,
            _ => Effect::None,
        };
        let values_of = |&(_, kind, offset): &Field| {
            let (bytes, _, notation) = kind.shape();
            let count = notation.value_count();
            let size = bytes / count;
            (0..count).map(move |index| (offset + index * size, u64::MAX >> (64 - 8 * size)))
        };
        let reads = fields.iter().flat_map(values_of).collect();
        let results = fields.iter().filter(|it| it.1.pointee().is_some()).map(|it| it.2).collect();
        Self { name, effect, fields, reads, results }
    }

    #[inline]
    pub(super) fn has_arguments(&self) -> bool {
        !self.reads.is_empty()
    }

    pub(super) fn operation(&self, entry_only: bool) -> Operation {
        let parameter = |name: String, kind: Type| {
            let (_, c_type, notation) = kind.shape();
            Parameter { name, c_type: c_type.into(), notation }
        };
        let fields = || self.fields.iter();
        Operation {
            name: self.name.clone(),
            arguments: fields().map(|&(name, kind, _)| parameter(name.into(), kind)).collect(),
            results: fields()
                .filter_map(|(name, kind, _)| Some(parameter(format!("*{name}"), kind.pointee()?)))
                .collect(),
            entry_only,
        }
    }

    /// Returns the handle of the kernel that the call launches.
    ///
    /// # Safety
    /// `block` must hold the arguments of a call of this function.
    #[inline(always)]
    pub(super) unsafe fn read_arguments(
        &self,
        block: *const c_void,
        values: &mut PackedValues,
    ) -> Option<u64> {
        // SAFETY: the field is there, and the block goes on well past the last one.
        let value = |&(offset, mask): &(u8, u64)| unsafe {
            block.byte_add(offset.into()).cast::<u64>().read_unaligned() & mask
        };
        values.extend(self.reads.iter().map(value));
        let launches = matches!(self.effect, Effect::LaunchesStub | Effect::LaunchesFromModule);
        self.reads.first().filter(|_| launches).map(value)
    }

    /// Stops at the first null pointer.
    ///
    /// # Safety
    /// As for `read_arguments`, and the call must not have returned yet.
    #[inline(always)]
    pub(super) unsafe fn read_results(&self, block: *const c_void, values: &mut PackedValues) {
        for &offset in &self.results {
            // SAFETY: the field is there.
            let pointer = unsafe { block.byte_add(offset.into()).cast::<*const u64>().read() };
            if pointer.is_null() {
                break;
            }
            // SAFETY: the program gave this pointer to HIP for it to write through.
            values.extend([unsafe { pointer.read_unaligned() }]);
        }
    }
}
