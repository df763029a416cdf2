//! How far the address of a load moves from one iteration to the next.

use super::values::Values;
use super::{Code, Row};
use crate::{Descriptor, RegisterSet, Traits, Unit};

/// A loop's constants are looked for this far in front of it.
const PREAMBLE_INSTRUCTIONS: usize = 64;
const WIDE_BYTES: u16 = 16;

impl Code {
    /// The bytes by which a load advances in each iteration, if the code states them. Only wide
    /// loads that an innermost loop copies to LDS are followed: their lanes have an address each.
    pub fn stride_bytes(&self, index: usize) -> Option<i64> {
        self.strides.get(&index).copied()
    }

    /// The bytes of the cache lines that a load touches, over its own. One that advances by less
    /// than a line reads rows no longer than that, or it would read its own data again.
    pub fn line_factor(&self, index: usize) -> u8 {
        let line = u64::from(*self.target.timing.cache_line_bytes);
        let row =
            self.stride_bytes(index).map(i64::unsigned_abs).filter(|row| *row >= WIDE_BYTES.into());
        row.map_or(1, |row| (line / row).max(1) as u8)
    }

    pub(super) fn find_strides(&mut self, rows: &[Row<'_>]) {
        let mut strides = Vec::new();
        for number in (0..self.loops.len()).filter(|number| self.loops[*number].nested.len() == 1) {
            let body = self.loop_instructions(number);
            let is_to_lds = |one: &&Descriptor| one.unit == Unit::Lds && one.has(Traits::STORE);
            let stores = body.iter().map(|index| &self[*index]).filter(is_to_lds);
            let stored: RegisterSet = stores.flat_map(Descriptor::sources).collect();
            let is_copy = |index: usize| {
                let one = &self[index];
                let is_stored = one.writes.iter().any(|write| stored.shared_with(*write).is_some());
                one.unit == Unit::VectorMemory
                    && one.lane_bytes >= WIDE_BYTES
                    && (one.has(Traits::INTO_LDS) || is_stored)
            };
            if !body.iter().copied().any(is_copy) {
                continue;
            }
            let (mut values, start) = (Values::default(), self.loops[number].span.start);
            let block = self.blocks[self.block_of(start.saturating_sub(1))].instructions.start;
            for index in block.max(start.saturating_sub(PREAMBLE_INSTRUCTIONS))..start {
                values.execute(&self[index], rows[index].text);
            }
            body.iter().for_each(|index| values.forget(&self[*index]));
            // After one pass, each register has what the loop gives it.
            let [_, second, third] = [(); 3].map(|()| {
                let mut addresses = Vec::new();
                for index in body.iter().copied() {
                    addresses.extend(is_copy(index).then(|| (index, values.address(&self[index]))));
                    values.execute(&self[index], rows[index].text);
                }
                addresses
            });
            let alike = second.iter().zip(&third).filter(|(one, next)| one.1.terms == next.1.terms);
            strides.extend(
                alike.map(|(one, next)| (one.0, next.1.constant.wrapping_sub(one.1.constant))),
            );
        }
        self.strides = strides.into_iter().collect();
    }
}
