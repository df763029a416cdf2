//! The entry of the wave in each taken place of a shader engine.

use super::boxed_array;
use crate::{Pc, Place};

/// Two shader arrays of 16 units, each with four SIMDs of 32 slots.
const PLACES: usize = 2 * 16 * 4 * 32;

pub(super) struct Residents {
    is_taken: [u64; PLACES / 64],
    entries: Box<[Pc; PLACES]>,
}

#[inline]
fn index(Place { cu, simd, slot }: Place) -> usize {
    // The slot goes on top, since the low ones are used most.
    let unit = cu >> 7 << 4 | cu & 15;
    (usize::from(slot) << 7 | usize::from(unit << 2 | simd)) % PLACES
}

impl Default for Residents {
    fn default() -> Residents {
        Residents { is_taken: [0; _], entries: boxed_array(Pc::default) }
    }
}

impl Residents {
    pub fn clear(&mut self) {
        self.is_taken.fill(0);
    }

    #[inline]
    pub fn get(&self, place: Place) -> Option<Pc> {
        let index = index(place);
        (self.is_taken[index / 64] >> (index % 64) & 1 == 1).then(|| self.entries[index])
    }

    /// Each taken place by its number, with its wave's entry.
    pub fn taken(&self) -> impl Iterator<Item = (usize, Pc)> {
        let places = (0..PLACES).filter(|index| self.is_taken[index / 64] >> (index % 64) & 1 == 1);
        places.map(|index| (index, self.entries[index]))
    }

    /// Returns the entry of the wave that was there.
    #[inline]
    pub fn occupy(&mut self, place: Place, entry: Pc) -> Option<Pc> {
        let (before, index) = (self.get(place), index(place));
        self.is_taken[index / 64] |= 1 << (index % 64);
        self.entries[index] = entry;
        before
    }

    /// Returns the entry of the wave that was there.
    #[inline]
    pub fn vacate(&mut self, place: Place) -> Option<Pc> {
        let (before, index) = (self.get(place), index(place));
        self.is_taken[index / 64] &= !(1 << (index % 64));
        before
    }
}
