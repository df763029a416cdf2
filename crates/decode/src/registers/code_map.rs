//! Which code object is loaded where.

use std::collections::BTreeMap;

use crate::Pc;

/// The addresses at which a code object is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodeRange {
    /// The id that records carry for it.
    pub id: u64,
    /// The GPU address of its ELF address 0.
    pub base: u64,
    /// Its loaded size in bytes.
    pub size: u64,
}

impl CodeRange {
    fn last_address(&self) -> u64 {
        self.base.saturating_add(self.size.saturating_sub(1))
    }
}

/// Ranges that do not overlap, by base.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct RangeTable(BTreeMap<u64, CodeRange>);

impl RangeTable {
    /// Enters `range`, unless it overlaps one that is there.
    pub fn offer(&mut self, range: CodeRange) {
        if self.overlapping(range.base, range.last_address()).is_none() {
            self.0.insert(range.base, range);
        }
    }

    /// Enters `range` in place of all that it overlaps.
    fn impose(&mut self, range: CodeRange) {
        if range.size != 0 {
            while let Some(old) = self.overlapping(range.base, range.last_address()) {
                self.0.remove(&old.base);
            }
            self.0.insert(range.base, range);
        }
    }

    #[inline]
    fn overlapping(&self, first_address: u64, last_address: u64) -> Option<CodeRange> {
        let (_, range) = self.0.range(..=last_address).next_back()?;
        (range.last_address() >= first_address).then_some(*range)
    }

    /// Makes a raw address relative to the object that holds it. Any other pc stays as it is.
    #[inline]
    pub fn resolve(&self, pc: Pc) -> Pc {
        if pc.code_object != 0 || pc.address == 0 || self.0.is_empty() {
            return pc;
        }
        self.overlapping(pc.address, pc.address)
            .map_or(pc, |range| Pc::new(range.id, pc.address - range.base))
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct CodeMap {
    /// Whether a new range evicts those it overlaps, as in 0.2, where 0.1.6 keeps the old ones.
    newest_wins: bool,
    loaded: BTreeMap<u64, CodeRange>,
    live: RangeTable,
    /// Objects that were loaded before the trace began, whenever they were announced.
    from_start: RangeTable,
}

impl CodeMap {
    pub fn new(newest_wins: bool) -> CodeMap {
        CodeMap { newest_wins, ..CodeMap::default() }
    }

    /// Returns whether the object was not loaded yet.
    pub fn load(&mut self, range: CodeRange, from_start: bool) -> bool {
        if self.loaded.contains_key(&range.id) {
            return false;
        }
        self.loaded.insert(range.id, range);
        let enter = if self.newest_wins { RangeTable::impose } else { RangeTable::offer };
        enter(&mut self.live, range);
        if from_start {
            enter(&mut self.from_start, range);
        }
        true
    }

    /// Returns whether the object was loaded.
    pub fn unload(&mut self, id: u64) -> bool {
        let Some(CodeRange { base, .. }) = self.loaded.remove(&id) else { return false };
        if let Some(holder) = self.live.overlapping(base, base) {
            self.live.0.remove(&holder.base);
        }
        true
    }

    /// The pc of a GPU address, given what is loaded now.
    #[inline]
    pub fn translate(&self, address: u64) -> Pc {
        self.live.resolve(Pc::new(0, address))
    }

    /// Resolves a pc that was raw when its token came, through announcements that came later.
    #[inline]
    pub fn second_look(&self, pc: Pc) -> Pc {
        self.from_start.resolve(pc)
    }

    pub fn loaded(&self) -> impl Iterator<Item = CodeRange> {
        self.loaded.values().copied()
    }

    pub fn loaded_from_start(&self) -> impl Iterator<Item = CodeRange> {
        self.from_start.0.values().copied()
    }
}
