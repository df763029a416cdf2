//! Reads a call's arguments from its block.

use std::ffi::c_void;

use wavelens_tracefile::operation::{Operation, Parameter};

use super::layouts::{Field, Type, fields_of};

/// The most words that a call's arguments take.
pub(super) const MAX_WORDS: usize = 13;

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
    /// The offset and size of each word to store.
    reads: Vec<(u8, u8)>,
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
        let words_of = |&(_, kind, offset): &Field| {
            let (bytes, ..) = kind.shape();
            (0..bytes).step_by(8).map(move |done| (offset + done, (bytes - done).min(8)))
        };
        let reads = fields.iter().flat_map(words_of).collect();
        let results = fields.iter().filter(|it| it.1.pointee().is_some()).map(|it| it.2).collect();
        Self { name, effect, fields, reads, results }
    }

    #[inline]
    pub(super) fn has_arguments(&self) -> bool {
        !self.reads.is_empty()
    }

    #[inline]
    pub(super) fn launches(&self) -> bool {
        matches!(self.effect, Effect::LaunchesStub | Effect::LaunchesFromModule)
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

    /// # Safety
    /// `block` must hold the arguments of a call of this function.
    #[inline]
    pub(super) unsafe fn read_arguments<'a>(
        &self,
        block: *const c_void,
        words: &'a mut [u64; MAX_WORDS],
    ) -> &'a [u64] {
        for (word, &(offset, bytes)) in words.iter_mut().zip(&self.reads) {
            // SAFETY: the field is there. The padding beside a short one is never read.
            *word = unsafe {
                let field = block.byte_add(offset.into());
                match bytes {
                    8 => field.cast::<u64>().read_unaligned(),
                    4 => field.cast::<u32>().read_unaligned().into(),
                    2 => field.cast::<u16>().read_unaligned().into(),
                    _ => field.cast::<u8>().read().into(),
                }
            };
        }
        &words[..self.reads.len()]
    }

    /// Stops at the first null pointer.
    ///
    /// # Safety
    /// As for `read_arguments`, and the call must not have returned yet.
    #[inline]
    pub(super) unsafe fn read_results<'a>(
        &self,
        block: *const c_void,
        words: &'a mut [u64; 2],
    ) -> &'a [u64] {
        let mut count = 0;
        for (word, &offset) in words.iter_mut().zip(&self.results) {
            // SAFETY: the field is there.
            let pointer = unsafe { block.byte_add(offset.into()).cast::<*const u64>().read() };
            if pointer.is_null() {
                break;
            }
            // SAFETY: the program gave this pointer to HIP for it to write through.
            *word = unsafe { pointer.read_unaligned() };
            count += 1;
        }
        &words[..count]
    }
}
