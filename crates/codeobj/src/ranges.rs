//! An ordered table of address ranges.

use std::collections::BTreeSet;

/// The addresses that one code object occupies. Ranges order by start, then size, then id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressRange {
    /// The first address.
    pub start: u64,
    /// The length in bytes.
    pub size: u64,
    /// What occupies the range.
    pub id: u64,
}

impl AddressRange {
    /// Whether the address is inside the range.
    pub fn contains(&self, address: u64) -> bool {
        address.checked_sub(self.start).is_some_and(|offset| offset < self.size)
    }
}

/// Address ranges in order. They may overlap, since offline clients make addresses up.
#[derive(Clone, Debug, Default)]
pub struct RangeTable {
    ranges: BTreeSet<AddressRange>,
    /// Bounds how far below an address a range that holds it can start.
    largest_size: u64,
}

impl RangeTable {
    /// Adds a range, and tells whether it is new.
    pub fn insert(&mut self, range: AddressRange) -> bool {
        self.largest_size = self.largest_size.max(range.size);
        self.ranges.insert(range)
    }

    /// Removes a range, and tells whether it was there.
    pub fn remove(&mut self, range: AddressRange) -> bool {
        self.ranges.remove(&range)
    }

    /// The range that holds the address; of several, the last in order.
    pub fn find(&self, address: u64) -> Option<AddressRange> {
        let last = AddressRange { start: address, size: u64::MAX, id: u64::MAX };
        let below = self.ranges.range(..=last).rev().copied();
        below
            .take_while(|range| address - range.start < self.largest_size)
            .find(|range| range.contains(address))
    }

    /// The ranges in order.
    pub fn iter(&self) -> impl Iterator<Item = AddressRange> {
        self.ranges.iter().copied()
    }
}
