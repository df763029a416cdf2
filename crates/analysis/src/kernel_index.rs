//! Tells the kernel of a wave from its entry address.

use rustc_hash::FxHashMap;
use wavelens_decode::Pc;

use crate::Profile;

#[derive(Debug)]
pub(crate) struct KernelIndex<'a> {
    profile: &'a Profile,
    by_entry: FxHashMap<Pc, usize>,
}

impl<'a> KernelIndex<'a> {
    pub(crate) fn new(profile: &'a Profile) -> KernelIndex<'a> {
        let entries = profile.kernels.iter().enumerate().flat_map(|(index, kernel)| {
            let symbol = kernel.symbol.iter().map(|symbol| &symbol.pc);
            kernel.entries.iter().chain(symbol).map(move |entry| (*entry, index))
        });
        KernelIndex { profile, by_entry: entries.collect() }
    }

    /// Its place in the profile.
    pub(crate) fn of(&self, entry: Pc) -> Option<usize> {
        let by_symbol = || self.by_entry.get(&self.profile.listing.symbol_at(entry)?.pc);
        self.by_entry.get(&entry).or_else(by_symbol).copied()
    }
}
