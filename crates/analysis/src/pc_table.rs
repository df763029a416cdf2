//! A value for each code address, in flat pages, so that a walk along a wave hashes only when it
//! crosses into another page.

use rustc_hash::FxHashMap;
use wavelens_decode::Pc;

/// Instructions are multiples of four bytes, so a page covers 2 KiB of code.
const SLOTS: usize = 512;
const SLOT_BITS: u64 = (SLOTS as u64 - 1) << 2;

pub(crate) type Page<T> = [T; SLOTS];

/// Names the page of `pc`. The two lowest bits stay, which keeps misaligned addresses apart.
#[inline]
pub(crate) fn page_key(pc: Pc) -> Pc {
    Pc::new(pc.code_object, pc.address & !SLOT_BITS)
}

#[inline]
pub(crate) fn slot(pc: Pc) -> usize {
    (pc.address >> 2) as usize % SLOTS
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PcTable<T> {
    pages: FxHashMap<Pc, Box<Page<T>>>,
}

impl<T: Copy + Default> PcTable<T> {
    pub(crate) fn page(&self, pc: Pc) -> Option<&Page<T>> {
        self.pages.get(&page_key(pc)).map(|page| &**page)
    }

    pub(crate) fn page_mut(&mut self, pc: Pc) -> &mut Page<T> {
        self.pages.entry(page_key(pc)).or_insert_with(|| Box::new([T::default(); SLOTS]))
    }

    pub(crate) fn at(&mut self, pc: Pc) -> &mut T {
        &mut self.page_mut(pc)[slot(pc)]
    }

    /// Every slot of every page, in no order.
    pub(crate) fn slots(&self) -> impl Iterator<Item = (Pc, T)> {
        self.pages.iter().flat_map(|(key, page)| {
            let pc = move |index: u64| Pc::new(key.code_object, key.address | index << 2);
            (0..).zip(page.iter()).map(move |(index, value)| (pc(index), *value))
        })
    }
}
