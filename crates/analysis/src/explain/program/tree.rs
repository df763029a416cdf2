//! The loops that the analyses know: those of the control flow, then the unrolled ones.

use super::unrolled::Copies;
use crate::explain::code::Code;

/// A loop's index is called its nest. Up to the unrolled ones, it is that of the machine's code.
#[derive(Debug)]
pub(in crate::explain) struct LoopTree {
    parents: Vec<Option<usize>>,
    /// For each row, the innermost loop.
    nest_of: Vec<Option<u32>>,
    unrolled: Vec<Copies>,
}

impl LoopTree {
    pub(super) fn new(code: &Code<'_>, unrolled: Vec<Copies>) -> LoopTree {
        let machine = &code.machine;
        let mut parents: Vec<_> = machine.loops().iter().map(|each| each.parent).collect();
        let mut nest_of: Vec<_> =
            (0..code.len()).map(|row| Some(machine.loop_of(row)? as u32)).collect();
        for copies in &unrolled {
            nest_of[copies.rows()].fill(Some(parents.len() as u32));
            parents.push(None);
        }
        LoopTree { parents, nest_of, unrolled }
    }

    pub(in crate::explain) fn len(&self) -> usize {
        self.parents.len()
    }

    pub(in crate::explain) fn nest_of(&self, row: usize) -> Option<usize> {
        Some((*self.nest_of.get(row)?)? as usize)
    }

    pub(in crate::explain) fn parent(&self, nest: usize) -> Option<usize> {
        self.parents[nest]
    }

    /// A loop and those around it, from the inside out.
    pub(in crate::explain) fn outwards(&self, nest: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(nest, |nest| self.parents[*nest])
    }

    /// The copies of its body, if it is unrolled.
    pub(in crate::explain) fn copies(&self, nest: usize) -> Option<&Copies> {
        self.unrolled.get((nest + self.unrolled.len()).checked_sub(self.len())?)
    }

    /// The row by which it is entered, and its lowest.
    pub(in crate::explain) fn header_and_first(&self, code: &Code<'_>, nest: usize) -> [usize; 2] {
        match self.copies(nest) {
            Some(copies) => [copies.rows().start; 2],
            None => [code.machine.loops()[nest].header, code.machine.loops()[nest].span.start],
        }
    }

    /// Its rows in order, those of inner loops included.
    pub(in crate::explain) fn rows(&self, code: &Code<'_>, nest: usize) -> Vec<usize> {
        let of_flow = || code.machine.loop_instructions(nest);
        self.copies(nest).map_or_else(of_flow, |copies| copies.rows().collect())
    }
}
